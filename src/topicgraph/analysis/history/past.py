"""All that a run reports of its model's runs: the whole series, and what is new since last time."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from topicgraph.analysis.chance import GROUP_SIZE, MAX_GROUPS
from topicgraph.analysis.history.ledger import Ledger, Run
from topicgraph.analysis.history.lineage import Lineage
from topicgraph.analysis.history.movements import (
    Movement,
    Stretch,
    movement,
    number,
    over_all_runs,
    since_last_time,
)
from topicgraph.analysis.history.series import Series, run_label
from topicgraph.analysis.history.tallies import Tally, tally
from topicgraph.io.columns.names import fold
from topicgraph.text.strings import counted, encodable


@dataclass(frozen=True)
class Side:
    """One of the two runs that are compared."""

    label: str
    total: int
    score: float | None
    tone: float | None


@dataclass(frozen=True, eq=False)
class Past:
    """A model's runs, under today's topics.

    Attributes:
        repeats: How many of this run's rows an earlier one had.
        now, last: This run, and the one before it in time. ``None`` if there is nothing to compare.
        movements: What changed between those two, the largest change first.
        drifts: What changed between the earlier and the later half of all runs.
        broken: The topics that cannot be compared with the last run.
    """

    series: Series
    num_runs: int
    repeats: int
    notes: list[str]
    now: Side | None = None
    last: Side | None = None
    movements: list[Movement] = field(default_factory=list)
    drifts: list[Movement] = field(default_factory=list)
    broken: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, ledger: Ledger, lineage: Lineage, period: str | None, new: Collection[int]) -> Self:
        """``new`` are the topics that this run's update has added."""
        latest = ledger.runs[-1]
        runs = [_on_scale_of(latest, run) for run in ledger.runs if len(run.facts)]
        repeats = latest.repeats + latest.was_counted * len(latest.facts)
        self = cls(Series.of(runs, lineage, period), len(runs), repeats, _notes(latest))
        if len(runs) < 2 or latest is not runs[-1]:
            return self
        labelled = _in_order_of_time(runs)
        labels = list(labelled.values())
        runs = list(labelled)
        groups, tallies = _by_group(runs, lineage)
        now = runs.index(latest)
        num_topics = len(lineage.born)

        movements: list[Movement] = []
        drifts: list[Movement] = []
        broken = []
        for topic in range(num_topics):
            settled = [n for n, run in enumerate(runs) if run.edits >= lineage.settled[topic]]
            chosen = [tallies[n] for n in settled]
            drifts += over_all_runs(topic, chosen, [labels[n] for n in settled], num_topics)
            if topic in new:
                movements.append(movement(topic, None, Stretch.of([tallies[now]], topic)))
            elif now - 1 in settled:
                earlier = chosen[: settled.index(now)]
                movements += since_last_time(topic, earlier, tallies[now], groups, num_topics)
            else:
                broken.append(topic)
        if now == 0:
            return replace(self, drifts=_largest_first(drifts))
        return replace(
            self,
            now=_side(labels[now], tallies[now]),
            last=_side(labels[now - 1], tallies[now - 1]),
            movements=_largest_first(movements),
            drifts=_largest_first(drifts),
            broken=broken,
        )

    @property
    def groups(self) -> list[str]:
        """Those that are named."""
        return [one.group for one in self.movements if one.group]

    def with_groups(self, shown: Mapping[str, str]) -> Self:
        """With each group under another name."""
        movements = [replace(m, group=m.group and shown[m.group]) for m in self.movements]
        return replace(self, movements=movements)


def _notes(run: Run) -> list[str]:
    rows = len(run.facts) + run.repeats
    notes = []
    if run.was_counted or not len(run.facts):
        notes.append(
            f"An earlier run had all {counted(rows, 'row')}. "
            "The history does not count these repeats twice."
        )
    elif run.repeats:
        notes.append(
            f"An earlier run had {run.repeats:,} of the {rows:,} rows. "
            "The history does not count these repeats twice."
        )
    if run.ids_are_numbers:
        notes.append(
            "An earlier run had these ids for other rows, so the history knows a row by its text "
            "and date."
        )
    return notes


def _on_scale_of(latest: Run, run: Run) -> Run:
    """Scores from 1 to 5 say nothing beside those from 0 to 10."""
    if latest.scale is None or run.scale in (None, latest.scale):
        return run
    return replace(run, facts=replace(run.facts, scores=np.full(len(run.facts), np.nan)))


def _in_order_of_time(runs: Sequence[Run]) -> dict[Run, str]:
    """Each run with its label. An old month may be loaded late."""
    labelled = [(run, run_label(number, run)) for number, run in enumerate(runs)]
    if all(run.facts.days.any() for run in runs):
        labelled.sort(key=lambda pair: np.median(pair[0].facts.days[pair[0].facts.days > 0]))
    return dict(labelled)


def _by_group(runs: Sequence[Run], lineage: Lineage) -> tuple[list[str], list[Tally]]:
    """The large groups, as the last run spells them, and each run's tally with a part for each.

    A last part pools the other rows.
    """
    sizes = Counter[str]()
    spellings = {}
    for run in runs:
        for group, size in zip(run.groups, np.bincount(run.facts.groups).tolist(), strict=False):
            sizes[fold(group)] += size
            spellings[fold(group)] = encodable(group).strip()
    large = [key for key, size in sizes.most_common(MAX_GROUPS) if key and size >= GROUP_SIZE]
    large = large if len(sizes) > 1 else []
    part_of = {key: part for part, key in enumerate(large)}
    tallies = []
    for run in runs:
        parts = np.array([part_of.get(fold(group), len(large)) for group in run.groups])
        tallies.append(tally(run, parts[run.facts.groups], len(large) + 1, lineage.heirs))
    return [spellings[key] for key in large], tallies


def _side(label: str, tally: Tally) -> Side:
    whole = tally.whole.sum()
    return Side(label, int(whole.sizes), number(whole.mean_score), number(whole.mean_tone))


def _largest_first(movements: list[Movement]) -> list[Movement]:
    return sorted(movements, key=lambda m: -abs(m.after - (m.before or 0)) * m.total)
