"""From rows of cells, as a sheet or a delimited file has them, to a table."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import dropwhile, islice

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.headers import (
    count_filled,
    find_header,
    has_name,
    is_record,
    is_spaced,
    is_total,
)
from topicgraph.io.columns.names import TEXT_NAMES, unique_names
from topicgraph.io.formats.ragged import WholeRows, has_loose_cell
from topicgraph.io.formats.subheaders import count_subheaders, header_above, subheader_names
from topicgraph.io.table import EmptyFileError, Source, Table
from topicgraph.text.strings import counted
from topicgraph.wording import Message, Setting, hint

# A row's number, as an editor or a spreadsheet shows it, and its cells.
Row = tuple[int, list[str]]
# Gives the rows anew at each call: they are surveyed first, so that all is checked and counted.
Grid = Callable[[], Iterator[Row]]
# For a row's number, its cells that are merged with one above: the place, and that cell's row.
Merged = Mapping[int, Mapping[int, Row]]

SAMPLE_ROWS = 200


@dataclass
class _Tally:
    """How many rows are odd in one way, and the first of them."""

    count: int = 0
    first: int = 0

    def add(self, number: int) -> None:
        self.count += 1
        self.first = self.first or number

    def __str__(self) -> str:
        return f"{counted(self.count, 'row')} ({'first: ' * (self.count > 1)}line {self.first:,})"


@dataclass
class _Survey:
    records: int = 0
    last: int = 0  # The last row with a cell; a bare line has none.
    trailing: int = 0
    final: Row = (0, [])  # The last row with any content.
    used: set[int] = field(default_factory=set)  # Columns that have a name or any content.
    blank: _Tally = field(default_factory=_Tally)
    short: _Tally = field(default_factory=_Tally)
    long: _Tally = field(default_factory=_Tally)
    repeated: _Tally = field(default_factory=_Tally)
    split: _Tally = field(default_factory=_Tally)  # Long rows that may be split in any column.
    shifted: _Tally = field(default_factory=_Tally)  # Short rows with a text out of its place.


def first_rows(rows: Iterator[Row]) -> list[Row]:
    """A sample that starts at the first row with anything in it."""
    return list(islice(dropwhile(lambda row: not count_filled(row[1]), rows), SAMPLE_ROWS))


def grid_table(
    grid: Grid, source: Source, separator: str = "", merged: Merged | None = None
) -> Table:
    """Find the header, and square the rows. ``separator`` rejoins a text that it has split."""
    notes: list[str] = []
    (header, *subheaders), start = _header(grid, source, notes)
    # Exports that were joined end to end have all of these rows again.
    repeats = [row for row in (header, *subheaders) if count_filled(row) > 1 or subheaders]

    def body() -> Iterator[Row]:
        below = dropwhile(lambda row: row[0] < start, grid())
        return (_unmerged(row, merged, start) for row in below) if merged else below

    header, aliases = subheader_names(header, subheaders)
    if separator:
        header = _without_overflow(header, body())
    whole = WholeRows([cells for _, cells in islice(body(), 5 * SAMPLE_ROWS)], len(header))
    survey = _survey(body(), header, repeats, whole)
    names = unique_names(header, notes)
    if separator and survey.shifted.count:
        raise TopicGraphError(
            f"{source.path} has {len(names)} columns, but too few cells in {survey.shifted}, "
            "where a text stands in another column.\n"
            "Add the missing separator, or put quotes around a text that has a line break."
        )
    if survey.long.count:
        _check_rejoining(source, names, aliases[len(names) - 1], survey, separator)
        notes.append(
            f"Took the extra cells of {survey.long} as part of '{names[-1]}', "
            f"split by an unquoted {separator!r}."
        )
    if survey.short.count:
        notes.append(f"Filled the missing cells of {survey.short} with blanks.")
    if survey.repeated.count:
        notes.append(f"Skipped the header where it comes again: {survey.repeated}.")
    used, width = sorted(survey.used), len(header)
    # With one column, a blank row is a blank answer. With more, it is padding.
    keeps_blanks = len(used) == 1
    if skipped := survey.trailing if keeps_blanks else survey.blank.count:
        notes.append(f"Skipped {counted(skipped, 'blank row')}.")
    if not keeps_blanks and is_total(survey.final[1]):
        notes.append(f"Skipped the row of totals on line {survey.final[0]:,}.")
        survey.last = survey.final[0] - 1

    def rows() -> Iterator[list[str]]:
        for number, cells in body():
            if number > survey.last:
                return
            if cells in repeats or not (keeps_blanks or "".join(cells).strip()):
                continue
            if len(cells) > width and count_filled(cells[width:]):
                cells = [*cells[: width - 1], separator.join(_trimmed(cells)[width - 1 :])]
            if not len(cells) == len(used) == width:
                cells = [cells[place] if place < len(cells) else "" for place in used]
            yield cells

    other_names = {names[place]: aliases[place] for place in used if aliases[place]}
    return Table([names[place] for place in used], rows(), notes, aliases=other_names)


def _header(grid: Grid, source: Source, notes: list[str]) -> tuple[list[list[str]], int]:
    """The header's rows, a blank one if there is none, and the number of the row after them."""
    chosen = source.header_row
    sample = first_rows(row for row in grid() if row[0] >= (chosen or 0))
    if chosen and (not sample or sample[0][0] != chosen):
        raise TopicGraphError(
            f"Line {chosen:,} of {source.path} is blank or missing. ",
            hint("Set {dataset.header_row} to the line with the column names, counted from 1."),
        )
    if not sample:
        raise EmptyFileError(
            f"{source.path} is empty. ", hint("Set {dataset.path} to a file with texts.")
        )
    rows = [cells for _, cells in sample]
    index = header_above(rows, find_header(rows, source.wanted)) if chosen is None else 0
    number, header = sample[index]
    if index:
        notes.append(
            Message(
                f"Took line {number} as the table's first, and skipped what is above it. ",
                hint("If that is wrong, set {dataset.header_row}."),
            )
        )
    below = [row for row in sample[index + 1 :] if count_filled(row[1])]
    filled = [cells for _, cells in below]
    count = count_subheaders(header, filled, certain_only=chosen is not None)
    if count and chosen != 0:
        fix = Message(" If it is a record, set ", Setting("dataset.header_row", number), ".")
        notes.append(
            f"Skipped {counted(count, 'more header row')} under line {number}."
            + ("" if count_subheaders(header, filled, certain_only=True) else fix)
        )
        return [header, *filled[:count]], below[count - 1][0] + 1
    if chosen is None and is_record(header, rows[index + 1 :], source.wanted):
        notes.append(
            Message(
                f"Line {number} looks like a record, so the file was read without a header. If "
                "it is the header, set ",
                Setting("dataset.header_row", number),
                ".",
            )
        )
    elif chosen != 0:
        return [header], number + 1
    return [[""] * max(map(len, rows[index:]))], number


def _unmerged(row: Row, merged: Merged, start: int) -> Row:
    """A record with the values of its merged cells. The header's own reach no record."""
    number, cells = row
    if number not in merged or not count_filled(cells):
        return row
    filled = list(cells)
    for place, (top, top_cells) in merged[number].items():
        if top >= start:
            filled[place] = top_cells[place]
    return number, filled


def _trimmed(cells: list[str]) -> list[str]:
    """Without the blank cells at the end."""
    return list(dropwhile(lambda cell: not cell.strip(), reversed(cells)))[::-1]


def _without_overflow(header: list[str], body: Iterator[Row]) -> list[str]:
    """The header without its last, unnamed columns, if only unquoted commas have filled them.

    A spreadsheet that saves such a file again pads the header to the longest row.
    """
    named = _trimmed(header)
    if not 0 < len(named) < len(header):
        return header
    overflowing = (cells for _, cells in body if count_filled(cells[len(named) :]))
    kinds = set(map(has_loose_cell, overflowing))
    return named if kinds == {True} else header


def _survey(
    body: Iterator[Row], header: list[str], repeats: list[list[str]], whole: WholeRows
) -> _Survey:
    survey, width = _Survey(), len(header)
    unnamed = {place for place, name in enumerate(header) if not name.strip()}
    survey.used = set(range(width)) - unnamed
    named_width = max(survey.used, default=0) + 1
    lone = 0  # A line of one cell is a footer, unless a whole row follows.
    for number, cells in body:
        survey.trailing += 1
        if cells:
            survey.last, survey.trailing = number, 0
        if not "".join(cells).strip():
            survey.blank.add(number)
            continue
        survey.records += 1
        survey.final = number, cells
        if len(cells) < named_width:
            survey.short.add(number)
            if whole.is_shifted(cells) and len(cells) > 1:
                survey.shifted.add(number)
            elif whole.is_shifted(cells) and not cells[0].startswith("#"):
                lone = lone or number
        elif len(cells) > width and (count_filled(cells[width:]) or whole.hides_split(cells)):
            survey.long.add(number)
            if not whole.splits_last_only(cells):
                survey.split.add(number)
        elif cells in repeats:
            survey.repeated.add(number)
        if lone and len(cells) >= named_width:
            survey.shifted.add(lone)
            lone = 0
        if unnamed:
            survey.used |= {i for i in unnamed if i < len(cells) and cells[i].strip()}
    return survey


def _check_rejoining(
    source: Source, names: list[str], aliases: list[str], survey: _Survey, separator: str
) -> None:
    """Extra cells can only be put back where the last column is the text."""
    text_names = source.wanted_for("text") or TEXT_NAMES
    # If every row is too long, it is more likely the header that lacks a name.
    is_header_short = survey.long.count == survey.records > 3 and not is_spaced(
        survey.final[1][-2:]
    )
    can_rejoin = separator and has_name([names[-1], *aliases], text_names) and not is_header_short
    if not can_rejoin or survey.split.count:
        rows = survey.split if can_rejoin else survey.long
        raise TopicGraphError(
            f"{source.path} has {len(names)} columns, but more cells than that in {rows}.\n",
            hint(
                "Put quotes around a cell that holds the separator, or set "
                "{dataset.separator} or {dataset.header_row}."
            ),
        )
