"""Which topics texts mention, in what tone and with what score: as rows, and as sums of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from topicgraph.io.scores.scale import Scale, Tally
from topicgraph.topics.labels import Mentions

NEUTRAL = 0.2  # A tone nearer to 0 than this is neither praise nor a complaint.
SIDES = COMPLAINT, NEITHER, PRAISE = range(3)
# The last columns of a table of stances.
SILENT, CONSTANT, SCORE, NPS = range(-4, 0)
_PROMOTER, _DETRACTOR = 9, 6
_ROUNDING = 1e-9


def sides_of(tones: np.ndarray) -> np.ndarray:
    """``COMPLAINT``, ``NEITHER`` or ``PRAISE`` for each."""
    return np.select([tones <= -NEUTRAL, tones >= NEUTRAL], [COMPLAINT, PRAISE], NEITHER)


@dataclass(frozen=True, eq=False)
class Stances:
    """An entry for each topic that a text mentions, however often.

    Attributes:
        tones: The mean of those mentions; 0 if none was judged.
        scores: One for each text, or NaN.
    """

    rows: np.ndarray
    topics: np.ndarray
    tones: np.ndarray
    scores: np.ndarray
    tally: Tally
    num_topics: int

    @classmethod
    def of(
        cls,
        mentions: Mentions,
        is_counted: np.ndarray,
        num_topics: int,
        cells: Sequence[str] | None = None,
        scale: Scale | None = None,
    ) -> Self:
        """``is_counted`` and the score's ``cells`` have an entry for each text."""
        kept = is_counted[mentions.rows]
        keys = mentions.rows[kept].astype(np.int64) * num_topics + mentions.topics[kept]
        pairs, pair_of = np.unique(keys, return_inverse=True)
        tones = np.zeros(len(pairs))
        if mentions.tones is not None:
            tones = np.bincount(pair_of, mentions.tones[kept]) / np.bincount(pair_of)
        read = np.full(len(is_counted), np.nan), Tally()
        if scale and cells is not None:
            read = scale.read(cells)
        return cls(*np.divmod(pairs, num_topics), tones, *read, num_topics)

    @cached_property
    def sides(self) -> np.ndarray:
        return sides_of(self.tones)

    @cached_property
    def table(self) -> sparse.csr_array:
        """A row for each scored text. Topic ``k`` has a column for each side, from ``3k`` on."""
        entries = np.ones(len(self.rows)), (self.rows, len(SIDES) * self.topics + self.sides)
        marks = sparse.csr_array(entries, (len(self.scores), len(SIDES) * self.num_topics))
        rows = np.flatnonzero(~np.isnan(self.scores))
        marks = marks[rows]
        scores = self.scores[rows]
        nps = np.select([scores >= _PROMOTER, scores <= _DETRACTOR], [100.0, -100.0])
        last = np.column_stack([marks.sum(1) == 0, np.ones(len(rows)), scores, nps])
        return sparse.hstack([marks, sparse.csr_array(last)], "csr")


@dataclass(frozen=True, eq=False)
class Opinions:
    """Sums over stances. Those of chunks add up, and their size does not follow the texts'.

    Attributes:
        counts: The texts, by topic and side.
        tone_sums: For each topic, the sum of its texts' tones; 0 if none was judged.
        products: Of the stances' ``table`` with itself.
        breadths: How many scored texts mention no topic, one, two and so on.
    """

    counts: np.ndarray
    tone_sums: np.ndarray
    products: sparse.csr_array
    breadths: np.ndarray
    tally: Tally

    @classmethod
    def of(cls, stances: Stances) -> Self:
        shape = stances.num_topics, len(SIDES)
        cells = np.ravel_multi_index((stances.topics, stances.sides), shape)
        breadths = np.bincount(stances.rows, minlength=len(stances.scores))
        return cls(
            np.bincount(cells, minlength=np.prod(shape)).reshape(shape),
            np.bincount(stances.topics, stances.tones, stances.num_topics),
            sparse.csr_array(stances.table.T @ stances.table),
            np.bincount(breadths[~np.isnan(stances.scores)], minlength=stances.num_topics + 1),
            stances.tally,
        )

    def __add__(self, other: Self) -> Self:
        return type(self)(
            self.counts + other.counts,
            self.tone_sums + other.tone_sums,
            self.products + other.products,
            self.breadths + other.breadths,
            self.tally + other.tally,
        )

    @cached_property
    def mean_tones(self) -> np.ndarray:
        """Of the texts that mention each topic; NaN if there is none."""
        sizes = self.counts.sum(1)
        return self.tone_sums / np.where(sizes > 0, sizes, np.nan)

    @property
    def agreement(self) -> float:
        """The correlation of a text's score with how many more topics it praises than blames."""
        picks = np.zeros((self.products.shape[0], 3))
        picks[PRAISE : SILENT : len(SIDES), 0] = 1
        picks[COMPLAINT : SILENT : len(SIDES), 0] = -1
        picks[[SCORE, CONSTANT], [1, 2]] = 1
        products = picks.T @ self.products @ picks
        count, sums = products[2, 2], products[2, :2]
        scatter = count * products[:2, :2] - np.outer(sums, sums)
        varies = np.diag(scatter) > _ROUNDING * count * np.diag(products)[:2]
        return float(scatter[0, 1] / np.sqrt(np.diag(scatter).prod())) if varies.all() else 0.0

    def sums_of(self, column: int) -> np.ndarray:
        """Of ``SCORE``, ``NPS`` or ``CONSTANT``, over the scored texts, by topic and side."""
        return self.products[[column]].toarray()[0, :SILENT].reshape(self.counts.shape)
