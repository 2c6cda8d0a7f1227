"""Whether a share differs between two stretches of time by more than chance, within each group."""

import numpy as np
from scipy.special import bdtrc

# The chance that pure noise shows any spike at all; and the same again for each other kind.
LEVEL = 0.01
# Smaller or further groups are pooled: a group of one document has nothing to be compared with.
GROUP_SIZE = 30
MAX_GROUPS = 50

Counts = tuple[np.ndarray, np.ndarray]
"""For each group, the documents of a topic, and all documents."""


def clear_difference(before: Counts, after: Counts, level: float) -> tuple[float, float] | None:
    """The shares before and after, if they clearly differ. Groups have Mantel-Haenszel weights."""
    if min(chance(*before, *after), chance(*after, *before)) >= level / 2:
        return None
    weights = ratio(before[1] * after[1], before[1] + after[1])
    old, new = (float(np.average(ratio(*half), weights=weights)) for half in (before, after))
    return old, new


def chance(
    counts: np.ndarray, totals: np.ndarray, other_counts: np.ndarray, other_totals: np.ndarray
) -> float:
    """At most how likely ``counts`` are to sum this high, if each group's share is constant.

    Given the margins, the sum is one of hypergeometric variables, and a binomial with the same
    mean has the heavier tail (Hoeffding 1956). A normal tail would find spikes in small counts.
    """
    both = (counts + other_counts) * (totals > 0) * (other_totals > 0)
    size, mean = counts[both > 0].sum(), both @ ratio(totals, totals + other_totals)
    return float(bdtrc(size - 1, both.sum(), mean / both.sum())) if size >= mean + 1 else 1.0


def ratio(counts: np.ndarray, totals: np.ndarray) -> np.ndarray:
    return counts / np.maximum(totals, 1)
