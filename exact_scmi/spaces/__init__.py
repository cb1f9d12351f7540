"""Families of small instances to search. Each is lazy, smallest first, and knows its `.size`.

>>> dags(4).size, classes(3).size, joints({"x": 2, "y": 2, "z": 2}, denominator=12).size
(543, 255, 50388)
"""

from exact_scmi.claims.search.sources import Case
from exact_scmi.spaces import causal_text as _  # noqa: F401  It registers how graphs print.
from exact_scmi.spaces.graphs import dags, effects, networks, questions
from exact_scmi.spaces.learners import active_learners, bandits, batches, processes
from exact_scmi.spaces.products import product
from exact_scmi.spaces.space import Space, of
from exact_scmi.spaces.tables import classes, joints, laws

__all__ = [
    "Case",
    "Space",
    "active_learners",
    "bandits",
    "batches",
    "classes",
    "dags",
    "effects",
    "joints",
    "laws",
    "networks",
    "of",
    "processes",
    "product",
    "questions",
]
