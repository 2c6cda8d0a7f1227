"""A run's rows, summed under today's topics.

One rule counts every run: a text is in its topic whether or not it fits it well. A model's own
texts fit it better than later ones do, so any other rule would show a fall after the fit.
"""

from dataclasses import dataclass, replace
from functools import reduce
from operator import add
from typing import Self

import numpy as np

from topicgraph.analysis.history.ledger import Run

_BLOCK_ROWS = 1_000_000  # Summing takes three times the memory that the rows do.


@dataclass(frozen=True, eq=False)
class Sums:
    """Sums by ``[part]`` or by ``[part, topic]``, where a part is a group or a period.

    Attributes:
        sizes: The answered texts, or those that mention the topic.
        fitting: Those of them that are like their topic.
        scores, scored: The sum of their scores, and how many have one.
        tones, toned: The same for the tones of their mentions.
    """

    sizes: np.ndarray
    fitting: np.ndarray
    scores: np.ndarray
    scored: np.ndarray
    tones: np.ndarray
    toned: np.ndarray

    def __add__(self, other: Self) -> Self:
        return type(self)(*(ours + getattr(other, name) for name, ours in vars(self).items()))

    def __getitem__(self, cells: object) -> Self:
        return type(self)(*(table[cells] for table in vars(self).values()))

    def sum(self) -> Self:
        """Over the parts."""
        return type(self)(*(table.sum(axis=0) for table in vars(self).values()))

    @property
    def mean_score(self) -> np.ndarray:
        return _mean(self.scores, self.scored)

    @property
    def mean_tone(self) -> np.ndarray:
        return _mean(self.tones, self.toned)


@dataclass(frozen=True, eq=False)
class Tally:
    """The sums of all texts, ``[part]``, and of each topic's, ``[part, topic]``."""

    whole: Sums
    topics: Sums

    def __add__(self, other: Self) -> Self:
        return type(self)(self.whole + other.whole, self.topics + other.topics)


def tally(run: Run, parts: np.ndarray, num_parts: int, heirs: np.ndarray) -> Tally:
    """``parts`` has each row's, and ``heirs`` today's topic for each id's number."""
    tallies = []
    for start in range(0, len(parts) or 1, _BLOCK_ROWS):
        rows = np.arange(start, min(start + _BLOCK_ROWS, len(parts)))
        block = replace(run, facts=run.facts.take(rows), marks=run.marks.take(rows))
        tallies.append(_tally(block, parts[rows], num_parts, heirs))
    return reduce(add, tallies)


def _tally(run: Run, parts: np.ndarray, num_parts: int, heirs: np.ndarray) -> Tally:
    marks = run.marks
    num_topics = heirs.max() + 1
    topics = heirs[marks.topics]
    is_kept = topics >= 0
    rows = marks.rows[is_kept]
    topics = topics[is_kept]
    tones = marks.tones[is_kept]

    # A person who gave no answer is not counted, but still gave a score.
    whole = replace(
        _sums(run, np.arange(len(parts)), parts, tones, parts[rows], (num_parts,)),
        sizes=np.bincount(parts[marks.answered], minlength=num_parts),
        fitting=np.bincount(parts[marks.answered & marks.fits], minlength=num_parts),
    )

    cells = parts[rows] * num_topics + topics
    once: np.ndarray | slice = slice(None)
    if marks.counts.max(initial=0) > 1:  # A text counts once, however often it names a topic.
        once = np.unique(rows * num_topics + topics, return_index=True)[1]
    return Tally(whole, _sums(run, rows[once], cells[once], tones, cells, (num_parts, num_topics)))


def _sums(
    run: Run,
    rows: np.ndarray,
    cells: np.ndarray,
    tones: np.ndarray,
    tone_cells: np.ndarray,
    shape: tuple[int, ...],
) -> Sums:
    def total(places: np.ndarray, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(places, weights, int(np.prod(shape))).reshape(shape)

    scores = run.facts.scores[rows]
    has_score = ~np.isnan(scores)
    has_tone = ~np.isnan(tones)
    return Sums(
        sizes=total(cells),
        fitting=total(cells[run.marks.fits[rows]]),
        scores=total(cells[has_score], scores[has_score]),
        scored=total(cells[has_score]),
        tones=total(tone_cells[has_tone], tones[has_tone]),
        toned=total(tone_cells[has_tone]),
    )


def _mean(total: np.ndarray, count: np.ndarray) -> np.ndarray:
    return np.where(count > 0, total / np.maximum(count, 1), np.nan)
