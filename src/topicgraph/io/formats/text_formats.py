"""Which format a file of text has. It is one document a line only if it is nothing else."""

import csv
import re
from collections import Counter

from topicgraph.io.columns.headers import has_name, is_spaced
from topicgraph.io.columns.names import HEADER_NAMES
from topicgraph.io.formats import chats
from topicgraph.io.formats.delimited import looks_like_table
from topicgraph.io.formats.format_signs import signed_format, suffix_of
from topicgraph.io.formats.json_files import COMMENT, VARIABLE
from topicgraph.io.table import Source
from topicgraph.io.text_files import TextFile

_SUFFIXES = {".csv": "csv", ".tsv": "csv", ".tab": "csv", ".json": "json", ".txt": "txt"}
_SUFFIXES |= {".jsonl": "jsonl", ".ndjson": "jsonl", ".text": "txt"}
_SUFFIXES |= dict.fromkeys((".xlsx", ".xls", ".xlsm", ".xlsb", ".ods"), "csv")
_STRING = r'"(\\.|[^"\\])*"'
_JSON_START = re.compile(rf"\s*(\[\s*){{0,2}}\{{\s*{_STRING}\s*:|\s*\[\s*{_STRING}\s*,\s*\"")
_JSON_OPENS = re.compile(r"\s*[\[{]")
_JSON_LINE = re.compile(r'\s*([\[\]{}"]|(-?[\d.e-]+|true|false|null),?\s*$)')
_SAMPLE_CHARACTERS, _SAMPLE_ROWS = 2**16, 200
# So many of a file's lines must agree before its name, or the lack of one, is overruled.
_AGREEMENT = 0.8


def text_format(file: TextFile, source: Source) -> str:
    """One of ``formats.FORMATS``. Raises for a format that cannot be read."""
    named = _SUFFIXES.get(suffix_of(file.path))
    start = file.read(_SAMPLE_CHARACTERS)
    is_laid_out = bool(source.separator or source.header_row is not None)
    has_header = looks_like_table(file)
    has_columns = _is_table(start)
    if not is_laid_out:
        is_table = has_header or has_columns or named not in (None, "txt")
        if signed := signed_format(file.path, start, is_table):
            return signed
        if named in (None, "txt") and not has_header and chats.find_layout(file):
            return "chat"
    if named in ("json", "jsonl") and start.lstrip()[:1] in '[{"' and not has_header:
        return named
    if _is_json(start) and (named != "csv" or "{" in start[:100]):
        return "jsonl" if named == "jsonl" else "json"
    if named == "csv" or is_laid_out or has_columns:
        return "csv"
    if named in (None, "txt") and not source.columns:
        chats.refuse_unknown_layout(file)
        return "txt"
    return "csv" if source.columns or has_header else named or "txt"


def _is_json(start: str) -> bool:
    """Whether it is JSON, maybe under a title or as a script's variable."""
    lines = list(filter(str.strip, start.split("\n")))
    above = next((place for place, line in enumerate(lines[:5]) if _JSON_OPENS.match(line)), 0)
    body = VARIABLE.sub("", "\n".join(lines[above:]))
    fitting = sum(bool(_JSON_LINE.match(line)) for line in body.split("\n"))
    are_comments = all(map(COMMENT.fullmatch, lines[:above]))
    judged = len(lines) - above * are_comments
    return bool(_JSON_START.match(body)) and fitting >= _AGREEMENT * judged


def _is_table(start: str) -> bool:
    """Whether the lines keep to columns, as prose with commas in it does not."""
    return any(_keeps_to_columns(start, separator) for separator in "\t;,|")


def _keeps_to_columns(start: str, separator: str) -> bool:
    if separator not in start:
        return False
    try:
        parsed = list(csv.reader(start.splitlines(keepends=True), delimiter=separator))
    except csv.Error:
        return False
    rows = [row for row in parsed if "".join(row).strip()][:_SAMPLE_ROWS]
    if len(rows) < 2:
        return False
    filled = Counter(sum(bool(cell.strip()) for cell in row) for row in rows)
    if filled[1] > len(rows) / 2:  # Tabs that only indent or pad.
        return False
    for place, header in enumerate(rows[:5]):  # A title may stand above it.
        if len(header) > 1 and all(len(cell.split()) <= 6 for cell in header):
            widths = [len(row) for row in rows[place + 1 :]]
            if widths and _fits(header, widths, separator):
                return True
    width, count = Counter(map(len, rows)).most_common(1)[0]
    return separator == "\t" and width > 1 and count >= max(_AGREEMENT * len(rows), 3)


def _fits(header: list[str], widths: list[int], separator: str) -> bool:
    """Whether rows of these widths are what stands under ``header``, if that is one."""
    names = sum(has_name([cell], HEADER_NAMES) for cell in header)
    if is_spaced(header) and separator != "|" and names < 2:
        return False
    if names:  # The last column may be a text with separators of its own.
        return sum(width >= len(header) for width in widths) >= _AGREEMENT * len(widths)
    is_wide = len(header) > 2 or separator != ","
    is_tight = not any(cell.startswith(" ") for cell in header)
    return is_wide and is_tight and widths.count(len(header)) >= max(0.95 * len(widths), 3)
