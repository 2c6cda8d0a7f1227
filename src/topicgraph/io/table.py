"""What every file format is read into, and the settings that steer the reading."""

import datetime
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

from topicgraph.errors import TopicGraphError
from topicgraph.io.arrow_cells import ArrowCells
from topicgraph.io.columns.names import fold, split_list
from topicgraph.io.rich_text import is_rich_text, plain_text
from topicgraph.text.strings import encodable

if TYPE_CHECKING:
    import pyarrow as pa


class EmptyFileError(TopicGraphError):
    """Fatal for one file, but a folder may have a day without records."""


@dataclass(frozen=True)
class Source:
    """A file or folder, with the ``dataset.*`` settings that describe it.

    Attributes:
        columns: The names given for each role: ``text``, ``id``, ``label``, ``group``, ``time``,
            ``score``. Only ``text`` has more than one.
    """

    path: Path
    columns: dict[str, list[str]] = field(default_factory=dict)
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None

    @property
    def wanted(self) -> set[str]:
        """The folded names of the columns that the settings ask for."""
        return {name for role in self.columns for name in self.wanted_for(role)}

    def wanted_for(self, role: str) -> set[str]:
        return {
            fold(name)
            for typed in self.columns.get(role, ())
            for name in (split_list(typed) if re.fullmatch(r"\[.+,.+\]", typed) else [typed])
        }


@dataclass
class Table:
    """Unique column names, and rows that each have one string for every name.

    Attributes:
        is_named: Whether the names come from the file; if not, nothing is said about them.
        aliases: What else a column answers to, such as a survey question's wording.
        blocks: All the rows once more, in tables of any length, if Arrow has read them.
            Whatever changes the ``rows`` must drop these.
    """

    names: list[str]
    rows: Iterator[Sequence[str]]
    notes: list[str] = field(default_factory=list)
    is_named: bool = True
    aliases: dict[str, list[str]] = field(default_factory=dict)
    blocks: Iterator["pa.Table"] | None = None

    def chunks(self, size: int) -> Iterator[list[Sequence[str]]]:
        """The columns of ``size`` rows at a time."""
        if self.blocks is not None:
            for table in _resized(self.blocks, size):
                yield [ArrowCells(cells.combine_chunks()) for cells in table.columns]
            return
        while rows := list(islice(self.rows, size)):
            yield list(map(list, zip(*rows, strict=True)))


def _resized(blocks: Iterator["pa.Table"], size: int) -> Iterator["pa.Table"]:
    import pyarrow as pa

    waiting = next(blocks)
    for block in chain([waiting[:0]], blocks):
        waiting = pa.concat_tables([waiting, block])
        while len(waiting) >= size:
            yield waiting[:size]
            waiting = waiting[size:]
    if len(waiting):
        yield waiting


def as_cell(value: object) -> str:
    """A typed value as a person would write it: ``404`` for 404.0, an ISO date, "" for nothing."""
    match value:
        case str():
            # JSON can spell half of a surrogate pair, which no file can then be written with.
            return encodable(value)
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer() and abs(value) < 1e16:
            return str(int(value))
        case datetime.datetime():
            return value.isoformat().removesuffix("T00:00:00")
        case bytes():
            return value.decode(errors="replace")
        case list() if is_rich_text(value):
            return encodable(plain_text(value).rstrip("\n"))
        case list() | tuple():
            return ", ".join(map(as_cell, value))
        case dict():
            return ", ".join(f"{as_cell(key)}: {as_cell(item)}" for key, item in value.items())
    return str(value)
