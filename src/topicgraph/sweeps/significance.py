"""Which of a sweep's differences are more than the luck of the seeds."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy import stats

from topicgraph.sweeps.comparison import LOWER_IS_BETTER, Setting, Sweep, unlike_scores

LEVEL = 0.05


@dataclass(frozen=True)
class Standing:
    """Where a setting stands among those of its block, in one score.

    Attributes:
        p_value: That of the difference from the best, where there are seeds to test it.
        is_comparable: If not, the block has no best, and nothing is tested.
    """

    is_best: bool = False
    p_value: float | None = None
    is_comparable: bool = True

    @property
    def is_worse(self) -> bool:
        return self.p_value is not None and self.p_value < LEVEL


Block = list[tuple[Setting, dict[str, Standing]]]


def compare(sweep: Sweep) -> list[Block]:
    """The settings in blocks that share their task, each with its standing in every score."""
    groups: dict[str, list[Setting]] = {}
    for setting in sweep.finished:
        groups.setdefault(setting.jobs[0].task, []).append(setting)
    blocks = []
    for group in groups.values():
        standings = {key: _standings(group, key) for key in sweep.scores}
        rows = [{key: column[i] for key, column in standings.items()} for i in range(len(group))]
        blocks.append(list(zip(group, rows, strict=True)))
    return blocks


def _standings(group: list[Setting], key: str) -> list[Standing]:
    if key in unlike_scores(group):
        return [Standing(is_comparable=False)] * len(group)
    sign = -1 if key in LOWER_IS_BETTER else 1
    means = {i: sign * one.scores[key].mean for i, one in enumerate(group) if key in one.scores}
    if len(means) < 2:
        return [Standing()] * len(group)
    # Stability compares the seeds with each other, so they are no independent draws of it.
    tested = [i for i in means if len(group[i].jobs) > 1 and key != "stability"]
    # Every pair counts in the correction, since the best is only known afterwards.
    pairs = list(combinations(tested, 2))
    adjusted = holm([_welch(group[a], group[b], key) for a, b in pairs])
    p_values = dict(zip(map(frozenset, pairs), adjusted, strict=True))
    best = max(means, key=means.__getitem__)
    return [
        Standing(
            math.isclose(means.get(i, math.nan), means[best]), p_values.get(frozenset((i, best)))
        )
        for i in range(len(group))
    ]


def _welch(first: Setting, second: Setting, key: str) -> float:
    a, b = first.scores[key], second.scores[key]
    if math.isclose(a.mean, b.mean):
        return 1.0
    if not a.std and not b.std:
        return 0.0
    sides = (a.mean, a.std, len(first.jobs), b.mean, b.std, len(second.jobs))
    return float(stats.ttest_ind_from_stats(*sides, equal_var=False).pvalue)


def holm(p_values: list[float]) -> list[float]:
    """Raised so that the chance of any false finding among them stays under the level."""
    order = np.argsort(p_values)
    raised = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return raised.clip(max=1)[np.argsort(order)].tolist()
