"""JSON and JSON Lines: where the records are, and their keys as columns."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.headers import has_name
from topicgraph.io.columns.names import TEXT_NAMES, fold, listing, unique_names
from topicgraph.io.formats.grid import grid_table
from topicgraph.io.formats.json_values import flatten, is_list_of
from topicgraph.io.formats.messages import find_conversations, holds_conversations, is_tree
from topicgraph.io.table import Source, Table, as_cell
from topicgraph.io.text_files import TextFile
from topicgraph.wording import Message, hint

MAX_KEYS = 2_000
_SAMPLE_RECORDS = 100
# Numbers stay as typed, and a raw tab or line break in a string is let through.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
COMMENT = re.compile(r"\s*(//.*|#.*|/?\*.*(?<![\]}]))?")
# A script's variable, as in Twitter's archive.
VARIABLE = re.compile(r"\A(?:var |const )?[\w.]+ = ")
_BETWEEN_VALUES = re.compile(r"(?:\s+|;|//.*|/\*[\s\S]*?\*/)*")
_WRAPPERS = {"data", "records", "rows", "items", "results", "documents", "hits", "value"}


def json_table(file: TextFile, source: Source, one_a_line: bool) -> Table:
    """Read either kind. ``one_a_line`` only decides for a file with a single line."""
    file, notes = _below_comments(file)
    try:
        if _is_json_lines(file, one_a_line):
            key, table = "", _records_table(lambda: _line_values(file), "", source)
        else:
            key, records = _find_records(_parse(file), source)
            table = _records_table(lambda: iter(records), key, source)
    except RecursionError:
        raise TopicGraphError(f"{file.path} is nested too deeply. Export flat records.") from None
    if key:
        notes.append(f"Read the records under '{key}'.")
    table.notes[:0] = notes
    return table


def _below_comments(file: TextFile) -> tuple[TextFile, list[str]]:
    """JSON has no comments, but people and editors put them on top of it."""
    top = list(_comment_lines(file.lines()))
    if not "".join(top).strip():
        return file, []
    below = range(len(top) + 1, file.only.stop if file.only else sys.maxsize)
    return replace(file, only=below), [f"Skipped the comment above line {below.start:,}."]


def _comment_lines(lines: Iterable[str]) -> Iterator[str]:
    """Those at the top that hold nothing else."""
    is_open = False
    for line in lines:
        if is_open or line.lstrip().startswith("/*"):
            _, end, rest = line.partition("*/")
            is_open = not end
            if rest.strip():
                return
        elif not COMMENT.fullmatch(line):
            return
        yield line


def _records_table(records: Callable[[], Iterator[Any]], key: str, source: Source) -> Table:
    """A row for each record, or for each of their messages."""
    found = find_conversations(list(islice(records(), _SAMPLE_RECORDS)), key, source)
    if found is None:
        return _table(records, source)
    table = _table(lambda: found.messages(records()), source)
    table.notes += found.notes()
    table.aliases = found.aliases(table.names)
    return table


def _is_json_lines(file: TextFile, one_a_line: bool) -> bool:
    lines = list(islice(filter(str.strip, file.lines()), 2))
    if len(lines) < 2:
        return one_a_line and not "".join(lines).lstrip().startswith("[")
    try:
        _DECODER.decode(lines[0])
    except json.JSONDecodeError:
        return one_a_line and all(line.startswith('{"') for line in lines)
    return True


def _line_values(file: TextFile) -> Iterator[Any]:
    for number, line in enumerate(file.lines(), 1):
        try:
            if line.strip():
                yield _DECODER.decode(line)
        except json.JSONDecodeError as error:
            raise _invalid(file, number, error) from None


def _parse(file: TextFile) -> Any:
    """The file's value, or a list where values follow one another, as jq writes them."""
    text = VARIABLE.sub("", file.read().strip("\x1a"))
    values = []
    end = 0
    try:
        while (start := _BETWEEN_VALUES.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = _DECODER.raw_decode(text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        raise _invalid(file, error.lineno, error) from None
    return values[0] if len(values) == 1 else values


def _invalid(file: TextFile, line: int, error: json.JSONDecodeError) -> TopicGraphError:
    return TopicGraphError(
        f"Line {line:,} of {file.path} is not valid JSON ({error.msg}: column {error.colno}).\n",
        hint("Repair it, or set {dataset.format} if the file is not JSON."),
    )


def _find_records(value: Any, source: Source) -> tuple[str, list[Any]]:
    """The records in a list, in one of pandas' layouts, or in a wrapper, with their key there."""
    if not isinstance(value, dict) or is_tree(value):
        return "", value if isinstance(value, list) else [value]
    names, inner = TEXT_NAMES | source.wanted, list(value.values())
    if isinstance(value.get("columns"), list) and is_list_of(value.get("data"), list):
        header = list(map(as_cell, value["columns"]))
        return "", [dict(zip(header, row, strict=False)) for row in value["data"]]
    lists = {
        key: item
        for key, item in flatten(value)
        if isinstance(item, list) and (item or key in _WRAPPERS)
    }
    if source.sheet is None:
        if is_list_of(inner, dict) and not (lists and _is_wrapper(value)):
            return "", _from_nested(value, names)
        if _is_columns(inner):
            return "", [dict(zip(value, row, strict=True)) for row in zip(*inner, strict=True)]
        if not lists and not has_name(list(value), names) and is_list_of(inner, str):
            return "", [{"id": key, "text": text} for key, text in value.items()]
        holds_objects = any(is_list_of(item, dict) for item in lists.values())
        if not lists or (not holds_objects and has_name(list(value.keys() - lists), names)):
            return "", [value]
        chats = [key for key in lists if holds_conversations(lists[key])]
        if len(chats) > 1 and _are_alike(chats):
            return "", [{"key": key, "messages": lists[key]} for key in chats]
    key = _choose_list(lists, source)
    return key, lists[key]


def _are_alike(keys: list[str]) -> bool:
    """Whether lists are keyed by id, or are Telegram's ``chats.list`` and ``left_chats.list``."""
    is_keyed = all(re.search(r"\d", key) for key in keys)
    return is_keyed or all(key.endswith(".list") for key in keys)


def _is_wrapper(value: dict[str, dict]) -> bool:
    """Whether objects within an object are parts of an envelope, and not records of one shape."""
    first, *others = value.values()
    is_alike = bool(others) and all(first.keys() & other.keys() for other in others)
    return not is_alike or not _WRAPPERS.isdisjoint(value)


def _is_columns(inner: list[Any]) -> bool:
    if not is_list_of(inner, list) or len({len(column) for column in inner}) > 1:
        return False
    return not any(is_list_of(column, dict) for column in inner)


def _from_nested(value: dict[str, dict], names: frozenset[str]) -> list[dict]:
    """Objects within an object: columns that are keyed by row, or records keyed by id."""
    rows = list(dict.fromkeys(row for column in value.values() for row in column))
    if has_name(list(value), names) or all(row.isdecimal() for row in rows):
        return [{name: column.get(row) for name, column in value.items()} for row in rows]
    return [{"key" if "id" in rows else "id": key, **record} for key, record in value.items()]


def _choose_list(lists: dict[str, list], source: Source) -> str:
    if source.sheet is not None:
        likely = [key for key in lists if fold(key) == fold(source.sheet)]
    else:
        objects = [key for key in lists if is_list_of(lists[key], dict)] or list(lists)
        likely = [key for key in objects if key.rpartition(".")[2] in _WRAPPERS]
        likely = likely or [key for key in objects if _has_messages(key, lists[key])] or objects
    if len(likely) != 1:
        raise TopicGraphError(
            f"Cannot tell which list in {source.path} holds the records. "
            + (
                Message(hint("Set {dataset.sheet} to one of "), f"{listing(list(lists))}.")
                if lists
                else "It has none."
            )
        )
    return likely[0]


def _has_messages(key: str, items: list[Any]) -> bool:
    return key == "messages" or holds_conversations(items)


def _fields(record: Any) -> Iterable[tuple[str, Any]]:
    if isinstance(record, dict):
        return flatten(record)
    return [] if record is None else [("text", record)]


def _table(records: Callable[[], Iterator[Any]], source: Source) -> Table:
    if isinstance(next(records(), None), list):
        return _table_of_lists(records, source)
    # Keys can differ between records, so all are seen before the first row is given.
    columns: dict[str, None] = {}
    for record in records():
        for key, value in _fields(record):
            columns[key] = None
            if isinstance(value, list):
                as_cell(value)  # Too deep a nesting fails here, and not halfway through the rows.
        if len(columns) > MAX_KEYS:
            raise TopicGraphError(
                f"The records of {source.path} have more than {MAX_KEYS:,} different keys. "
                "Export only the fields that you need."
            )

    def rows() -> Iterator[list[str]]:
        for record in records():
            fields = dict(_fields(record))
            yield [as_cell(fields.get(key)) for key in columns]

    notes: list[str] = []
    return Table(unique_names(map(as_cell, columns), notes), rows(), notes)


def _table_of_lists(records: Callable[[], Iterator[Any]], source: Source) -> Table:
    """Lists within a list are rows, under a header as in a sheet."""

    def grid() -> Iterator[tuple[int, list[str]]]:
        for number, row in enumerate(records(), 1):
            yield number, [as_cell(cell) for cell in (row if isinstance(row, list) else [row])]

    return grid_table(grid, source)
