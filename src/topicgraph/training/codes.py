"""What a model is given of the user's codes, and of the rows that they are for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from topicgraph.training.data import Inputs


@dataclass(frozen=True)
class WholeRows:
    """Whole rows, which is what people code, also where a model gives topics to passages.

    Attributes:
        originals: Each as the user has it, before cleaning.
        passages: Theirs, in order, if they were cut.
        rows: Each passage's document.
    """

    originals: Sequence[str]
    wholes: "Inputs"
    passages: "Inputs | None" = None
    rows: np.ndarray | None = None

    def __len__(self) -> int:
        return len(self.originals)

    @property
    def units(self) -> "Inputs":
        """What gets a topic."""
        return self.wholes if self.passages is None else self.passages


@dataclass(frozen=True)
class Lessons:
    """Rows that a person coded.

    Attributes:
        parts: Each one's codes, the main one first. With none, no code applies.
        corpus: Different texts of the kind that is to be coded, in a random order.
    """

    documents: WholeRows
    parts: Sequence[Sequence[int]]
    corpus: "Inputs"


@dataclass(frozen=True)
class Frame:
    """The user's codes, which are to be the first topics. Their examples are ``data.seeds``.

    Attributes:
        names, descriptions: One text for each code. It is blank where there is nothing to read.
        is_closed: Whether no further topics are wanted.
        rest: The code for whatever fits no other, if the frame has one.
    """

    names: "Inputs"
    descriptions: "Inputs"
    lessons: Lessons
    is_closed: bool = False
    rest: int | None = None
