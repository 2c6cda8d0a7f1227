"""The sheets in which a person codes rows, and their drop-down lists."""

import io
import shutil
import zipfile
from collections.abc import Callable, Sequence
from typing import Any

from topicgraph.analysis.quotes import quote
from topicgraph.analysis.result import Result
from topicgraph.analysis.to_code import RowsToCode
from topicgraph.text.strings import as_text
from topicgraph.topics.code_names import NONE

AGREE = "(as suggested)"
MOST_CODES = 8
CODE_HEADINGS = ["code", *(f"code_{number}" for number in range(2, MOST_CODES + 1))]
LISTS = "Codes"
HINTS = {
    "Review": (
        "These are the rows that the model would learn most from. Choose each one's code, "
        f"{AGREE}, or {NONE}; further codes go in the next cells. Then run topicgraph edit."
    ),
    "Audit": (
        f"A random sample, to judge the model by. Choose each row's code or {NONE}, from the top "
        "down, and stop wherever you like. Do not skip or sort, or look the model's answers up."
    ),
}
_FIRST_CHOICE = {"Review": 2, "Audit": 3}  # Only a review can agree.
_FEW_CODES = 3
_COPIED = 2**23  # bytes at once. After each block, this thread must wait for its turn in Python.

Sheet = dict[str, Sequence[Any]]


def coding_sheets(
    result: Result, todo: RowsToCode, key_of: Callable[[int, str], str]
) -> dict[str, Sheet]:
    """``key_of`` gives a row's hidden key, with the ids of the topics that the sheet shows."""
    names = dict(zip(result.topic_ids, result.names, strict=True))
    # Two topics of one name, as masking may leave them, can only be told apart by their ids.
    names = {
        topic: topic if result.names.count(name) > 1 else name for topic, name in names.items()
    }

    def sheet(rows: list[int], suggested: list[list[str]] | None) -> Sheet:
        given = [
            [names[topic] for topic in todo.audited[row]] or [NONE] if row in todo.audited else []
            for row in rows
        ]
        count = max([MOST_CODES if result.mentions else _FEW_CODES, *map(len, given)])
        headings = [CODE_HEADINGS[0], *(f"code_{number + 1}" for number in range(1, count))]
        texts = result.records.texts
        columns: Sheet = {
            "number": list(range(1, len(rows) + 1)),
            "text": [quote(result, row) if result.mask else as_text(texts[row]) for row in rows],
            "key": list(map(key_of, rows, map(" ".join, suggested or [[]] * len(rows)))),
            "original_codes": list(map("|".join, given)),
        }
        if suggested:
            columns["suggested"] = ["; ".join(map(names.__getitem__, t)) or NONE for t in suggested]
        for place, heading in enumerate(headings):
            columns[heading] = [own[place] if place < len(own) else None for own in given]
        return columns

    sheets = {}
    if todo.review:
        members = result.members[todo.review].tolil().rows
        suggested = [
            [result.topic_ids[k] for k in sorted(own or [main], key=main.__ne__) if k >= 0]
            for own, main in zip(members, result.assignments[todo.review].tolist(), strict=True)
        ]
        sheets["Review"] = sheet(todo.review, suggested)
    if todo.audit:
        sheets["Audit"] = sheet(todo.audit, None)
    choices = [AGREE, NONE, *sorted(names.values(), key=str.casefold)]
    return sheets | {LISTS: {"choice": choices}} if sheets else {}


def coding_layout(title: str, sheet: Sheet, choices: int) -> dict[str, Any]:
    """What a coding sheet has beyond any other's layout. ``choices`` is the list's length."""
    cells = f"{LISTS}!$A${_FIRST_CHOICE[title]}:$A${choices + 1}"
    typed = [heading for heading in sheet if heading.startswith("code")]
    wrapped = {
        heading: {"wrap_text": True} for heading in ("text", "suggested") if heading in sheet
    }
    widths = {"text": 80, "suggested": 32, "number": 10} | dict.fromkeys(typed, 32)
    return {
        "column_widths": {k: widths.get(heading, 0) for k, heading in enumerate(sheet)},
        "column_formats": wrapped
        | {heading: {"num_format": "@", "bg_color": "#FFF9E5"} for heading in typed},
        "validations": {heading: {"type": "list", "values": [cells]} for heading in typed},
    }


def with_lists_in_cells(workbook: io.BytesIO, titles: Sequence[str]) -> io.BytesIO:
    """Turn each drop-down's one value, which is the address of its list, into a reference.

    The writer takes only lists that are spelt out, and Excel holds those to 255 characters.
    """
    coding = {f"xl/worksheets/sheet{k}.xml" for k, title in enumerate(titles, 1) if title in HINTS}
    if not coding:
        return workbook
    content = io.BytesIO()
    packing: Any = {"compression": zipfile.ZIP_DEFLATED, "compresslevel": 1}
    with zipfile.ZipFile(workbook) as old, zipfile.ZipFile(content, "w", **packing) as new:
        for name in old.namelist():
            with old.open(name) as source, new.open(name, "w") as target:
                if name in coding:
                    xml = source.read().replace(b'<formula1>"', b"<formula1>")
                    target.write(xml.replace(b'"</formula1>', b"</formula1>"))
                else:
                    shutil.copyfileobj(source, target, _COPIED)
    return content
