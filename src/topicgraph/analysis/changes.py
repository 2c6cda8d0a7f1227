"""What changed over time by more than chance, and by more than a new mix of groups explains.

Every test compares two stretches of time within each group, so a group that arrives or grows does
not make its favourite topics look as if they grew.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from topicgraph.analysis.chance import (
    GROUP_SIZE,
    LEVEL,
    MAX_GROUPS,
    chance,
    clear_difference,
    ratio,
)
from topicgraph.analysis.result import Result, once_per_result
from topicgraph.analysis.shares import by_group, by_period
from topicgraph.io.dates.periods import Periods

NEIGHBOURS = 7  # A period is compared with this many on either side.
SPIKE_RATIO = 1.5  # A spike's aftermath raises the neighbours, so twice would miss many.
SPIKE_SIZE = 5
# A rise that this part of the neighbouring periods share is a new level, and so a trend.
LASTING = 0.3
MIX_SHIFT = 0.05


@dataclass(frozen=True)
class Spike:
    """A topic has ``size`` of a period's ``total`` documents, in one group or, if None, in all.

    ``expected`` is how many it would have at its shares in the neighbouring periods.
    """

    topic: int
    period: str
    group: str | None
    size: int
    total: int
    expected: float


@dataclass(frozen=True)
class Trend:
    """A topic's share of the earlier and the later documents, at one mix of groups."""

    topic: int
    before: float
    after: float


@dataclass(frozen=True)
class Shift:
    """A group's share of the earlier and the later documents."""

    group: str
    before: float
    after: float


@dataclass(frozen=True)
class Changes:
    """Each list has the largest change first.

    Attributes:
        split: The period that starts the later half of the documents; None if there is only one.
    """

    spikes: list[Spike]
    split: str | None
    trends: list[Trend]
    mix: list[Shift]


@once_per_result
def find_changes(result: Result, periods: Periods) -> Changes:
    timeline = _Timeline(result, periods)
    running = np.cumsum(timeline.totals.sum(axis=0))
    if len(running) < 2:
        return Changes([], None, [], [])
    split = int(np.abs(running[:-1] - running[-1] / 2).argmin()) + 1
    later = np.arange(len(running)) >= split

    spikes, trends = [], []
    for topic, counts in enumerate(timeline.topic_counts()):
        ordinary = np.ones(counts.shape, bool)
        for groups, period, spike in _spikes(timeline, topic, counts):
            spikes.append(spike)
            ordinary[groups, period] = False  # Or one bad day would read as a decline ever since.
        level = LEVEL / result.num_topics
        if shares := _halves(counts * ordinary, timeline.totals * ordinary, later, level):
            trends.append(Trend(topic, *shares))
    spikes.sort(key=lambda spike: spike.expected - spike.size)
    trends.sort(key=lambda trend: -abs(trend.after - trend.before))
    return Changes(spikes, periods.labels[split], trends, _mix(timeline, later))


def spike_rows(result: Result, periods: Periods, spikes: list[Spike]) -> list[np.ndarray]:
    """The documents that each spike counts. A sample may have none of them."""
    groups, found = by_group(result), []
    for spike in spikes:
        rows = result.rows_of(spike.topic)
        rows = rows[periods.index[rows] == periods.labels.index(spike.period)]
        if groups and spike.group is not None:
            rows = rows[groups.index[rows] == groups.labels.index(spike.group)]
        found.append(rows)
    return found


def thin_periods(totals: np.ndarray) -> np.ndarray:
    """Which periods have too few documents for their shares to be read like the others'."""
    return totals < np.clip(np.median(totals) / 5, 10, 100)


class _Timeline:
    """Dated documents by ``[group, period]``. The last group pools those that are not named."""

    def __init__(self, result: Result, periods: Periods) -> None:
        groups = by_group(result)
        self.periods = periods.labels
        self.groups: list[str] = []
        totals, when = result.totals, by_period(result, periods).kinds
        index = np.zeros(len(when), int)
        if groups and len(groups.labels) > 1:
            large = groups.count(np.ones(len(index), bool)) >= GROUP_SIZE
            self.groups = groups.labels[: min(large.sum(), MAX_GROUPS)]
            index = np.minimum(groups.kinds, len(self.groups))
        self._kinds, self._cells = totals, index * len(self.periods) + when
        self._dated = totals.answered & (when < len(self.periods))
        self.num_topics = result.num_topics
        self.totals = self._count(self._dated)

    def topic_counts(self) -> Iterator[np.ndarray]:
        counts = self._kinds.topics_by(self._cells, self.totals.size, self._dated).tocsc()
        shape = self.totals.shape
        return (counts[:, [k]].toarray().reshape(shape) for k in range(self.num_topics))

    def _count(self, chosen: np.ndarray) -> np.ndarray:
        shape = (len(self.groups) + 1, len(self.periods))
        return self._kinds.count_by(self._cells, shape[0] * shape[1], chosen).reshape(shape)


def _spikes(
    timeline: _Timeline, topic: int, counts: np.ndarray
) -> Iterator[tuple[slice, int, Spike]]:
    """Each of a topic's spikes, after the groups and the period that it covers."""
    totals = timeline.totals
    if totals.shape[1] < 3:  # Between two periods, a difference is a trend.
        return
    level = LEVEL / (timeline.num_topics * totals.size)
    near_counts, near_totals = _around(counts), _around(totals)
    # A group that was hardly there in the neighbouring periods has no usual share.
    usual = np.where(near_totals > totals / 10, totals * ratio(near_counts, near_totals), counts)

    scopes: list[tuple[str | None, slice]] = [(None, slice(None))]
    scopes += [(group, slice(row, row + 1)) for row, group in enumerate(timeline.groups)]
    for group, rows in scopes:
        size, total, expected = (table[rows].sum(axis=0) for table in (counts, totals, usual))
        high = size >= np.maximum(SPIKE_RATIO * expected, SPIKE_SIZE)
        for period in np.flatnonzero(high).tolist():
            cells = (table[rows, period] for table in (counts, totals, near_counts, near_totals))
            halfway = (size[period] + expected[period]) / 2 / total[period]
            if chance(*cells) < level and _is_brief(counts[rows], totals[rows], period, halfway):
                figures = int(size[period]), int(total[period]), round(float(expected[period]), 1)
                yield rows, period, Spike(topic, timeline.periods[period], group, *figures)


def _around(table: np.ndarray) -> np.ndarray:
    """For each period, the sum over its neighbours."""
    running = np.pad(table, [(0, 0), (NEIGHBOURS + 1, NEIGHBOURS)]).cumsum(axis=1)
    return running[:, 2 * NEIGHBOURS + 1 :] - running[:, : table.shape[1]] - table


def _is_brief(counts: np.ndarray, totals: np.ndarray, period: int, share: float) -> bool:
    """Whether few of a period's neighbours reach ``share``, at that period's mix of groups."""
    mix, total = totals[:, period], totals.sum(axis=0)
    shares = ratio(mix @ ratio(counts, totals), mix @ (totals > 0))
    votes = np.minimum(total, np.median(total[total > 0]))  # A thin period counts for less.
    high, near = _around(np.array([votes * (shares >= share), votes]))[:, period]
    return high < LASTING * near


def _halves(
    counts: np.ndarray, totals: np.ndarray, later: np.ndarray, level: float
) -> tuple[float, float] | None:
    before, after = (
        (counts[:, half].sum(axis=1), totals[:, half].sum(axis=1)) for half in (~later, later)
    )
    return clear_difference(before, after, level)


def _mix(timeline: _Timeline, later: np.ndarray) -> list[Shift]:
    everyone, shifts = timeline.totals.sum(axis=0, keepdims=True), []
    for group, counts in zip(timeline.groups, timeline.totals, strict=False):
        shares = _halves(counts[None], everyone, later, LEVEL / len(timeline.groups))
        if shares and abs(shares[1] - shares[0]) >= MIX_SHIFT:
            shifts.append(Shift(group, *shares))
    return sorted(shifts, key=lambda shift: -abs(shift.after - shift.before))
