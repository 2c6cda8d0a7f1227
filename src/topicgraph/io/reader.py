"""``dataset=file``: a user's own file or folder, whole or in chunks."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from topicgraph.errors import TopicGraphError
from topicgraph.io.arrow_cells import any_starts_with
from topicgraph.io.columns.groupings import GroupCount
from topicgraph.io.columns.roles import Roles, assign_roles
from topicgraph.io.columns.spellings import usual_spellings
from topicgraph.io.formats.choice import read_table
from topicgraph.io.formats.messages import without_keys
from topicgraph.io.records import Records
from topicgraph.io.table import EmptyFileError, Source, Table
from topicgraph.wording import Message, Setting, hint

# The command line turns a name such as 2024 into a number.
Name = str | int | float | None

_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
# The text column is chosen from this many rows, whatever the size of a chunk.
_SAMPLE_ROWS = 1_000
_CLASS_ROLES = ("label", "group")


def read_file(
    path: os.PathLike | Name,
    text_column: Name | Sequence[Name] = None,
    id_column: Name = None,
    label_column: Name = None,
    group_column: Name = None,
    time_column: Name = None,
    encoding: Name = None,
    separator: str | None = None,
    sheet: Name = None,
    header_row: int | None = None,
    format: str | None = None,
    score_column: Name = None,
) -> Records:
    """Read a table, a chat, a text file with one document a line, or a folder of such files.

    Every cell becomes a string. What is left unset is worked out, and told in ``notes``.

    Args:
        path: CSV, TSV, Excel, Parquet, JSON, JSON Lines or text, gzipped or not, or a folder.
        text_column: Like the other columns, matched whatever its case or padding. The cells of
            a list of columns are joined, one a line.
        id_column: By default the column called ``id``, or else the records' positions.
        label_column: Known classes, for scoring.
        group_column: Groups whose topics are to be compared.
        time_column: Dates or times.
        encoding: A Python codec's name, such as ``cp1251``.
        separator: One character, or ``tab``, ``comma``, ``semicolon`` or ``pipe``.
        sheet: A sheet's name or number (from 1), or the key of a list in a JSON file.
        header_row: The line that has the column names (from 1), or 0 if there is none.
        format: ``csv``, ``tsv``, ``txt``, ``json``, ``jsonl``, ``xlsx``, ``parquet``, ``chat``,
            ``transcript``, ``mail`` or ``ris``.
        score_column: Ratings, to tell what each topic does to them.
    """
    columns = (text_column, id_column, label_column, group_column, time_column, score_column)
    table, roles = _open(path, columns, encoding, separator, sheet, header_row, format)
    by_name: dict[str, list[str]] = {name: [] for name in table.names}
    for chunk in _chunks(table, roles, _SAMPLE_ROWS):
        for name, cells in chunk.items():
            by_name[name] += cells
    spellings = {
        role: usual_spellings(by_name[roles[role][0]], role, table.notes)
        for role in _CLASS_ROLES
        if role in roles
    }
    return _records(by_name, roles, spellings, table.notes, _existing(path).absolute())


def read_chunks(
    path: os.PathLike | Name,
    text_column: Name | Sequence[Name] = None,
    id_column: Name = None,
    label_column: Name = None,
    group_column: Name = None,
    time_column: Name = None,
    encoding: Name = None,
    separator: str | None = None,
    sheet: Name = None,
    header_row: int | None = None,
    format: str | None = None,
    chunk_size: int = 20_000,
    raw: bool = False,
    score_column: Name = None,
) -> Iterator[Records]:
    """``read_file`` in pieces with the same columns. The first has all of the notes.

    Where ``ids`` is ``None``, the positions run on from one chunk to the next. A workbook or a
    JSON file is held whole; the other formats are streamed. With ``raw``, which is all that
    ``write_results`` needs, groups and labels stay as typed, which saves reading the file once more
    for each, and a large file's columns need not be lists.
    """
    if chunk_size < 1:
        raise TopicGraphError(f"chunk_size must be at least 1, not {chunk_size}.")
    columns = (text_column, id_column, label_column, group_column, time_column, score_column)
    table, roles = _open(path, columns, encoding, separator, sheet, header_row, format)
    spellings = {}
    for role in filter(roles.__contains__, () if raw else _CLASS_ROLES):
        # The commonest spelling is that of the whole file, so the file is read once for it.
        again, _ = _open(path, columns, encoding, separator, sheet, header_row, format)
        cells = map(itemgetter(table.names.index(roles[role][0])), again.rows)
        spellings[role] = usual_spellings(cells, role, table.notes)
    source = _existing(path).absolute()
    chunks = _chunks(table, roles, chunk_size)
    if not raw:
        chunks = ({name: list(cells) for name, cells in chunk.items()} for chunk in chunks)
    return (
        _records(chunk, roles, spellings, [] if index else table.notes, source)
        for index, chunk in enumerate(chunks)
    )


def _open(
    path: os.PathLike | Name,
    columns: tuple[Name | Sequence[Name], ...],
    encoding: Name,
    separator: str | None,
    sheet: Name,
    header_row: int | None,
    format: str | None,
) -> tuple[Table, Roles]:
    """Check the settings, and open the table with a column for each role."""
    if header_row is not None and not str(header_row).isdecimal():
        raise TopicGraphError(
            hint("{dataset.header_row} must be a line's number, or 0 for no header, not '"),
            f"{header_row}'.",
        )
    named = zip(("text", "id", "label", "group", "time", "score"), columns, strict=True)
    source = Source(
        _existing(path),
        {role: names for role, name in named if (names := _names(role, name))},
        None if encoding is None else str(encoding),
        _separator(separator, format),
        None if sheet is None else str(sheet),
        None if header_row is None else int(header_row),
    )
    table = read_table(source, None if format is None else str(format))
    sample = list(islice(table.rows, _SAMPLE_ROWS))
    if not sample or not table.names:
        but = ", but for a header" if table.names and table.is_named else ""
        raise EmptyFileError(
            f"{source.path} is empty{but}. ",
            hint("Set {dataset.path} to a file with texts."),
        )
    table.rows = chain(sample, table.rows)
    return table, assign_roles(table, source, sample)


def _names(role: str, name: Name | Sequence[Name]) -> list[str]:
    if isinstance(name, str) or not isinstance(name, Sequence):
        return [] if name is None else [str(name)]
    if role != "text" and len(name) > 1:
        raise TopicGraphError(
            Setting(f"dataset.{role}_column"), f" must be one column, not {len(name)}."
        )
    return list(map(str, name))


def _existing(path: os.PathLike | Name) -> Path:
    if path is None or path == "":
        raise TopicGraphError(hint("No file or folder was named: set {dataset.path}."))
    file = Path(os.path.expanduser(path if isinstance(path, os.PathLike) else str(path)))
    if not os.path.exists(file):
        raise TopicGraphError(
            f"There is no file or folder {file.absolute()}. ", hint("Check {dataset.path}.")
        )
    if not (file.is_file() or file.is_dir()):
        raise TopicGraphError(f"{file} is a pipe or a device. Save its content to a file first.")
    return file


def _separator(separator: str | None, format: str | None) -> str | None:
    if separator is None:
        return "\t" if format == "tsv" else None
    character = _SEPARATOR_NAMES.get(str(separator).lower(), str(separator))
    if len(character) != 1 or character in '"\r\n':
        raise TopicGraphError(
            hint(
                "{dataset.separator} must be one character, or tab, comma, semicolon or pipe, not "
            ),
            f"{separator!r}.",
        )
    return character


def _chunks(table: Table, roles: Roles, size: int) -> Iterator[Mapping[str, Sequence[str]]]:
    """Each chunk's columns, by name. The group column is checked on the way."""
    groups = {
        name: GroupCount(Message(hint("{dataset.group_column} '"), f"{name}'"))
        for name in roles.get("group", ())
    }
    for columns in table.chunks(size):
        chunk = dict(zip(table.names, columns, strict=True))
        for name, count in groups.items():
            count.add(chunk[name])
        yield chunk
    for count in groups.values():
        count.check()


def _records(
    columns: Mapping[str, Sequence[str]],
    roles: Roles,
    spellings: dict[str, dict[str, str]],
    notes: list[str],
    source: Path,
) -> Records:
    cells = {role: columns[names[0]] for role, names in roles.items()}
    cells |= {role: [usual[cell] for cell in cells[role]] for role, usual in spellings.items()}
    taken = roles.get("id", [])
    if len(roles["text"]) == 1:
        taken = taken + roles["text"]
    else:
        rows = zip(*(columns[name] for name in roles["text"]), strict=True)
        cells["text"] = ["\n".join(filter(str.strip, row)) for row in rows]
    texts = cells["text"]
    if any_starts_with(texts, "[{"):
        texts = [without_keys(text) if text.startswith("[{") else text for text in texts]
    return Records(
        texts=texts,
        ids=cells.get("id"),
        labels=cells.get("label"),
        groups=cells.get("group"),
        times=cells.get("time"),
        columns={name: column for name, column in columns.items() if name not in taken},
        notes=notes,
        sources=frozenset([source]),
        scores=cells.get("score"),
    )
