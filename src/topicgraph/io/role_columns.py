"""Which of the input's columns holds the groups, the times and the scores."""

from collections.abc import Sequence
from dataclasses import replace

from topicgraph.io.columns.names import fold, unique_names
from topicgraph.io.records import Records
from topicgraph.io.scores.scale import UNNAMED


def missing_columns(records: Records) -> dict[str, str]:
    """A column's name for the groups, the times and the scores, if no column holds them yet."""
    roles = [
        role
        for role in ("groups", "times", "scores")
        if getattr(records, role) is not None and _holder(records, role) is None
    ]
    names = unique_names([*records.columns, *(role.removesuffix("s") for role in roles)], [])
    return dict(zip(roles, names[len(records.columns) :], strict=True))


def with_columns(records: Records, names: dict[str, str]) -> Records:
    """The records with their :func:`missing_columns`, so that the table of documents has them."""
    added = {name: getattr(records, role) for role, name in names.items()}
    return replace(records, columns=records.columns | added) if added else records


def grouping_columns(records: Records) -> dict[str, str]:
    """The user's own names for the columns of the groups and the times, as a reader takes them."""
    holders = {role: _holder(records, f"{role}s") for role in ("group", "time")}
    return {f"{role}_column": name for role, name in holders.items() if name not in (None, role)}


def score_name(records: Records) -> str:
    return _holder(records, "scores") or UNNAMED


def _holder(records: Records, role: str) -> str | None:
    if (values := getattr(records, role)) is None:
        return None
    columns = sorted(records.columns.items(), key=lambda column: column[1] is not values)
    return next((name for name, cells in columns if _are_alike(cells, values)), None)


def _are_alike(cells: Sequence[str], values: Sequence[str]) -> bool:
    """But for their spelling."""
    pairs = zip(cells, values, strict=True)
    return cells is values or all(
        cell == value or fold(str(cell)) == fold(value) for cell, value in pairs
    )
