"""What every dataset is read into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.arrow_cells import ArrowCells, picked

ROLES = ("labels", "groups", "times")
OPTIONAL = ("ids", *ROLES, "scores")
_FIELDS = ("texts", *OPTIONAL)


@dataclass
class Records:
    """One entry in every field for each input record, in input order.

    Attributes:
        texts: Strings, or token lists, which are taken as they are.
        ids: As typed. ``None`` stands for the records' positions, counted from 0.
        labels: For scoring only. An empty string is a record without a label.
        groups: The cells of ``dataset.group_column``, each under its group's commonest spelling.
        times: The cells of ``dataset.time_column``, as typed.
        columns: Every input column but the text and the id, by name, with its cells as typed.
            Columns that were joined to make the text are here too.
        notes: What the reader decided by itself and the user should be told.
        sources: The files or folders that were read, which no result may replace.
        scores: The cells of ``dataset.score_column``, as typed.
    """

    texts: Sequence[str] | Sequence[Sequence[str]]
    ids: Sequence[str] | None = None
    labels: Sequence[str] | None = None
    groups: Sequence[str] | None = None
    times: Sequence[str] | None = None
    columns: dict[str, Sequence[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    sources: frozenset[Path] = field(default=frozenset(), compare=False)
    scores: Sequence[str] | None = None

    def __post_init__(self) -> None:
        for name in OPTIONAL:  # A plugin may give arrays, which have no truth value.
            if not isinstance(cells := getattr(self, name), list | tuple | ArrowCells | None):
                setattr(self, name, list(cells))

    def __len__(self) -> int:
        return len(self.texts)


def selected(records: Records, rows: Sequence[int]) -> Records:
    """The records at ``rows``."""
    return _combined([records], lambda cells: picked(cells[0], rows))


def joined(chunks: Sequence[Records]) -> Records:
    """The records of all ``chunks``, one after another."""
    return _combined(chunks, lambda cells: list(chain.from_iterable(cells)))


def require_alike(first: Records, other: Records) -> None:
    def shape(records: Records) -> object:
        return list(records.columns), [getattr(records, name) is None for name in _FIELDS]

    if shape(first) != shape(other):
        raise TopicGraphError("The chunks differ in their columns: give each those of the first.")


def _combined(chunks: Sequence[Records], combine: Callable[[list[Any]], list[Any]]) -> Records:
    first = chunks[0]
    fields = {
        name: combine([getattr(chunk, name) for chunk in chunks])
        for name in _FIELDS
        if getattr(first, name) is not None
    }
    columns: dict[str, Any] = {
        name: combine([chunk.columns[name] for chunk in chunks]) for name in first.columns
    }
    notes = list(dict.fromkeys(note for chunk in chunks for note in chunk.notes))
    sources = frozenset(path for chunk in chunks for path in chunk.sources)
    return Records(**fields, columns=columns, notes=notes, sources=sources)
