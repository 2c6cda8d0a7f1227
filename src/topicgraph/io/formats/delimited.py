"""CSV and its relatives: which separator a file has, and how it uses quotes."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.headers import (
    count_filled,
    find_header,
    has_name,
    is_spaced,
    is_total,
    shape,
)
from topicgraph.io.columns.names import HEADER_NAMES
from topicgraph.io.formats.grid import SAMPLE_ROWS, Row, first_rows, grid_table
from topicgraph.io.formats.regular import RegularFile
from topicgraph.io.table import Source, Table
from topicgraph.io.text_files import TextFile
from topicgraph.wording import hint

MAX_CELL_CHARACTERS = 50_000_000
# A smaller file is read before Arrow is imported.
LARGE_BYTES = 2**20
# More rows than the search for a header looks at.
_TOP_ROWS = 2 * SAMPLE_ROWS
_SEPARATORS = "\t;,|"
# Decoding never gives a lone surrogate, so splitting at one leaves every line whole.
_ONE_COLUMN = "\udfff"
_UNIT_SEPARATOR = "\x1f"  # Arrow needs a byte. One column that has this one is irregular.
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*', re.IGNORECASE)
# How an export stops a spreadsheet from dropping leading zeros: ="007".
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


class _BadQuote(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


@dataclass(frozen=True)
class _Dialect:
    """One way to read a file.

    Attributes:
        skip: Lines at the top that are not rows.
        top: The last line above the header. A title's quotes cannot reach into the table.
        padded: Spaces follow each separator.
        aligned: Spaces may follow a cell's closing quote.
        backslash: Quotes are escaped as in C, and not by doubling.
        by_line: No cell spans lines, so a quote that does not pair up is part of the text.
    """

    file: TextFile
    separator: str
    skip: int = 0
    top: int = 0
    padded: bool = False
    aligned: bool = False
    backslash: bool = False
    by_line: bool = False

    def lines(self) -> Iterator[str]:
        lines = islice(self.file.cell_lines(), self.skip, None)
        padding = re.compile(f'(?<=") +(?={re.escape(self.separator)}|\r?$)')
        return (padding.sub("", line) for line in lines) if self.aligned else lines

    def rows(self, strict: bool = True) -> Iterator[Row]:
        lines, above = self.lines(), max(self.top, self.skip)
        single = lines if self.by_line else islice(lines, above - self.skip)
        yield from enumerate(map(self._split, single), self.skip + 1)
        reader = self._reader((f"{line}\n" for line in lines), strict)
        number = above + 1
        try:
            for cells in reader:
                yield number, cells
                number = above + reader.line_num + 1
        except csv.Error as error:
            if "field limit" in str(error):
                raise TopicGraphError(
                    f"A cell on line {number:,} of {self.file.path} is over the limit of "
                    f"{MAX_CELL_CHARACTERS:,} characters. Close its quote, or shorten it."
                ) from error
            raise _BadQuote(number) from error

    def _reader(self, lines: Any, strict: bool) -> Any:
        return csv.reader(
            lines,
            delimiter=self.separator,
            skipinitialspace=self.padded,
            escapechar="\\" if self.backslash else None,
            strict=strict,
        )

    def _split(self, line: str) -> list[str]:
        line = line.removesuffix("\r")
        try:
            return next(self._reader([line], strict=True))
        except csv.Error:
            return line.split(self.separator)


def delimited_table(file: TextFile, source: Source) -> Table:
    # The csv module has one limit for the whole process, and 128 kB is less than a long text.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    dialect = _find_dialect(file, source)
    if table := _regular_table(dialect, source):
        return table
    dialect, notes = _settle_quotes(dialect, source)
    table = grid_table(dialect.rows, source, dialect.separator)
    table.rows = (list(map(_unwrap, row)) if '="' in "".join(row) else row for row in table.rows)
    table.notes += notes
    return table


def looks_like_table(file: TextFile) -> bool:
    """Whether the first line is a row of column names that the next lines keep to."""
    lines = file.read(2**16).lstrip("\n").split("\n")[:5]
    return any(
        separator in lines[0]
        and all(len(cell.split()) <= 3 for cell in lines[0].split(separator))
        and has_name([cell.strip('"') for cell in lines[0].split(separator)], HEADER_NAMES)
        and all(separator in line for line in lines[1:3] if line)
        for separator in _SEPARATORS
    )


def _regular_table(dialect: _Dialect, source: Source) -> Table | None:
    """A large, regular file's table. Its top rows then say all that a survey of it would."""
    file, separator = dialect.file, dialect.separator
    is_plain = dialect == _Dialect(file, separator) and separator in _SEPARATORS + _ONE_COLUMN
    if not is_plain or file.path.stat().st_size < LARGE_BYTES:
        return None
    _, header = next(dialect.rows(strict=False), (0, [""]))
    # What a last column without a name is, only all of its cells can tell.
    is_named = bool(count_filled(header[-1:]))
    in_arrow = _UNIT_SEPARATOR if separator == _ONE_COLUMN else separator
    regular = RegularFile.proved(file, in_arrow, header) if is_named else None
    if regular is None or is_total(regular.last):
        return None
    if regular.spans_lines:
        _refuse_enclosed_rows(dialect, _first_spanning_row(dialect.rows()), source)
    top = list(islice(dialect.rows(), _TOP_ROWS))
    table = grid_table(top.__iter__, source, separator)
    if table.notes or len(table.names) < len(header):
        return None  # The header is in doubt, or a column has no name and so far no content.
    first = list(table.rows)
    table.rows = chain(first, islice(regular.rows(), len(top) - 1, None))
    if len(first) == len(top) - 1:  # The header is the first line, and no other.
        table.blocks = regular.blocks()
    return table


def _unwrap(cell: str) -> str:
    formula = _TEXT_FORMULA.fullmatch(cell)
    return formula[1] if formula else cell


def _find_dialect(file: TextFile, source: Source) -> _Dialect:
    declared = _DECLARATION.fullmatch(next(file.lines(any_end=True), ""))
    skip, top = 1 if declared else 0, (source.header_row or 1) - 1
    chosen = source.separator or (declared[1] if declared else None)
    scores = {}
    for separator in chosen or _SEPARATORS:
        dialect, score = _try_separator(_Dialect(file, separator, skip, top), source)
        if chosen or score:
            scores[dialect] = score or ()
    one_column = _Dialect(file, _ONE_COLUMN, skip, top)
    return max(scores, key=lambda dialect: scores[dialect], default=one_column)


def _sample(dialect: _Dialect, source: Source) -> tuple[list[Row], int]:
    """The first rows, read leniently, and the index of the header among them."""
    rows = first_rows(row for row in dialect.rows(False) if row[0] >= (source.header_row or 0))
    if not rows or source.header_row is not None:
        return rows, 0
    return rows, find_header([cells for _, cells in rows], source.wanted)


def _try_separator(dialect: _Dialect, source: Source) -> tuple[_Dialect, tuple | None]:
    """How well a separator explains the first rows; ``None`` if it is only punctuation."""
    rows, index = _sample(dialect, source)
    if not rows or len(rows[index][1]) < 2:
        return dialect, None
    number, header = rows[index]
    padded = is_spaced(header)
    first_line = dialect.separator.join(rows[0][1])
    dialect = replace(dialect, top=number - 1, padded=padded)
    if padded:  # Only now does a quote after a space enclose a cell.
        rows = _sample(dialect, source)[0] or rows
        header = dict(rows).get(number, header)
    widths = [len(cells) for line, cells in rows if line > number and count_filled(cells)]
    fit = widths.count(len(header)) / len(widths) if widths else float(index == 0)
    names = HEADER_NAMES | source.wanted
    is_named = has_name(header, names)
    if has_name([first_line], source.wanted):
        # The whole line names the only column, unless it is a title above a header.
        is_table = not padded and has_name(header, source.wanted)
    elif padded:
        # In prose a space follows a comma, and the number of commas varies.
        is_terse = is_named and all(len(cell.split()) <= 2 for cell in header)
        is_table = (fit >= 0.5 and is_terse) or (fit >= 0.9 and index == 0)
    elif index == 0:
        is_table = is_named or widths.count(1) * 2 <= len(widths)
    elif has_name([first_line], names):  # "Feedback" is a column's name sooner than a title.
        is_table = is_named and fit >= 0.8
    else:
        is_table = fit > 0 if is_named else fit >= 0.8
    return dialect, (is_named, fit, not padded, -index, len(header)) if is_table else None


def _settle_quotes(dialect: _Dialect, source: Source) -> tuple[_Dialect, list[str]]:
    """The reading under which no quote swallows rows, and what to tell the user about it."""
    by_line = replace(dialect, by_line=True)
    rows = dialect.rows()
    try:
        spanning = _first_spanning_row(rows)
        deque(rows, maxlen=0)  # Reading the rest checks its quotes.
    except _BadQuote as bad:
        line = bad.line
    else:
        _refuse_enclosed_rows(dialect, spanning, source)
        return dialect, []
    for other in (replace(dialect, aligned=True), replace(dialect, backslash=True)):
        if _is_square(other, source):
            return other, []
    if _is_square(by_line, source):
        return by_line, [
            f"A quote on line {line:,} does not enclose a cell, so each line was read as one row."
        ]
    raise TopicGraphError(
        f"A quote on line {line:,} of {source.path} is not closed where its cell ends.\n",
        hint('Close it and double each quote inside the cell (""), or set {dataset.separator}.'),
    )


def _first_spanning_row(rows: Iterator[Row]) -> range:
    """The lines of the first row that takes up several."""
    for number, cells in rows:
        if breaks := "".join(cells).count("\n"):
            return range(number, number + breaks + 1)
    return range(0)


def _refuse_enclosed_rows(dialect: _Dialect, spanning: range, source: Source) -> None:
    """Two stray quotes may pair up, and make one cell of the rows between them."""
    by_line = replace(dialect, by_line=True)
    can_be_rows = spanning and dialect.separator != _ONE_COLUMN and source.separator is None
    if can_be_rows and _is_square(by_line, source) and _are_rows(by_line, spanning):
        raise TopicGraphError(
            f"A quote on line {spanning.start:,} of {source.path} encloses lines that look "
            f"like rows, up to line {spanning[-1]:,}.\n",
            hint(
                "If they are rows, remove that quote; if they are one cell, set "
                "{dataset.separator}, and the quotes will be trusted."
            ),
        )


def _are_rows(by_line: _Dialect, lines: range) -> bool:
    """Whether some column goes on through these lines, with its ids, dates or usual values."""
    near = islice(by_line.rows(), max(lines.start - SAMPLE_ROWS, 0), lines.stop + SAMPLE_ROWS)
    rows = {number: cells for number, cells in near if count_filled(cells)}
    inside = [rows.pop(number) for number in lines if number in rows]
    for place, column in enumerate(zip(*inside, strict=False)):
        shapes = set(map(shape, column))
        usual = {shape(cells[place]) for cells in rows.values() if place < len(cells)}
        if len(column) > 1 and "" not in shapes and (len(shapes) == 1 or shapes <= usual):
            return True
    return False


def _is_square(dialect: _Dialect, source: Source) -> bool:
    """Whether every row has as many cells as the header."""
    try:
        rows, index = _sample(dialect, source)
        if not rows:
            return False
        start, header = rows[index]
        body = (cells for number, cells in dialect.rows() if number > start)
        return all(len(cells) == len(header) or not count_filled(cells) for cells in body)
    except _BadQuote:
        return False
