"""Eight thresholds on seven points: VC dimension 1, but Littlestone dimension 3."""

import exact_scmi as xs

thresholds = xs.FunctionClass.thresholds(7)

options = {"rounds": 3}
