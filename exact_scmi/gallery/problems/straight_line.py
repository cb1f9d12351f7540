"""Least squares for a straight line through twelve points, with noise of ±1.

The self-normalised error stays within its boundary, and not within the boundary's square root.
"""

from exact_scmi.selection import Design

design = Design([(1, -1), (1, 0), (1, 1)], noise={-1: "1/2", 1: "1/2"}, rounds=12)
