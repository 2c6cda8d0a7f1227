"""The changes as the page tells them: one story for each topic and period that spiked."""

from dataclasses import dataclass

import numpy as np

from topicgraph.analysis.changes import NEIGHBOURS, SPIKE_RATIO, Spike, spike_rows, thin_periods
from topicgraph.analysis.result import Result
from topicgraph.analysis.shares import Breakdown, by_period
from topicgraph.io.dates.periods import Periods

MAX_STORIES = 24
QUOTES = 2


@dataclass(frozen=True)
class Bar:
    """``height`` is from 0 to 1, on an axis that thin periods did not set."""

    period: str
    size: int
    total: int
    height: float
    thin: bool


@dataclass(frozen=True)
class Story:
    """``spike`` is the widest: that of all documents, if there is one. ``others`` are groups'."""

    spike: Spike
    others: list[Spike]
    bars: list[Bar]
    rows: list[int]


def spoken_periods(periods: Periods) -> dict[str, str]:
    """Each label as a sentence has it. Few readers know when week 9 was."""
    return {
        label: f"the week of {start}" if periods.period == "week" else label
        for label, start in zip(periods.labels, periods.starts, strict=True)
    }


def tell_spikes(
    result: Result, periods: Periods, groups: Breakdown | None, spikes: list[Spike]
) -> list[Story]:
    """The largest stories first."""
    together: dict[tuple[int, str], list[Spike]] = {}
    for spike in spikes:
        together.setdefault((spike.topic, spike.period), []).append(spike)
    told = [_worth_telling(some) for some in together.values()][:MAX_STORIES]
    timeline, members = (
        by_period(result, periods),
        spike_rows(result, periods, [first for first, *_ in told]),
    )
    return [
        Story(
            first,
            rest,
            _bars(timeline, periods, groups, first),
            _central_rows(result, rows, QUOTES),
        )
        for (first, *rest), rows in zip(told, members, strict=True)
    ]


def _worth_telling(spikes: list[Spike]) -> list[Spike]:
    """Of one topic and period. To name a group where all rose alike would put the blame on it."""
    whole = next((spike for spike in spikes if spike.group is None), None)
    if whole is None:
        return spikes
    of_groups = [spike for spike in spikes if spike is not whole]
    leading = [spike for spike in of_groups if _outdoes_the_rest(spike, whole)]
    following = [spike for spike in of_groups if spike not in leading]
    return [whole, *leading, *following] if leading else [whole]


def _outdoes_the_rest(group: Spike, whole: Spike) -> bool:
    size, expected = whole.size - group.size, whole.expected - group.expected
    return group.size * expected >= SPIKE_RATIO * size * group.expected


def _bars(
    timeline: Breakdown, periods: Periods, groups: Breakdown | None, spike: Spike
) -> list[Bar]:
    """The topic's share in the spike's period and in those that it was compared with."""
    kinds = timeline.result.totals
    scope = kinds.answered
    if groups and spike.group is not None:
        scope = scope & (groups.kinds == groups.labels.index(spike.group))
    totals = timeline.count(scope)[: len(periods.labels)]
    counts = kinds.topics_by(timeline.kinds, len(timeline.labels), scope)
    sizes = counts[: len(periods.labels), [spike.topic]].toarray().ravel()
    shares, thin = sizes / np.maximum(totals, 1), thin_periods(totals)
    middle = periods.labels.index(spike.period)
    shown = range(max(middle - NEIGHBOURS, 0), min(middle + NEIGHBOURS + 1, len(totals)))
    top = max(shares[p] for p in shown if p == middle or not thin[p])
    return [
        Bar(periods.labels[p], sizes[p], totals[p], min(shares[p] / top, 1), thin[p]) for p in shown
    ]


def _central_rows(result: Result, rows: np.ndarray, n: int) -> list[int]:
    """Up to ``n`` of ``rows`` that use the words common among them, no two much alike."""
    rows = rows[:: len(rows) // 2_000 + 1]
    presence = result.corpus.presence[rows]
    lengths = presence.sum(axis=1)
    # The root keeps a word that all of them have from deciding, and the floor a text of two words.
    score = presence @ np.sqrt(presence.sum(axis=0)) / np.sqrt(np.maximum(lengths, 6))
    chosen: list[int] = []
    while len(chosen) < n and score.max(initial=-1) >= 0:
        best = score.argmax()
        chosen.append(int(rows[best]))
        shared = presence @ presence[[best]].toarray()[0]
        score[shared >= 0.6 * np.minimum(lengths, lengths[best])] = -1
    return chosen
