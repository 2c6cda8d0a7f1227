"""Each topic's size in every period of a model's runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import reduce
from operator import add
from typing import Self

import numpy as np

from topicgraph.analysis.history.ledger import Run
from topicgraph.analysis.history.lineage import Lineage
from topicgraph.analysis.history.tallies import Tally, tally
from topicgraph.io.dates.periods import PERIODS, period_label, period_start, suitable_period

NO_DATE = "(no date)"
# A file that covers this many days is a week's or a month's, and is not cut any finer.
_SPANS = {"day": 0, "week": 4, "month": 14}


@dataclass(frozen=True, eq=False)
class Series:
    """Dated periods come first, in order; then each run without dates; then rows without one.

    Attributes:
        exists: ``[period, topic]``; false where a text was counted before there was such a topic.
        is_settled: The same shape; false before a break, where the topic took other texts.
    """

    labels: list[str]
    tally: Tally
    exists: np.ndarray
    is_settled: np.ndarray

    @classmethod
    def of(cls, runs: Sequence[Run], lineage: Lineage, period: str | None) -> Self:
        days, sizes = np.unique(np.concatenate([r.facts.days for r in runs]), return_counts=True)
        label_of = _labels(runs, days[days > 0], sizes[days > 0], period)
        labels = list(dict.fromkeys(label_of.values()))
        labels += [run_label(n, run) for n, run in enumerate(runs) if not run.facts.days.any()]
        if any(run.facts.days.any() and not run.facts.days.all() for run in runs):
            labels.append(NO_DATE)
        place = {label: number for number, label in enumerate(labels)}
        part_of = np.array([place.get(label_of.get(day, NO_DATE), -1) for day in days.tolist()])

        tallies = []
        oldest = np.full(len(labels), max(run.edits for run in runs))
        for number, run in enumerate(runs):
            parts = part_of[np.searchsorted(days, run.facts.days)]
            if not run.facts.days.any():
                parts[:] = place[run_label(number, run)]
            tallies.append(tally(run, parts, len(labels), lineage.heirs))
            is_in = tallies[-1].whole.sizes > 0
            oldest[is_in] = oldest[is_in].clip(max=run.edits)
        times = oldest[:, None]
        return cls(labels, reduce(add, tallies), times >= lineage.born, times >= lineage.settled)

    @property
    def shares(self) -> np.ndarray:
        return self.tally.topics.sizes / np.maximum(self.tally.whole.sizes, 1)[:, None]


def run_label(number: int, run: Run) -> str:
    """A month, a span of dates or, without dates, the run's place among the model's runs."""
    if not run.facts.days.any():
        return f"Run {number + 1}"
    first, last = map(date.fromordinal, _span(run))
    if (last - first).days >= _SPANS["month"]:
        ends = [period_label(first, "month"), period_label(last, "month")]
    else:
        ends = [first.isoformat(), last.isoformat()]
    return " to ".join(dict.fromkeys(ends))


def _span(run: Run) -> list[int]:
    """Its first and last day, but for a few rows, so that a mistyped year does not decide."""
    days = run.facts.days[run.facts.days > 0]
    return np.quantile(days, [0.01, 0.99], method="nearest").astype(int).tolist()


def _labels(
    runs: Sequence[Run], days: np.ndarray, sizes: np.ndarray, period: str | None
) -> dict[int, str]:
    """The period of each day."""
    if not len(days):
        return {}
    dates = list(map(date.fromordinal, days.tolist()))
    if period is None:
        span = np.median([np.ptp(_span(run)) for run in runs if run.facts.days.any()])
        of_a_file = [name for name, least in _SPANS.items() if span >= least][-1]
        period = max(of_a_file, suitable_period(dates, sizes), key=list(PERIODS).index)
    return {day.toordinal(): period_label(period_start(day, period), period) for day in dates}
