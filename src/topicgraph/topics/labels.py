"""Some documents under the user's topics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class Mentions:
    """An entry for each time that a document speaks of a topic, in the documents' order.

    Attributes:
        rows: Its document. One may have several mentions, or none.
        spans: Its start and end in the user's own cell, ``(M, 2)``; ``None`` for whole texts.
        passages: Its row among the documents' passages; ``None`` for whole texts.
        tones: From -1 for a complaint to 1 for praise, if tones were judged.
    """

    rows: np.ndarray
    topics: np.ndarray
    spans: np.ndarray | None = None
    passages: np.ndarray | None = None
    tones: np.ndarray | None = None

    @classmethod
    def of_whole_texts(cls, topics: np.ndarray) -> Self:
        rows = np.flatnonzero(topics >= 0)
        return cls(rows, topics[rows])

    @property
    def units(self) -> np.ndarray:
        """The row of each among what the model was given: the passages, or the documents."""
        return self.rows if self.passages is None else self.passages

    def of_row(self, row: int) -> range:
        return range(*np.searchsorted(self.rows, [row, row + 1]))

    def spans_in(self, texts: Sequence[str]) -> np.ndarray:
        """``spans``, also for whole texts."""
        if self.spans is not None:
            return self.spans
        ends = np.fromiter(map(len, texts), int, len(texts))[self.rows]
        return np.column_stack([np.zeros_like(ends), ends])

    def members(self, num_documents: int, num_topics: int) -> sparse.csr_array:
        """Documents by topics: 1 where one mentions the other, however often."""
        cells = (np.ones(len(self.rows), np.int64), (self.rows, self.topics))
        return sparse.csr_array(cells, (num_documents, num_topics)).minimum(1)


@dataclass(frozen=True, eq=False)
class Labels:
    """A row for each document, and its mentions.

    Attributes:
        theta: Its proportions of the topics.
        topics: Its main topic, or -1.
        status: An index into ``STATUSES``.
        fits: Whether it is like its topic, if the model can tell.
        vectors: The document as the model sees it, if that is more than ``theta``.
        points: The mentions, if a document can have more than its main topic.
        tones: One for each of the ``mentions``, if they were judged.
    """

    theta: np.ndarray
    topics: np.ndarray
    status: np.ndarray
    fits: np.ndarray | None = None
    vectors: np.ndarray | None = None
    points: Mentions | None = None
    tones: np.ndarray | None = None

    @cached_property
    def mentions(self) -> Mentions:
        return replace(self.points or Mentions.of_whole_texts(self.topics), tones=self.tones)
