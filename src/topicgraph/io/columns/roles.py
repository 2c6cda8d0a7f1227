"""Which columns of a table are the text, the id, the label, the group and the time."""

import difflib
from collections.abc import Sequence

from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.headers import has_name
from topicgraph.io.columns.names import TEXT_NAMES, fold, listing, shortened, split_list
from topicgraph.io.columns.text_columns import (
    Columns,
    is_closed,
    is_worded,
    likely_text_columns,
    mean_words,
)
from topicgraph.io.table import Source, Table
from topicgraph.wording import Message, Setting, hint

# The columns that each role has. Only the text can have more than one.
Roles = dict[str, list[str]]


def assign_roles(table: Table, source: Source, sample: Sequence[Sequence[str]]) -> Roles:
    """What is chosen unasked is told in ``table.notes``."""
    columns = dict(zip(table.names, zip(*sample, strict=True), strict=True))
    roles = {
        role: list(
            dict.fromkeys(
                name for typed in names for name in _match(role, typed, table, source, columns)
            )
        )
        for role, names in source.columns.items()
    }
    notes = []
    ids = [name for name in table.names if fold(name) == "id" and name not in roles.get("text", ())]
    if "id" not in roles and len(ids) == 1 and len(table.names) > 1:
        roles["id"] = ids
        notes.append(f"Took the ids from the column '{ids[0]}'.")
    if "text" not in roles:
        likely = [_text_column(columns, roles, table, source)]
        roles["text"] = likely
        notes.insert(0, f"Took the texts from the column {listing(likely, aliases=table.aliases)}.")
    if table.is_named:
        table.notes += notes
    return roles


def _text_column(columns: Columns, roles: Roles, table: Table, source: Source) -> str:
    """The one column that plainly holds the texts, among those without a role."""
    role_of = {name: role for role, names in roles.items() for name in names}
    free = {name: cells for name, cells in columns.items() if name not in role_of}
    likely = likely_text_columns(free)
    # Numbers are no text, though they may be all that is left.
    has_words = has_name(likely, TEXT_NAMES) or any(mean_words(free[name]) for name in likely)
    if len(likely) == 1 and (has_words or len(columns) == 1):
        return likely[0]
    fault = f"Cannot tell which column of {source.path} holds the text."
    if not has_words:
        likely = []
        closed = [name for name in free if is_closed(free[name])]
        if taken := [name for name in role_of if is_worded(columns[name])]:
            fault += Message(
                f" '{taken[0]}' is taken by ", Setting(f"dataset.{role_of[taken[0]]}_column"), "."
            )
        if closed:
            fault = (
                f"{source.path} has no column of free text{' left' * bool(taken)}, only closed "
                f"answers such as those of {listing(closed, 3)}. Topics need what people wrote."
            )
    choices = listing(_likeliest_first(columns, likely), aliases=table.aliases)
    raise TopicGraphError(
        fault,
        hint("\nSet {dataset.text_column} to one of "),
        f"{choices}. Several can be named, to join them.",
    )


def columns_called(wanted: str, table: Table) -> list[str]:
    """The columns with this name or alias, in any case or padding, or as a message shows it."""
    if wanted in table.names:
        return [wanted]
    own = {name: [name] for name in table.names}
    shown = {
        name: [
            form
            for spelling in [name, *table.aliases.get(name, ())]
            for text in (spelling, shortened(spelling))
            for form in (text, repr(text), repr(text)[1:-1])
        ]
        for name in table.names
    }
    for spellings in (own, table.aliases, shown):
        if found := [name for name in spellings if fold(wanted) in map(fold, spellings[name])]:
            return found
    return []


def _match(role: str, wanted: str, table: Table, source: Source, columns: Columns) -> list[str]:
    matches = columns_called(wanted, table)
    if len(matches) == 1:
        return matches
    parts = split_list(wanted)
    if role == "text" and not matches and parts and parts != [wanted]:
        is_list = wanted.startswith("[") and wanted.endswith("]")
        if is_list or all(columns_called(part, table) for part in parts):
            return [name for part in parts for name in _match(role, part, table, source, columns)]
    folded = {fold(s): name for name in table.names for s in [*table.aliases.get(name, ()), name]}
    close = [folded[name] for name in difflib.get_close_matches(fold(wanted), folded, n=1)]
    guess = f" Did you mean {listing(close, aliases=table.aliases)}?" if close else ""
    holders = [name for name in columns if fold(wanted) in map(fold, set(columns[name]))]
    if holders:
        guess += Message(
            f" It is a value of {listing(holders[:1])}; ",
            hint("if its line is the header, set {dataset.header_row}."),
        )
    names = table.names
    if role == "text":
        names = _likeliest_first(columns, likely_text_columns(columns))
    fault = f"several columns '{wanted}'." if matches else Message(f"no column '{wanted}'.", guess)
    raise TopicGraphError(
        f"{source.path} has ",
        fault,
        "\nSet ",
        Setting(f"dataset.{role}_column"),
        f" to one of {listing(matches or names, aliases=table.aliases)}.",
    )


def _likeliest_first(columns: Columns, likely: list[str]) -> list[str]:
    others = [name for name in columns if name not in likely]
    return likely + sorted(others, key=lambda name: not is_worded(columns[name]))
