from . import spaces, testing
from .api import check, load, statement, statements
from .arithmetic import Number, exp, log, number, sqrt
from .causal import (
    Adjustment,
    Effect,
    Network,
    adjustment,
    d_separated,
    minimal_separator,
    minimal_separators,
    open_path,
)
from .claims import (
    Claim,
    Report,
    Unmet,
    Verdict,
    all_of,
    at_most,
    chain,
    claim,
    equal,
    fact,
    for_every,
    less_than,
)
from .claims.ranges import prove
from .claims.search import search, sharpest
from .complexity import FunctionClass
from .errors import Error, InvalidInput, NoSuchSet, TooLarge, Undecided
from .formats.bif import read_network
from .formats.classes import read_class
from .formats.graphs import read_graph, write_graph
from .formats.tables import read_table
from .probability import Distribution, Joint, kl, total_variation
from .selection import crossing_probability, select, stitched_boundary, stopping_law
from .sequential import ActiveLearning, Bandit, Batch, Process, analyse, selector_tree

__all__ = [
    "ActiveLearning",
    "Adjustment",
    "Bandit",
    "Batch",
    "Claim",
    "Distribution",
    "Effect",
    "Error",
    "FunctionClass",
    "InvalidInput",
    "Joint",
    "Network",
    "NoSuchSet",
    "Number",
    "Process",
    "Report",
    "TooLarge",
    "Undecided",
    "Unmet",
    "Verdict",
    "adjustment",
    "all_of",
    "analyse",
    "at_most",
    "chain",
    "check",
    "claim",
    "crossing_probability",
    "d_separated",
    "equal",
    "exp",
    "fact",
    "for_every",
    "kl",
    "less_than",
    "load",
    "log",
    "minimal_separator",
    "minimal_separators",
    "number",
    "open_path",
    "prove",
    "read_class",
    "read_graph",
    "read_network",
    "read_table",
    "search",
    "select",
    "selector_tree",
    "sharpest",
    "spaces",
    "sqrt",
    "statement",
    "statements",
    "stitched_boundary",
    "stopping_law",
    "testing",
    "total_variation",
    "write_graph",
]
