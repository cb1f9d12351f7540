"""The Standard Optimal Algorithm over eight thresholds, on examples that one of them labels.

The memory is the version space, and the state is the predictor after the update.
"""

import exact_scmi as xs

learner = xs.FunctionClass.thresholds(7).standard_optimal_algorithm()

standard_optimal = xs.Process(
    rounds=3,
    data={(x, int(x >= 2)): "1/7" for x in range(7)},
    start=learner.start,
    learn=learner.learn,
    remember=learner.remember,
    loss=learner.loss,
)
