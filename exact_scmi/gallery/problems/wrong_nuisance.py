"""An orthogonal score whose propensity is off by 1/100: its mean stays, but its variance moves.

X and Y are independent fair bits, and the score is the doubly robust one for E[Y | do(X = 1)]. The
variance moves by about 0.02, where a term of second order would allow 0.0008.
"""

from fractions import Fraction

import exact_scmi as xs
from exact_scmi.selection import PlugIn

HALF = Fraction(1, 2)


def score(w: tuple[int, int], propensity: Fraction) -> Fraction:
    x, y = w
    return HALF + x * (y - HALF) / propensity


plug_in = PlugIn(
    xs.Distribution.uniform([(0, 0), (0, 1), (1, 0), (1, 1)]),
    score,
    nuisance=HALF,
    fitted=Fraction(49, 100),
)
