"""Tables of one kind, such as a file for each day, read as one table."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.headers import has_name
from topicgraph.io.columns.names import TEXT_NAMES, fold, listing, unique_names
from topicgraph.io.columns.roles import columns_called
from topicgraph.io.columns.text_columns import likely_text_columns
from topicgraph.io.table import EmptyFileError, Source, Table
from topicgraph.text.strings import counted
from topicgraph.wording import Message, hint

_SAMPLE_ROWS = 100
_PLACES = ("file", "folder")


def stacked_table(paths: dict[str, Path], source: Source, read: Callable[[Source], Table]) -> Table:
    """The columns of all the files, then ``file``, and with subfolders ``folder``.

    One file is open at a time, so each is read twice: for its columns, and then for its rows.
    """
    columns = {
        role: names for role, names in source.columns.items() if fold(names[0]) not in _PLACES
    }

    def part(name: str) -> Table:
        return read(replace(source, path=paths[name], columns=columns))

    heads, empty = {}, []
    votes = Counter[str]()
    for name in paths:
        try:
            head = part(name)
            sample = list(islice(head.rows, _SAMPLE_ROWS))
        except EmptyFileError:
            sample = []
        if not sample or not head.names:
            empty.append(name)
            continue
        heads[name] = replace(head, rows=iter(()))
        cells = dict(zip(head.names, zip(*sample, strict=True), strict=True))
        votes.update(dict.fromkeys(map(fold, likely_text_columns(cells)), len(sample)))
    if not heads:
        raise TopicGraphError(
            f"The tables in {source.path} are empty. ",
            hint("Set {dataset.path} to a file with texts."),
        )

    # An export also has tables of other things, such as its users, which lack the text's column.
    texts = source.wanted_for("text") or ({"text"} & set(votes)) or dict(votes.most_common(1))
    alike = [name for name in heads if any(columns_called(text, heads[name]) for text in texts)]
    kept = {name: heads[name] for name in alike or heads}
    notes = [f"Read {counted(len(kept), 'file')} as one table.", *_gathered_notes(kept)]
    if others := [name for name in heads if name not in kept]:
        for name in others:
            _refuse_renamed(name, heads[name], kept, source)
        notes.append(
            f"Skipped {counted(len(others), 'file')} without the column {listing(sorted(texts))}: "
            f"{listing(others, 5)}."
        )
    if empty:
        notes.append(f"Skipped {counted(len(empty), 'empty file')}: {listing(empty, 5)}.")

    names: dict[tuple[str, int], str] = {}
    aliases: dict[str, list[str]] = {}
    for head in kept.values():
        for key, name in zip(_keys(head), head.names, strict=True):
            aliases.setdefault(names.setdefault(key, name), head.aliases.get(name, []))
    places = _PLACES[: 1 + any("/" in name for name in kept)]

    def rows() -> Iterator[list[str]]:
        for name in kept:
            table, place = part(name), [name, name.rpartition("/")[0]][: len(places)]
            keys = _keys(table)
            for row in table.rows:
                cells = dict(zip(keys, row, strict=True))
                yield [cells.get(key, "") for key in names] + place

    is_named = any(head.is_named for head in kept.values())
    return Table(unique_names([*names.values(), *places], notes), rows(), notes, is_named, aliases)


def _refuse_renamed(name: str, table: Table, kept: dict[str, Table], source: Source) -> None:
    """A table that differs from the rest in its text column's name alone is one of them."""
    for other, head in kept.items():
        ours = [column for column in table.names if not columns_called(column, head)]
        theirs = [column for column in head.names if not columns_called(column, table)]
        if len(ours) == len(theirs) == 1 and (len(head.names) > 2 or has_name(ours, TEXT_NAMES)):
            raise TopicGraphError(
                f"In {source.path}, {name} has the column '{ours[0]}' where {other} has "
                f"'{theirs[0]}'.\n",
                hint("To read both, name both in {dataset.text_column}; to leave "),
                f"{name} out, move it.",
            )


def _keys(table: Table) -> list[tuple[str, int]]:
    """``Text`` in one file is ``text`` in the next, but in one file they are two columns."""
    folded = [fold(name) for name in table.names]
    return [(name, folded[:place].count(name)) for place, name in enumerate(folded)]


def _gathered_notes(tables: dict[str, Table]) -> Iterator[str]:
    """Each kind of note once, with the other files that have it."""
    kinds: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for name, table in tables.items():
        for note in table.notes:
            kind = re.sub(r"[\d,]+|s\b|first: ", "", note.replace(Path(name).name, ""))
            kinds[kind].append((name, note))
    for (name, note), *others in kinds.values():
        likewise = f" Likewise {listing([other for other, _ in others], 3)}." if others else ""
        yield Message(f"{name}: ", note, f"{likewise}")
