"""The codes that were typed into the sheets Review and Audit, checked whole before any counts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from topicgraph.edits.row_order import key_parts, shows
from topicgraph.edits.sheet_rows import SheetRow, read_sheets, tidy
from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import fold
from topicgraph.report.coding_sheets import AGREE, CODE_HEADINGS, MOST_CODES
from topicgraph.report.workbook import row_key
from topicgraph.text.strings import as_text, counted, one_line
from topicgraph.topics.code_names import NONE, CodeNames, Codes, UnknownCodeError
from topicgraph.topics.edits import Audit, Edit, Teach
from topicgraph.topics.taxonomy import Topics

_HEADINGS = [*CODE_HEADINGS, *(f"code_{number}" for number in range(MOST_CODES + 1, 31))]
_MISTAKES_SHOWN = 20
_SORT_WHOLE_ROWS = "Undo any sorting, and sort whole rows, with their hidden columns."


@dataclass
class TypedCodes:
    """By a row's position in the run, its document and its codes. ``total`` counts all rows."""

    review: dict[int, tuple[Any, Codes]] = field(default_factory=dict)
    audit: dict[int, tuple[Any, Codes]] = field(default_factory=dict)
    total: int = 0

    def values(self) -> list[Edit]:
        """They come before the workbook's other edits, since they name the topics as they were."""
        edits: list[Edit] = []
        if self.review:
            edits.append(Teach(*zip(*self.review.values(), strict=True)))
        if self.audit:
            texts, codes = zip(*self.audit.values(), strict=True)
            edits.append(Audit(list(self.audit), texts, codes, self.total))
        return edits

    def summary(self) -> str:
        counts = {"Learned from {} of Review.": self.review, "Took in {} of Audit.": self.audit}
        return " ".join(t.format(counted(len(rows), "row")) for t, rows in counts.items() if rows)


def typed_code_cells(path: Path) -> Iterator[tuple[str, str]]:
    """By its address, what each typed row says and of which document."""
    for title, rows in _coding_sheets(path).items():
        for row in filter(_was_typed, rows):
            yield row.address(_first_heading(row)), f"{title} {row['key']} {_cells(row)}"


def read_typed_codes(path: Path, topics: Topics, texts: Iterable[Any]) -> TypedCodes:
    """The codes for a model with these ``topics``, whose run had these ``texts``."""
    sheets = {title: list(filter(_was_typed, rows)) for title, rows in _coding_sheets(path).items()}
    typed = TypedCodes()
    if not (wanted := {key_parts(row["key"])[0] for rows in sheets.values() for row in rows}):
        return typed
    documents = {}
    for typed.total, text in enumerate(texts, 1):
        if (number := str(typed.total - 1)) in wanted:
            documents[number] = text
    listed = read_sheets(path, {"Topics": {"topic_id", "name", "original_name"}}).get("Topics", [])
    spellings = [
        {row["topic_id"]: row[heading] for row in listed if row["topic_id"] in topics.ids}
        for heading in ("original_name", "name")
    ]
    known = topics.code_names(*spellings)

    mistakes = []
    for title, rows in sheets.items():
        found = typed.review if title == "Review" else typed.audit
        for row in rows:
            try:
                position = _position(row, documents)
                codes = _codes(row, known)
                if found.setdefault(position, (documents[str(position)], codes))[1] != codes:
                    raise _Mistake(row, "The row is there twice, with other codes. Keep one.")
            except _Mistake as mistake:
                mistakes.append(str(mistake))
    if mistakes:
        more = len(mistakes) - _MISTAKES_SHOWN
        lines = mistakes[:_MISTAKES_SHOWN] + [f"and {more:,} more."] * (more > 0)
        heading = f"{path} has {counted(len(mistakes), 'mistake')}, so nothing was changed:"
        raise TopicGraphError("\n  ".join([heading, *lines]))
    return typed


class _Mistake(Exception):
    def __init__(self, row: SheetRow, message: str, heading: str | None = None) -> None:
        super().__init__(f"{row.address(heading or _first_heading(row))}: {one_line(message, 400)}")


def _coding_sheets(path: Path) -> dict[str, list[SheetRow]]:
    headings = {"text", "key", "original_codes", *_HEADINGS}
    return read_sheets(path, dict.fromkeys(("Review", "Audit"), headings), CODE_HEADINGS[0])


def _cells(row: SheetRow) -> str:
    return "|".join(row[heading] for heading in _HEADINGS if row[heading])


def _was_typed(row: SheetRow) -> bool:
    return _cells(row) != tidy(row["original_codes"])


def _first_heading(row: SheetRow) -> str:
    return next((heading for heading in _HEADINGS if row[heading]), _HEADINGS[0])


def _position(row: SheetRow, documents: Mapping[str, Any]) -> int:
    if not row["key"]:
        raise _Mistake(
            row,
            "The row was added, or has lost its cell in the hidden column 'key', which says what "
            "document it is. Undo that, or clear its codes.",
        )
    number, topics, checksum = key_parts(row["key"])
    if number not in documents or (
        checksum and row["key"] != row_key(int(number), topics, documents[number])
    ):
        raise _Mistake(row, "The row is not one of this run's. Use the workbook that it wrote.")
    if "text" in row and not shows(row["text"], as_text(documents[number])):
        cause = f"The text in {row.address('text')} is not the one that was written in this row."
        raise _Mistake(row, f"{cause} {_SORT_WHOLE_ROWS}")
    return int(number)


def _codes(row: SheetRow, known: CodeNames) -> Codes:
    codes = []
    for heading in _HEADINGS:
        if fold(row[heading]) == AGREE and row.sheet.casefold() == "review":
            codes += key_parts(row["key"])[1].split() or [NONE]
        elif row[heading]:
            try:
                codes += known.read(row[heading]) or [NONE]
            except UnknownCodeError as error:
                raise _Mistake(row, str(error), heading) from None
    if NONE in codes and len(set(codes)) > 1:
        raise _Mistake(row, f"{NONE} cannot go with a code. Keep one or the other.")
    return [topic for topic in dict.fromkeys(codes) if topic != NONE] if codes else None
