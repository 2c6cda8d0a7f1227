"""Excel and OpenDocument workbooks, through calamine."""

import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import IO, Any
from xml.parsers.expat import ExpatError

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.headers import count_filled, find_header, has_name
from topicgraph.io.columns.names import TEXT_NAMES, fold, listing
from topicgraph.io.formats.grid import SAMPLE_ROWS, Merged, Row, first_rows, grid_table
from topicgraph.io.formats.merges import Range, is_open_document, open_document_ranges
from topicgraph.io.formats.subheaders import count_subheaders, header_above
from topicgraph.io.streams import BLOCK_BYTES, check_unpacked_size, open_seekable
from topicgraph.io.table import EmptyFileError, Source, Table, as_cell
from topicgraph.wording import Message, hint

# calamine holds the whole rectangle around a sheet's cells, at 32 bytes each, filled or not.
MAX_SHEET_CELLS = 50_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\b[^<>]*? r="([A-Z]{1,3})(\d+)"[^<>]*(?<!/)><(?!/)')


def workbook_table(source: Source) -> Table:
    from python_calamine import CalamineError

    try:
        with open_seekable(source.path) as stream:
            book, is_ods = open_workbook(stream, source), is_open_document(stream)
            sheet, notes = _choose_sheet(book, source, with_merges=not is_ods)
            ranges = (
                open_document_ranges(stream, sheet.name) if is_ods else sheet.merged_cell_ranges
            )
    except (CalamineError, zipfile.BadZipFile, zlib.error, ExpatError, RuntimeError) as error:
        raise TopicGraphError(
            f"Cannot read {source.path} as a workbook: {error}.\n"
            "If it is an archive, unpack it; otherwise save it again as .xlsx, with no password."
        ) from error
    rows = _rows(sheet)

    def grid() -> Iterator[Row]:
        return enumerate(rows, 1)

    table = grid_table(grid, source, merged=_merged(ranges, sheet, rows))
    table.notes[:0] = notes
    return table


def open_workbook(stream: IO[bytes], source: Source) -> Any:
    """calamine's book, unless the file is too large."""
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(stream):
        _check_size(stream, source)
    stream.seek(0)
    return CalamineWorkbook.from_filelike(stream)


def _rows(sheet: Any, count: int | None = None) -> list[list[str]]:
    """The rows from the sheet's first, so that their numbers are those that Excel shows."""
    above = sheet.start[0] if sheet.start else 0
    rows = [[as_cell(value) for value in row] for row in sheet.to_python(nrows=count)]
    return [[] for _ in range(above)] + rows


def _merged(ranges: list[Range], sheet: Any, rows: list[list[str]]) -> Merged:
    """A merged range holds its value in its first cell. Each row below gets it in that column."""
    merged: dict[int, dict[int, Row]] = defaultdict(dict)
    for (top, left), (bottom, _) in ranges:
        place = left - sheet.start[1] if sheet.start else -1
        if top < len(rows) and 0 <= place < len(rows[top]):
            for index in range(top + 1, min(bottom + 1, len(rows))):
                merged[index + 1][place] = (top + 1, rows[top])
    return merged


def _choose_sheet(book: Any, source: Source, with_merges: bool) -> tuple[Any, list[str]]:
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    load = partial(book.get_sheet_by_name, load_merged_cells=with_merges)
    every = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
    names = [about.name for about in every]
    if source.sheet is not None:
        matches = [name for name in names if fold(name) == fold(source.sheet)]
        if source.sheet.isdecimal() and 1 <= int(source.sheet) <= len(names):
            matches.append(names[int(source.sheet) - 1])
        if not matches:
            raise TopicGraphError(
                f"{source.path} has no sheet '{source.sheet}'. ",
                hint("Set {dataset.sheet} to one of "),
                f"{listing(names)}.",
            )
        return load(matches[0]), []

    visible = [about.name for about in every if about.visible == SheetVisibleEnum.Visible]
    filled = [sheet for sheet in map(load, visible) if sheet.height]
    if not filled:
        raise EmptyFileError(
            f"{source.path} is empty. ", hint("Set {dataset.path} to a file with texts.")
        )
    if len(filled) == 1:
        return filled[0], []
    if source.wanted:
        likely = [sheet for sheet in filled if _has_columns(sheet, source.wanted)]
    else:  # A cover page or a few notes beside the data is no real choice.
        most = max(sheet.height for sheet in filled)
        likely = [sheet for sheet in filled if _is_table(sheet) or sheet.height == most]
    if len(likely) != 1:
        raise TopicGraphError(
            f"{source.path} has several sheets. ",
            hint("Set {dataset.sheet} to one of "),
            f"{listing([sheet.name for sheet in likely or filled])}.",
        )
    others = [sheet.name for sheet in filled if sheet is not likely[0]]
    note = Message(
        f"Read the sheet '{likely[0].name}', not {listing(others)}. ",
        hint("{dataset.sheet} sets another."),
    )
    return likely[0], [note]


def _has_columns(sheet: Any, names: set[str]) -> bool:
    """Whether the header, or the wording of a survey's questions under it, has these names."""
    rows = [cells for _, cells in first_rows(enumerate(_rows(sheet, SAMPLE_ROWS)))]
    if not rows:
        return False
    header, *below = filter(count_filled, rows[header_above(rows, find_header(rows, names)) :])
    head = [header, *below[: count_subheaders(header, below)]]
    return names <= {fold(cell) for row in head for cell in row}


def _is_table(sheet: Any) -> bool:
    return sheet.height > 5 or any(has_name(row, TEXT_NAMES) for row in _rows(sheet)[:-1])


def _check_size(stream: IO[bytes], source: Source) -> None:
    with zipfile.ZipFile(stream) as archive:
        check_unpacked_size(source.path, sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                with archive.open(name) as sheet:
                    _check_extent(sheet, source)


def _check_extent(sheet: IO[bytes], source: Source) -> None:
    """Refuse a sheet whose farthest cell makes it too large. Its stated size can be wrong."""
    letters, height, block = "A", 0, b""
    while more := sheet.read(BLOCK_BYTES):
        block = block[-200:] + more
        if cells := _FILLED_CELL.findall(block):
            columns = {letters, *(column.decode() for column in {cell[0] for cell in cells})}
            letters = max(columns, key=lambda column: (len(column), column))
            height = max(height, *(int(cell[1]) for cell in cells))
    width = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(letters[::-1]))
    if width * height > MAX_SHEET_CELLS:
        raise TopicGraphError(
            f"A sheet of {source.path} reaches to column {letters} and row {height:,}, "
            f"past the limit of {MAX_SHEET_CELLS:,} cells.\n"
            "Delete the stray cells, or save the sheet as CSV."
        )
