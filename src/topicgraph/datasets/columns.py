"""Which column of a table is the text, the id, the label, the group and the time."""

import difflib
import re
from collections.abc import Sequence

from topicgraph.datasets.headers import count_filled
from topicgraph.datasets.names import TEXT_NAMES, fold, listing
from topicgraph.datasets.table import Source, Table
from topicgraph.errors import TopicGraphError

_LETTER = re.compile(r"[^\W\d_]")
# Thai, Lao, Myanmar, Khmer, kana and Han: scripts that put no spaces between words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]")


def assign_roles(table: Table, source: Source, sample: Sequence[Sequence[str]]) -> dict[str, str]:
    """The column for each role that has one. What was chosen unasked goes in ``table.notes``."""
    roles = {role: _match(role, name, table, source) for role, name in source.columns.items()}
    notes = []
    ids = [name for name in table.names if fold(name) == "id" and name != roles.get("text")]
    if "id" not in roles and len(ids) == 1 and len(table.names) > 1:
        roles["id"] = ids[0]
        notes.append(f"Took the ids from the column '{ids[0]}'.")
    if "text" not in roles:
        columns = dict(zip(table.names, zip(*sample, strict=True), strict=True))
        free = {name: cells for name, cells in columns.items() if name not in roles.values()}
        likely = _text_columns(free)
        if len(likely) != 1:
            raise TopicGraphError(
                f"Cannot tell which column of {source.path} holds the text.\n"
                f"Set dataset.text_column to one of {listing(table.names)}."
            )
        roles["text"] = likely[0]
        notes.insert(0, f"Took the texts from the column {listing(likely)}.")
    if table.is_named:
        table.notes += notes
    return roles


def _match(role: str, wanted: str, table: Table, source: Source) -> str:
    """The column with this name: exactly, or else whatever its case and padding."""
    if wanted in table.names:
        return wanted
    matches = [name for name in table.names if fold(name) == fold(wanted)]
    if len(matches) == 1:
        return matches[0]
    folded = {fold(name): name for name in table.names}
    close = [folded[name] for name in difflib.get_close_matches(fold(wanted), folded, n=1)]
    hint = f" Did you mean {listing(close)}?" if close and not matches else ""
    raise TopicGraphError(
        f"{source.path} has {'several columns' if matches else 'no column'} '{wanted}'.{hint}\n"
        f"Set dataset.{role}_column to one of {listing(matches or table.names)}."
    )


def _text_columns(columns: dict[str, tuple[str, ...]]) -> list[str]:
    """The columns that could be the text, by their names and by their first cells."""
    called_text = [name for name in columns if re.fullmatch(r"text(_\d+)?", fold(name))]
    if len(columns) == 1 or called_text:
        return called_text or list(columns)
    words = {name: _mean_words(cells) for name, cells in columns.items()}
    # A column of nested JSON is named by its last key.
    named = [name for name in columns if fold(name).rpartition(".")[2] in TEXT_NAMES]
    prose = [name for name in columns if words[name] >= 3]
    # A category can be several words long, but it has few different values.
    variety = {name: len(set(columns[name])) for name in prose + named}
    likely = [name for name in variety if variety[name] * 4 > max(variety.values())]
    likely += [name for name in named if words[name] > 1.5]
    return (
        _without_remarks({name: columns[name] for name in likely})
        or [name for name in columns if words[name] > 1.5]
        or [name for name in columns if words[name] > 0]
    )


def _without_remarks(columns: dict[str, tuple[str, ...]]) -> list[str]:
    """Leave out a column that is mostly blank and holds little beside another."""
    sizes = {name: len("".join(cells)) for name, cells in columns.items()}
    return [
        name
        for name, cells in columns.items()
        if count_filled(cells) * 2 > len(cells) or sizes[name] * 3 >= max(sizes.values())
    ]


def _mean_words(cells: Sequence[str]) -> float:
    starts = [cell[:200] for cell in cells if cell.strip()]
    spaced = sum(bool(_LETTER.search(word)) for cell in starts for word in cell.split())
    unspaced = sum(len(_UNSPACED.findall(cell)) for cell in starts) / 2
    return max(spaced, unspaced) / max(len(starts), 1)
