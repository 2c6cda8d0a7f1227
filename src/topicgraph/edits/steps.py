"""An edit as the editor sends and keeps it: it points at a run's rows, and holds none of them."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, StringConstraints

from topicgraph.errors import TopicGraphError
from topicgraph.topics import edits

Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200)]
Kind = Literal[
    "rename",
    "merge",
    "drop",
    "reparent",
    "regroup",
    "split",
    "add",
    "correct",
    "update",
    "teach",
    "audit",
]
MAX_PIECES = 20


class Step(BaseModel):
    """One edit.

    Attributes:
        topics: The ids of those that it is about. A merge keeps the first.
        name: A topic's or a parent's. A blank one asks for the suggested name again.
        count: Of parents, or of a split's pieces.
        rows: The run's rows that are its examples, or that it moves.
        spans: For each of the rows, the passage that is meant, if it is not the whole text.
        codes: For each of the rows, the ids of the topics that a person gave it.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Kind
    topics: tuple[Name, ...] = ()
    name: Name = ""
    count: Annotated[int, Field(ge=1, le=100_000)] = 2
    rows: tuple[NonNegativeInt, ...] = ()
    spans: tuple[tuple[NonNegativeInt, NonNegativeInt], ...] = ()
    codes: tuple[tuple[Name, ...], ...] = ()

    def edit(self, documents: Sequence[Any]) -> edits.Edit:
        """``documents`` are the run's."""
        match self.kind:
            case "rename":
                return edits.Rename({self._topic(): self.name or None})
            case "merge":
                return edits.Merge([self.topics], into_first=True)
            case "drop":
                return edits.Drop(self.topics)
            case "reparent":
                return edits.Reparent(dict.fromkeys(self.topics, self.name or None))
            case "regroup":
                return edits.Regroup(self.count)
            case "split":
                return edits.Split(self._topic(), min(self.count, MAX_PIECES))
            case "add":
                return edits.Add(self.name, self.texts(documents))
            case "correct":
                topics = [self._topic()] * len(self.rows)
                return edits.Correct(self.texts(documents), topics, are_passages=bool(self.spans))
            case "update":
                return edits.Update()
            case "teach":
                return edits.Teach(self.texts(documents), self.codes)
            case "audit":
                return edits.Audit(self.rows, self.texts(documents), self.codes, len(documents))

    def texts(self, documents: Sequence[Any]) -> list[Any]:
        if not self.rows or max(self.rows) >= len(documents):
            raise TopicGraphError("Choose at least one of this run's documents.")
        if not self.spans:
            return [documents[row] for row in self.rows]
        pairs = zip(self.rows, self.spans, strict=True)
        return [documents[row][start:end] for row, (start, end) in pairs]

    def _topic(self) -> str:
        if len(self.topics) != 1:
            raise TopicGraphError("Choose one topic.")
        return self.topics[0]
