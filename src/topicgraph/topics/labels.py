"""Some documents under the user's topics."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Mentions:
    """An entry for each time that a document speaks of a topic, in the documents' order.

    Attributes:
        rows: Its document. One may have several mentions, or none.
        spans: Its start and end in the user's own cell, ``(M, 2)``; ``None`` for whole texts.
    """

    rows: np.ndarray
    topics: np.ndarray
    spans: np.ndarray | None = None

    @classmethod
    def of_whole_texts(cls, topics: np.ndarray) -> Self:
        rows = np.flatnonzero(topics >= 0)
        return cls(rows, topics[rows])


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
    """

    theta: np.ndarray
    topics: np.ndarray
    status: np.ndarray
    fits: np.ndarray | None = None
    vectors: np.ndarray | None = None
    points: Mentions | None = None

    @cached_property
    def mentions(self) -> Mentions:
        return self.points or Mentions.of_whole_texts(self.topics)
