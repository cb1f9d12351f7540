"""Two Bernoulli arms on the schedule of the cumulative regret bound, which starts uniform."""

import exact_scmi as xs

arms = [xs.Distribution.bernoulli("3/4"), xs.Distribution.bernoulli("1/4")]

tuned = xs.Bandit(rounds=4, arms=arms, smoothing="1/2", rate=1).tuned()
