"""A workbook's rows by their headings, with every cell's address."""

import zipfile
import zlib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import fold
from topicgraph.io.formats.workbooks import open_workbook
from topicgraph.io.table import Source, as_cell
from topicgraph.report.workbook import heading_key, letters


@dataclass(frozen=True)
class SheetRow:
    sheet: str
    number: int
    columns: Mapping[str, int]
    cells: list[Any]

    def __contains__(self, heading: str) -> bool:
        return heading in self.columns

    def __getitem__(self, heading: str) -> str:
        """The cell's text on one line; blank if the sheet has no such column."""
        return tidy(as_cell(self.cells[self.columns[heading]])) if heading in self else ""

    def address(self, heading: str) -> str:
        return f"{self.sheet}!{letters(self.columns[heading])}{self.number}"


def tidy(text: str) -> str:
    return " ".join(text.split())


def read_sheets(
    path: Path, headings: Mapping[str, Collection[str]], needed: str = "topic_id"
) -> dict[str, list[SheetRow]]:
    """The rows under the headings, for each of these sheets that the workbook has.

    The row of headings is the first that has the ``needed`` one.
    """
    from python_calamine import CalamineError

    try:
        with path.open("rb") as file:
            book = open_workbook(file, Source(path))
            present = {fold(name): name for name in book.sheet_names}
            load = partial(book.get_sheet_by_name, load_merged_cells=False)
            return {
                title: _rows(load(present[fold(title)]), wanted, needed)
                for title, wanted in headings.items()
                if fold(title) in present
            }
    except OSError as error:
        raise TopicGraphError(f"Cannot open {path}: {error.strerror}.") from None
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise TopicGraphError(
            f"Cannot read {path} as a workbook: {error}. Save it again as .xlsx, with no password."
        ) from None


def _rows(sheet: Any, wanted: Collection[str], needed: str) -> list[SheetRow]:
    grid = sheet.to_python(skip_empty_area=False)
    for number, cells in enumerate(grid, 1):
        headings = [heading_key(as_cell(cell)) for cell in cells]
        if needed not in headings:
            continue  # A title above the table.
        columns: dict[str, int] = {}
        for column, heading in enumerate(headings):
            if heading in wanted and columns.setdefault(heading, column) != column:
                raise TopicGraphError(
                    f"{sheet.name}!{letters(column)}{number}: a second column is headed {heading}. "
                    "Give the one that is not meant another heading."
                )
        below = enumerate(grid[number:], number + 1)
        return [SheetRow(sheet.name, place, columns, row) for place, row in below]
    raise TopicGraphError(
        f"{sheet.name}!A1: the sheet has no column headed {needed}. Put its headings back."
    )
