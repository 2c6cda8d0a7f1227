"""Whether a topic comes back when only the seed changes."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from topicgraph.metrics.score import Topics

PROTOCOL = (
    "The share of a topic's top ten words that its partner from another seed also has, averaged "
    "over the other seeds; partners are matched one to one, for the most shared words."
)


def topic_stability(runs: Sequence[Topics]) -> list[np.ndarray]:
    """For each of two or more runs, a value from 0 to 1 for each of its topics."""
    words = [[set(topic) for topic in run] for run in runs]
    totals = [np.zeros(len(run)) for run in words]
    for a, b in combinations(range(len(words)), 2):
        shared = np.array([[len(x & y) / max(len(x), len(y)) for y in words[b]] for x in words[a]])
        rows, columns = linear_sum_assignment(shared, maximize=True)
        totals[a][rows] += shared[rows, columns]
        totals[b][columns] += shared[rows, columns]
    return [total / (len(words) - 1) for total in totals]
