"""Which topics grew or fell between runs, beyond chance and beyond a new mix of groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from topicgraph.analysis.chance import LEVEL, clear_difference
from topicgraph.analysis.history.tallies import Sums, Tally

_QUIET = 0.2  # of its earlier share


@dataclass(frozen=True)
class Movement:
    """A topic's share before and after, of all texts or of one group's.

    Attributes:
        kind: ``grew``, ``fell``, ``quiet`` or ``new``.
        before: ``None`` for a new topic.
        size, total: The counts behind ``after``.
        since: Where the later stretch begins, if that is not with the last run.
    """

    kind: str
    topic: int
    group: str | None
    before: float | None
    after: float
    size: int
    total: int
    score_before: float | None = None
    score_after: float | None = None
    tone_before: float | None = None
    tone_after: float | None = None
    since: str | None = None


@dataclass(frozen=True, eq=False)
class Stretch:
    """One topic in one or more runs, by group."""

    topic: Sums
    totals: np.ndarray

    @classmethod
    def of(cls, tallies: Sequence[Tally], topic: int) -> "Stretch":
        sums = reduce(add, (tally.topics[:, topic] for tally in tallies))
        return cls(sums, reduce(add, (tally.whole.sizes for tally in tallies)))

    def within(self, group: int) -> "Stretch":
        return Stretch(self.topic[[group]], self.totals[[group]])

    @property
    def share(self) -> float:
        return float(self.topic.sizes.sum() / max(self.totals.sum(), 1))


def since_last_time(
    topic: int, earlier: Sequence[Tally], now: Tally, groups: Sequence[str], num_topics: int
) -> Iterator[Movement]:
    """A change among all texts or else, if there is none, those within single groups.

    ``earlier`` are the runs that can be compared with this one, the latest last.
    """
    usual = Stretch.of(earlier, topic)
    last = Stretch.of(earlier[-1:], topic)
    latest = Stretch.of([now], topic)
    level = LEVEL / num_topics
    if _has_moved(usual, last, latest, level):
        yield movement(topic, last, latest)
        return
    for row, group in enumerate(groups):
        if _has_moved(usual.within(row), last.within(row), latest.within(row), level / len(groups)):
            yield movement(topic, last.within(row), latest.within(row), group)


def over_all_runs(
    topic: int, tallies: Sequence[Tally], labels: Sequence[str], num_topics: int
) -> Iterator[Movement]:
    """A change between the earlier and the later half of the runs, which may be a slow one."""
    middle = len(tallies) // 2
    if middle < 2:
        return
    before = Stretch.of(tallies[:middle], topic)
    after = Stretch.of(tallies[middle:], topic)
    if _differ(before, after, LEVEL / num_topics):
        yield movement(topic, before, after, since=labels[middle])


def movement(
    topic: int,
    before: Stretch | None,
    after: Stretch,
    group: str | None = None,
    since: str | None = None,
) -> Movement:
    old = before.topic.sum() if before else None
    new = after.topic.sum()
    return Movement(
        kind=_kind(before, after),
        topic=topic,
        group=group,
        before=before.share if before else None,
        after=after.share,
        size=int(new.sizes),
        total=int(after.totals.sum()),
        score_before=number(old.mean_score) if old else None,
        score_after=number(new.mean_score),
        tone_before=number(old.mean_tone) if old else None,
        tone_after=number(new.mean_tone),
        since=since,
    )


def number(value: np.ndarray) -> float | None:
    return None if np.isnan(value) else float(value)


def _kind(before: Stretch | None, after: Stretch) -> str:
    if before is None:
        return "new"
    if after.share > before.share:
        return "grew"
    return "quiet" if after.share < _QUIET * before.share else "fell"


def _has_moved(usual: Stretch, last: Stretch, now: Stretch, level: float) -> bool:
    """All earlier runs are a surer base than the last, as long as the last was like them."""
    if _differ(last, now, level / 2):
        return True
    was_usual = abs(last.share - usual.share) < abs(last.share - now.share)
    is_same_way = (now.share - usual.share) * (now.share - last.share) > 0
    return was_usual and is_same_way and _differ(usual, now, level / 2)


def _differ(before: Stretch, after: Stretch, level: float) -> bool:
    """Whether the share differs within the groups, and the same way as among all texts.

    Texts of a theme that has no topic go to their nearest one, so the change must also show,
    if less surely, among the texts that fit.
    """
    totals = np.array([before.totals, after.totals])
    sizes = np.array([before.topic.sizes, after.topic.sizes])
    fitting = np.array([before.topic.fitting, after.topic.fitting])
    if 2 * totals[:, totals.all(axis=0)].sum() < totals.sum():  # They have few groups in common.
        totals, sizes, fitting = (t.sum(axis=1, keepdims=True) for t in (totals, sizes, fitting))

    def moves(counts: np.ndarray, level: float) -> bool:
        shares = clear_difference((counts[0], totals[0]), (counts[1], totals[1]), level)
        return shares is not None and (shares[1] > shares[0]) == (after.share > before.share)

    return moves(sizes, level) and moves(fitting, 0.1)
