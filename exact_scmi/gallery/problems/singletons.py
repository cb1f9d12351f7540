"""The sets of at most one point out of five, for which both Sauer–Shelah lemmas are tight."""

import exact_scmi as xs

singletons = xs.FunctionClass.singletons(5)

options = {"rounds": 4}
