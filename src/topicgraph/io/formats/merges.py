"""The merged cells of ``.ods`` files, which calamine does not report."""

import zipfile
from typing import IO
from xml.parsers.expat import ParserCreate

# The row and the column, from 0, of the first cell and of the last.
Range = tuple[tuple[int, int], tuple[int, int]]

_CONTENT = "content.xml"


def is_open_document(stream: IO[bytes]) -> bool:
    if not zipfile.is_zipfile(stream):
        return False
    with zipfile.ZipFile(stream) as archive:
        return _CONTENT in archive.namelist()


def open_document_ranges(stream: IO[bytes], sheet: str) -> list[Range]:
    """Those that span rows. Only their first column is given."""
    with zipfile.ZipFile(stream) as archive:
        content = archive.read(_CONTENT)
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
