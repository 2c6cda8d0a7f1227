"""CSV files whose text stays text when a spreadsheet opens them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from topicgraph.report.chosen import Chosen
from topicgraph.support.files import atomic_path
from topicgraph.text.strings import encodable

if TYPE_CHECKING:
    import pandas as pd

_FORMULA_STARTS = frozenset("=+-@\t\r")
_HAS_FORMULA_START = re.compile(r"\n[=+\-@\t\r]")
_GLANCE = 1_000  # cells
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def safe_cell(value: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would run. NaN becomes a blank."""
    if not isinstance(value, str):
        return None if value != value else value
    return storable("'" + value if _would_run(value) else value)


def looks_guarded(text: str) -> bool:
    """Whether ``safe_cell`` gives this for the same text without its first character."""
    return text.startswith("'") and _would_run(text[1:])


def storable(text: str) -> str:
    """Without lone surrogates, and without NUL, at which pandas would silently cut a cell."""
    return encodable(text).replace("\0", "\ufffd")


def _would_run(text: str) -> bool:
    return text[:1] in _FORMULA_STARTS and not _NUMBER.fullmatch(text)


class CsvWriter:
    """Writes what ``csv.writer`` would, in half of the time, with every cell made safe."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def write_row(self, cells: Iterable[Any]) -> None:
        self.write_columns([[cell] for cell in cells])

    def write_columns(self, columns: Sequence[Iterable[Any]]) -> None:
        """Append the rows that these equally long columns make."""
        self._file.write(csv_lines(columns))


def csv_lines(columns: Sequence[Iterable[Any]]) -> str:
    """The rows that these equally long columns make."""
    lines = list(map(",".join, zip(*map(_fields, columns), strict=True)))
    if len(columns) == 1:  # A reader would skip an empty line.
        lines = [line or '""' for line in lines]
    lines.append("")
    return "\r\n".join(lines)


def _fields(cells: Iterable[Any]) -> list[str]:
    """A column as a file spells it. Few cells need more than a glance, and many recur."""
    if isinstance(cells, Chosen):
        return list(Chosen(_fields(cells.choices), cells.places))
    values = list(cells)
    types = set(map(type, values))
    if types in ({str}, {int}, {bool}) and _mostly_recur(values[:_GLANCE]):
        distinct = list(set(values))
        spelt = dict(zip(distinct, _fields(distinct), strict=True))
        return list(map(spelt.__getitem__, values))
    if types == {int}:
        return list(map(str, values))
    if types <= {int, float, bool}:
        return [str(number) if number == number else "" for number in values]
    texts = values
    if types != {str} or _HAS_FORMULA_START.search("\n".join(["", *values])):
        texts = list(map(_spelt, values))
    whole = "".join(texts)
    if storable(whole) != whole:
        texts = list(map(storable, texts))
    if not any(mark in whole for mark in ',"\n\r'):
        return texts
    return [
        '"' + text.replace('"', '""') + '"'
        if "," in text or '"' in text or "\n" in text or "\r" in text
        else text
        for text in texts
    ]


def _mostly_recur(values: list[Any]) -> bool:
    return 2 * len(set(values)) < len(values)


def _spelt(cell: Any) -> str:
    if type(cell) is str and cell[:1] not in _FORMULA_STARTS:
        return cell
    safe = safe_cell(cell)
    return "" if safe is None else str(safe)


@contextmanager
def open_csv(path: Path) -> Iterator[CsvWriter]:
    """Write a UTF-8 file that appears at ``path`` only if the block ends without an error."""
    with atomic_path(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        yield CsvWriter(file)


def write_csv(table: "pd.DataFrame", path: Path) -> None:
    """Write ``table`` without its index. A missing value is a blank cell."""
    with open_csv(path) as writer:
        writer.write_row(table.columns)
        writer.write_columns([cells.to_numpy(object, na_value=None) for _, cells in table.items()])
