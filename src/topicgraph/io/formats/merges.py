"""The merged cells of ``.ods`` and ``.xlsb`` files, which calamine does not report."""

import re
import zipfile
from typing import IO
from xml.parsers.expat import ParserCreate

# The row and the column, from 0, of the first cell and of the last.
Range = tuple[tuple[int, int], tuple[int, int]]

_XLSB_SHEET = re.compile(r"xl/worksheets/[^/]+\.bin")
_XLSB_MERGE = re.compile(rb"(?s)\xb1\x01\x04.{4}\xb0\x01\x10")  # BrtBeginMergeCells, BrtMergeCell


def hidden_ranges(stream: IO[bytes], sheet: str) -> list[Range] | None:
    """``None`` for an ``.xlsb`` file that has some, since it is not known where."""
    with zipfile.ZipFile(stream) as archive:
        if "content.xml" in archive.namelist():
            return _of_open_document(archive.read("content.xml"), sheet)
        sheets = filter(_XLSB_SHEET.fullmatch, archive.namelist())
        return None if any(_XLSB_MERGE.search(archive.read(name)) for name in sheets) else []


def _of_open_document(content: bytes, sheet: str) -> list[Range]:
    """Those that span rows. Only their first column is given."""
    if b"number-rows-spanned" not in content:
        return []
    ranges: list[Range] = []
    name = None
    row = next_row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal name, row, next_row, column

        def number(what: str) -> int:
            given = attributes.get(f"table:number-{what}", "")
            return int(given) if given.isdecimal() else 1

        if tag == "table:table":
            name = attributes.get("table:name")
            next_row = 0
        elif tag == "table:table-row":
            row = next_row
            next_row += number("rows-repeated")
            column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            if name == sheet and number("rows-spanned") > 1:
                ranges.append(((row, column), (row + number("rows-spanned") - 1, column)))
            column += number("columns-repeated")

    parser = ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(content, True)
    return ranges
