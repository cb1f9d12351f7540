"""A class with three values, whose exact cover at depth 2 is 5 although it shows 6 patterns.

The first point cuts the class in three, and each part needs a different second point. A binary tree
has only two to offer.
"""

import exact_scmi as xs

three_values = xs.FunctionClass(
    [[-1, 0, 0, 0], [-1, 1, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0], [1, 0, 0, 0], [1, 0, 0, 1]]
)

options = {"rounds": 2}
