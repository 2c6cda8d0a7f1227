"""``results.xlsx``: the tables for a spreadsheet, with cells to type edits into.

Hidden columns remember what was written. They move with their row when it is sorted, which is how
``workbook_edits`` tells a typed cell from an untouched one.
"""

import io
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from topicgraph.analysis.examples import example_rows
from topicgraph.analysis.lift import WORDS_SHOWN
from topicgraph.analysis.masked import masked_columns
from topicgraph.analysis.quotes import excerpt, mention_spans, quote, shown_id
from topicgraph.analysis.result import Result, probabilities
from topicgraph.io.columns.names import fold
from topicgraph.report.coding_sheets import (
    HINTS,
    LISTS,
    coding_layout,
    coding_sheets,
    with_lists_in_cells,
)
from topicgraph.report.csv_safe import storable
from topicgraph.report.document_files import mentions_name
from topicgraph.report.driver_tables import tone_columns
from topicgraph.report.mention_table import mention_columns
from topicgraph.report.tables import EXAMPLE_LENGTH, sources
from topicgraph.support.files import atomic_path
from topicgraph.support.matrices import both
from topicgraph.text.masking import masked_parts
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.strings import as_text

if TYPE_CHECKING:
    import pandas as pd

# Excel opens 1,048,576 rows, but so many take minutes to write and to open.
MAX_ROWS = 200_000
MAX_CELLS = 4_000_000
MAX_COLUMNS = 16_384
MAX_CELL_LENGTH = 32_767  # In UTF-16 units.
_SURELY_SHORT = MAX_CELL_LENGTH // 2
CUT = " […]"

HIDDEN = ("key", "original_name", "original_parent")
TO_TYPE_IN = {
    "Topics": {
        "name": "Type a new name. A blank cell restores the suggested one.",
        "parent": "Type the name of a parent, old or new.",
        "merge_into": "Type the id or the name of the topic that is to take this one's rows.",
        "drop": "Type x to drop the topic.",
    },
    "Documents": {
        "topic_id": "To correct a row, type the id of its topic.",
        "topic_name": "To correct a row, type the name of its topic.",
    },
    "Mentions": {
        "topic_id": "To correct a passage, type the id of its topic.",
        "topic_name": "To correct a passage, type the name of its topic.",
    },
}
SINCE = "Since last time"  # The workbook opens on this sheet, if it has one.
FULL_TABLES = {
    SINCE: "metrics.json",
    "History": "history.csv",
    "Topics": "topics.csv",
    "Drivers": "drivers.csv",
    "By group": "topics_by_group.csv",
    "By period": "topics_by_period.csv",
    "Changes": "metrics.json",
}
SHARES = ("share", "low", "high", "before", "after", "precision", "recall")

Sheet = dict[str, Sequence[Any]]


def write_workbook(
    result: Result,
    path: Path,
    tables: Mapping[str, "pd.DataFrame"],
    *,
    examples: bool = True,
    documents: str = "documents.csv",
    meanwhile: Callable[[], None] = lambda: None,
) -> list[str]:
    """Write the topics, documents and mentions, then ``tables``. Return what had to be left out.

    ``documents`` is where all the rows are. ``meanwhile`` runs while another core packs the file.
    """
    import pandas as pd

    sheets = {"Topics": _topics(result, examples), "Documents": _documents(result)}
    if result.mentions or result.tones is not None:
        sheets["Mentions"] = _mentions(result)
    sheets |= {title: table.to_dict("list") for title, table in tables.items()}
    sheets = dict(sorted(sheets.items(), key=lambda item: item[0] != SINCE))
    if result.to_code:
        sheets |= coding_sheets(result, result.to_code, partial(_key, result))
    notes: list[str] = []
    if len(result.records) < result.totals.count():
        notes.append(
            f"The sheet Documents has a random {len(result.records):,} of the "
            f"{result.totals.count():,} rows. The rest is in {documents}."
        )
        if "Mentions" in sheets:
            notes.append(
                f"The sheet Mentions has theirs. The rest is in {mentions_name(documents)}."
            )
    homes = FULL_TABLES | {"Documents": documents, "Mentions": mentions_name(documents)}
    sheets = {
        title: _within_limits(title, sheet, homes.get(title, documents), notes)
        for title, sheet in sheets.items()
    }
    if notes:
        sheets["Left out"] = {"note": notes}
    frames = [
        (pd.DataFrame(sheet, dtype=object), title, _layout(title, sheets))
        for title, sheet in sheets.items()
    ]
    content, _ = both(partial(_packed, frames), meanwhile)
    with atomic_path(path) as scratch:
        scratch.write_bytes(content.getbuffer())
    return notes


def _packed(frames: list[tuple["pd.DataFrame", str, Any]]) -> io.BytesIO:
    import xlsxturbo

    heading: Any = {"bold": True, "bg_color": "#DDE5F0"}
    content = io.BytesIO()  # So that a full disk is an OSError like any other.
    xlsxturbo.dfs_to_xlsx(
        frames,
        content,
        header_format=heading,
        freeze_panes=True,
        autofilter=True,
        compression_level=1,  # The usual 6 takes twice as long, and the next step packs it anew.
    )
    return with_lists_in_cells(content, [title for _, title, _ in frames])


def row_key(row: int, topic_id: str, text: str | Sequence[str] | None) -> str:
    """Which document a row shows, and in which topic.

    A masked row comes without its ``text``, since a checksum would confirm a guess at it.
    """
    if text is None:
        return f"{row}:{topic_id}:"
    return f"{row}:{topic_id}:{zlib.crc32(storable(as_text(text)).encode()):x}"


def _key(result: Result, row: int, topic_ids: str) -> str:
    text = None if result.mask else result.records.texts[row]
    return row_key(result.position(row), topic_ids, text)


def _topics(result: Result, examples: bool) -> Sheet:
    blank = [None] * result.num_topics
    # In any order of sorting or selecting, a hidden column between two others goes with them.
    sheet: Sheet = {
        "topic_id": result.topic_ids,
        "name": result.names,
        "parent": result.parents,
        "merge_into": blank,
        "drop": blank,
        "size": result.sizes.tolist(),
        "original_name": result.names,
        "original_parent": result.parents,
        "share": result.shares.tolist(),
        **{
            name: np.where(np.isnan(cells), np.array(None), cells).tolist()
            for name, cells in tone_columns(result).items()
        },
        "words": [", ".join(words[:WORDS_SHOWN]) for words in result.top_words],
    }
    if result.in_frame:
        sheet["source"] = sources(result.in_frame)
    if examples:
        sheet["example"] = [
            excerpt(result, rows[0], EXAMPLE_LENGTH, topic) if rows else ""
            for topic, rows in enumerate(example_rows(result, 1))
        ]
    return sheet | {key: [cell] * len(blank) for key, cell in result.counted_column.items()}


def _mentions(result: Result) -> Sheet:
    mentions = result.every_mention
    columns = mention_columns(mentions, result.records.texts, result.topic_ids, result.names)
    sheet: dict[str, Any] = {name: np.asarray(cells).tolist() for name, cells in columns.items()}
    rows = sheet.pop("row")
    if result.mask:  # A passage is cut from the masked text, as its cue may lie outside it.
        quotes = ((row, quote(result, row)) for row in dict.fromkeys(rows[:MAX_ROWS]))
        spans = ((text, mention_spans(result, row, text)) for row, text in quotes)
        sheet["passage"] = [part for text, own in spans for part in masked_parts(text, own)]
    if mentions.tones is None:
        del sheet["tone"]
    sheet["parent"] = [result.parents[topic] for topic in mentions.topics.tolist()]
    offsets = {name: sheet.pop(name) for name in ("start", "end")}
    first = {"id": [shown_id(result, row) for row in rows], "passage": sheet.pop("passage")}
    if mentions.spans is not None:
        texts = [None] * len(result.records) if result.mask else result.records.texts
        first["key"] = [
            f"{row_key(result.position(row), topic_id, texts[row])}:{start}:{end}"
            for row, topic_id, (start, end) in zip(
                rows[:MAX_ROWS], sheet["topic_id"], mentions.spans.tolist(), strict=False
            )
        ]
    return first | sheet | offsets


def _documents(result: Result) -> Sheet:
    records = result.records
    # Masking is slow, so it stops where the sheet does. The other columns say how long that was.
    rows = range(min(len(records), MAX_ROWS))

    def of_topic(values: Sequence[str]) -> list[str]:
        return np.array([*values, ""], object)[result.assignments].tolist()

    topic_ids = of_topic(result.topic_ids)
    sheet: Sheet = {
        "id": [shown_id(result, row) for row in rows],
        "text": [
            quote(result, row) if result.mask else as_text(records.texts[row]) for row in rows
        ],
        "key": [_key(result, row, topic_ids[row]) for row in rows],
        "topic_id": topic_ids,
        "topic_name": of_topic(result.names),
        "parent": of_topic(result.parents),
        "probability": probabilities(result.theta, result.assignments)
        .astype(float)
        .round(3)
        .tolist(),
        **({} if result.fits is None else {"fits": result.fits.tolist()}),
        "status": [STATUSES[code] for code in result.status.tolist()],
    }
    ours = {*sheet, *HIDDEN}
    columns = masked_columns(result, len(rows)) if result.mask else records.columns.items()
    for name, cells in columns:
        heading = _cell(name) or "input_"
        while heading_key(heading) in ours or heading in sheet:
            heading = _cell(f"input_{heading}")
        sheet[heading] = cells
    return sheet


def heading_key(heading: str) -> str:
    """``Merge into`` is ``merge_into``."""
    return fold(heading).replace(" ", "_")


def _within_limits(title: str, sheet: Sheet, home: str, notes: list[str]) -> Sheet:
    """As much of a sheet as Excel opens in comfort, with a note for whatever is left out."""
    headings, length = list(sheet)[:MAX_COLUMNS], max(map(len, sheet.values()))
    kept = min(length, MAX_ROWS, MAX_CELLS // len(headings))
    cells = {heading: list(sheet[heading][:kept]) for heading in headings}
    cut = 0
    for heading, values in cells.items():
        if _need_care(texts := _texts(values)):
            cut += sum(map(_too_long, texts))
            cells[heading] = list(map(_cell, values))
        elif "" in texts:
            cells[heading] = [None if value == "" else value for value in values]
    limits = {
        f"has the first {kept:,} of {length:,} rows": kept < length,
        f"has the first {len(headings):,} of {len(sheet):,} columns": len(headings) < len(sheet),
        f"has {cut:,} of its cells cut at Excel's {MAX_CELL_LENGTH:,} characters": cut > 0,
    }
    notes += [
        f"The sheet {title} {limit}. The rest is in {home}."
        for limit, reached in limits.items()
        if reached
    ]
    return dict(cells)


def _texts(cells: Iterable[Any]) -> list[str]:
    return [cell for cell in cells if isinstance(cell, str)]


def _too_long(text: str) -> bool:
    return len(text) > _SURELY_SHORT and len(_utf16(text)) > 2 * MAX_CELL_LENGTH


def _utf16(text: str) -> bytes:
    return storable(text).encode("utf-16-le")


def _need_care(texts: list[str]) -> bool:
    """One look at a column's text shows that most need no ``_cell`` but for their blanks."""
    whole = "".join(texts)
    is_long = max(map(len, texts), default=0) > _SURELY_SHORT
    return is_long or "<r>" in whole or storable(whole) != whole


def _cell(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    if value.startswith("<r>") and value.endswith("</r>"):
        value += " "  # The writer would take it for formatted text, and copy it as XML.
    if _too_long(value):
        return _utf16(value)[: 2 * (MAX_CELL_LENGTH - len(CUT))].decode("utf-16-le", "ignore") + CUT
    return storable(value) or None


def _layout(title: str, sheets: Mapping[str, Sheet]) -> Any:
    sheet = sheets[title]
    if title in HINTS:
        hint = {f"{letters(list(sheet).index('code'))}1": HINTS[title]}
        return coding_layout(title, sheet, len(sheets[LISTS]["choice"])) | {"comments": hint}
    hints = {} if set(HIDDEN).isdisjoint(sheet) else TO_TYPE_IN.get(title, {})
    # In a cell that is formatted as text, Excel leaves "3/4" and "+1 day" as they are typed.
    formats = {heading: {"num_format": "@", "bg_color": "#FFF9E5"} for heading in hints}
    if title not in ("Documents", "Drivers"):
        formats |= {heading: {"num_format": "0.0%"} for heading in SHARES if heading in sheet}
    return {
        "column_widths": {
            column: 0 if heading in HIDDEN else _width(heading, cells)
            for column, (heading, cells) in enumerate(sheet.items())
        },
        "column_formats": formats,
        "comments": {f"{letters(list(sheet).index(name))}1": hint for name, hint in hints.items()},
    }


def _width(heading: str, cells: Sequence[Any]) -> float:
    """Room for the heading with its filter's button, and for nine cells in ten."""
    lengths = [len(text) for text in _texts(cells[:500])]
    return min(max(len(heading) + 4, np.percentile(lengths or [0], 90) + 2), 90)


def letters(column: int) -> str:
    """A column's name in a spreadsheet: ``A`` for 0, ``AA`` for 26."""
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
