"""A folder: of text files, one document a file, or of tables or conversations, read as one."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import listing
from topicgraph.io.formats import bibliographies, chats, mail, transcripts
from topicgraph.io.formats.format_signs import UnreadFormatError, refuse_packed, suffix_of
from topicgraph.io.formats.stacks import stacked_table
from topicgraph.io.formats.text_formats import text_format
from topicgraph.io.own_results import own_results, skipped_note
from topicgraph.io.streams import first_bytes, is_binary
from topicgraph.io.table import Source, Table, as_cell
from topicgraph.io.text_files import TextFile, text_file
from topicgraph.text.strings import counted
from topicgraph.wording import hint

Read = Callable[[Source, str | None], Table]

# These hold text, but not one document.
_NOT_DOCUMENTS = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".ini", ".svg", ".msf"}
_TABLES = {".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".xls", ".ods"}
_HIDDEN = (".", "~$", "__MACOSX", "Thumbs.db")
# The formats whose files hold records of their own, with what their columns answer to.
_COLUMNS = {
    kind: {*module.NAMES, *chain(*module.ALIASES.values()), "file"}
    for kind, module in (
        ("chat", chats),
        ("mail", mail),
        ("transcript", transcripts),
        ("ris", bibliographies),
    )
}
# So few text files beside a larger table are notes on it.
_MOST_NOTES = 5
_WEB_PAGE = re.compile(rb"(?i)<(!doctype html|html|body)\b")


@dataclass
class _Contents:
    """A folder's files by kind, each under its relative path.

    Attributes:
        formats: For each file that holds records of its own, its format.
        tables: Those that are tables by their names, or else are among the documents too.
    """

    documents: dict[str, TextFile] = field(default_factory=dict)
    formats: dict[str, str] = field(default_factory=dict)
    tables: list[str] = field(default_factory=list)
    refusals: list[UnreadFormatError] = field(default_factory=list)


def folder_table(source: Source, read: Read, kind: str | None) -> Table:
    """``read`` reads one file, in a format or ``None``. ``kind`` is the one that the user set."""
    found = list(_walk(source.path))
    ours = own_results(found, source.path)
    names = {path: as_cell(path.relative_to(source.path).as_posix()) for path in found}
    paths = {names[path]: path for path in found if path not in ours}
    if ours and all(path.name.startswith(_HIDDEN) for path in paths.values()):
        raise TopicGraphError(
            f"{source.path} holds only topicgraph's own results.\n",
            hint("Set {dataset.path} to your texts, or to one file here, such as documents.csv."),
        )
    table = _table(paths, _sort(paths, source, kind), source, read, kind)
    if ours:
        table.notes.append(skipped_note([names[path] for path in ours]))
    return table


def _sort(paths: dict[str, Path], source: Source, kind: str | None) -> _Contents:
    contents = _Contents()
    for name, path in paths.items():
        if path.name.startswith(_HIDDEN) or not path.is_file():
            continue
        if suffix_of(path) in _TABLES and kind not in _COLUMNS:
            contents.tables.append(name)
        elif suffix_of(path) not in _NOT_DOCUMENTS:
            try:
                _sort_by_content(name, Source(path, encoding=source.encoding), kind, contents)
            except UnreadFormatError as refusal:
                contents.refusals.append(refusal)
    return contents


def _sort_by_content(name: str, source: Source, kind: str | None, contents: _Contents) -> None:
    start = first_bytes(source.path)
    refuse_packed(source.path, start)
    if kind in (None, "mail") and mail.is_mail(source.path, start):
        contents.formats[name] = "mail"
        return
    if is_binary(start):
        return
    file = text_file(source.path, source.encoding)
    # The cleaning takes the tags out of a web page, which leaves one document.
    is_page = suffix_of(source.path) in (".html", ".htm") or _WEB_PAGE.search(start[:500])
    found = kind or ("txt" if is_page else text_format(file, source))
    if found in _COLUMNS:
        contents.formats[name] = found
        return
    contents.documents[name] = file
    if found != "txt" and kind is None:
        contents.tables.append(name)


def _table(
    paths: dict[str, Path], contents: _Contents, source: Source, read: Read, kind: str | None
) -> Table:
    # What little else there is, such as a README, is not what the user meant.
    if len(contents.refusals) > len({*contents.documents, *contents.formats, *contents.tables}):
        raise contents.refusals[0]
    if _means_tables(paths, contents, source):
        tables = {name: paths[name] for name in contents.tables}
        table = stacked_table(tables, source, lambda part: read(part, kind))
        if others := sorted(paths.keys() - tables):
            count = counted(len(others), "item")
            table.notes.append(f"Skipped {count}, hidden or not a table: {listing(others, 5)}.")
        return table
    texts = {*contents.documents, *contents.formats}
    skipped = [name for name in paths if name not in texts]
    if not texts:
        only = f", only {listing(skipped, 5)}" if skipped else ""
        raise TopicGraphError(
            f"{source.path} holds no text files{only}.\n",
            hint("Set {dataset.path} to a table, or to a folder of tables or of text files."),
        )
    if contents.formats:
        table = _records_table(paths, contents, source, read)
    else:
        table = _documents_table(contents.documents)
    if skipped:
        count = counted(len(skipped), "item")
        table.notes.insert(0, f"Skipped {count}, hidden or not plain text: {listing(skipped, 5)}.")
    return table


def _means_tables(paths: dict[str, Path], contents: _Contents, source: Source) -> bool:
    """Tables come with a note or two, and documents with an index or a file of metadata each."""

    def sizes(names: Iterable[str]) -> list[int]:
        return [paths[name].stat().st_size for name in names]

    if not contents.tables:
        return False
    columns = {"id", "text", "folder"}.union(*map(_COLUMNS.__getitem__, contents.formats.values()))
    if source.wanted - columns:
        return True
    if sum(sizes(contents.formats)) > sum(sizes(contents.tables)):  # A mailbox, with its settings.
        return False
    texts = {*contents.documents, *contents.formats} - set(contents.tables)
    count = sum(map(bool, sizes(texts)))
    are_notes = count <= _MOST_NOTES and sum(sizes(contents.tables)) > 2 * sum(sizes(texts))
    return are_notes or len(contents.tables) > count


def _documents_table(files: dict[str, TextFile]) -> Table:
    """The columns are ``id`` (the relative path), ``text``, and with subfolders ``folder``."""
    notes: list[str] = []
    if noted := [name for name, file in files.items() if file.notes]:
        notes += files[noted[0]].notes
        if len(noted) > 1:
            notes.append(f"The encoding is also guessed or broken in {listing(noted[1:], 5)}.")
    names = ["id", "text", "folder"] if any("/" in name for name in files) else ["id", "text"]
    rows = (
        (name, file.read().rstrip("\n"), name.rpartition("/")[0])[: len(names)]
        for name, file in files.items()
    )
    return Table(names, rows, notes, is_named=False)


def _records_table(
    paths: dict[str, Path], contents: _Contents, source: Source, read: Read
) -> Table:
    """The records of mail, chats and the like. A plain file among them is one more."""
    extras = set(_extras(contents))
    kept = {
        name: path
        for name, path in paths.items()
        if (name in contents.formats or name in contents.documents) and name not in extras
    }
    names = {path: name for name, path in kept.items()}

    def part(one: Source) -> Table:
        name = names[one.path]
        if name in contents.formats:
            return _with_ids(read(one, contents.formats[name]), name)
        return Table(["id", "text"], iter([(name, contents.documents[name].read().rstrip("\n"))]))

    table = stacked_table(kept, source, part)
    table.is_named = False
    if plain := [name for name in kept if name in contents.documents]:
        table.notes.append(f"Read as one document each: {listing(plain, 5)}.")
    if extras:
        count = counted(len(extras), "file")
        shown = listing(sorted(extras), 5)
        table.notes.append(f"Skipped {count}, a README or a transcript's copy: {shown}.")
    return table


def _extras(contents: _Contents) -> list[str]:
    """Whisper writes each transcript in several formats, and an export comes with a README."""
    recordings = [name for name, kind in contents.formats.items() if kind == "transcript"]
    # Of one recording's files the last stays, which is WebVTT.
    chosen = {os.path.splitext(name)[0]: name for name in recordings}
    copies = [
        name
        for name in [*recordings, *contents.documents]
        if chosen.get(os.path.splitext(name)[0], name) != name
    ]
    return copies + [name for name in contents.documents if Path(name).stem.lower() == "readme"]


def _with_ids(table: Table, name: str) -> Table:
    """A record's id is its file's path, and where that has several, its number there."""
    head = list(islice(table.rows, 2))
    rows = (
        [f"{name}#{number}" if len(head) > 1 else name, *row]
        for number, row in enumerate(chain(head, table.rows), 1)
    )
    return replace(table, names=["id", *table.names], rows=rows, blocks=None)


def _walk(folder: Path) -> Iterator[Path]:
    """Everything below ``folder`` in name order. Hidden and linked folders are not entered."""
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise TopicGraphError(f"Cannot read {folder}: {error.strerror}.") from error
    for path in map(folder.joinpath, names):
        if path.is_dir() and not path.is_symlink() and not path.name.startswith(_HIDDEN):
            yield from _walk(path)
        else:
            yield path
