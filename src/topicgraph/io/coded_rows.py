"""The rows that a person has coded, out of all that were read."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.text.documents import cell_text


@dataclass
class CodedRows:
    """Each one's position among all rows, its document, and its cell as it was given."""

    positions: list[int] = field(default_factory=list)
    texts: list[Any] = field(default_factory=list)
    cells: list[Any] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.positions)

    def add(self, documents: Sequence[Any], coded: object, start: int = 0) -> "CodedRows":
        """``coded`` has a value for each of the ``documents``, which begin at ``start``."""
        if (
            not isinstance(coded, Iterable)
            or isinstance(coded, str | Mapping)
            or len(cells := list(coded)) != len(documents)
        ):
            raise TopicGraphError(
                f"coded must be a list with a value for each of the {len(documents):,} documents: "
                "a code, a list of codes, [] where none applies, or None where it is not coded."
            )
        for row, cell in enumerate(cells):
            if (text := cell_text(cell)) is None or text.strip():
                self.positions.append(start + row)
                self.texts.append(documents[row])
                self.cells.append(cell)
        return self
