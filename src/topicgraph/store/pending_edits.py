"""Whether a run's workbook holds edits that a model has not taken in. This needs no model."""

import hashlib
import shlex
from collections.abc import Iterator
from pathlib import Path

from topicgraph.edits.row_order import key_parts
from topicgraph.edits.sheet_rows import SheetRow
from topicgraph.edits.workbook_codes import typed_code_cells
from topicgraph.edits.workbook_edits import NO, read_editable_sheets
from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import fold
from topicgraph.store.manifest import Files, is_unchanged, own_files
from topicgraph.store.older_runs import is_as_written
from topicgraph.store.run_files import WORKBOOK
from topicgraph.wording import Message, Route


def refuse_pending_edits(run: Path, applied: str) -> None:
    """``applied`` is the fingerprint of the edits that the model at hand has."""
    if not was_saved_again(run, own_files(run)):
        return
    path = run / WORKBOOK
    command = shlex.join(["topicgraph", "edit", str(run), "--out", f"{run}-edited"])
    way_on = Message(
        Route("Call apply_workbook first", f"Run {command}, and go on with that folder"),
        f". If that is done, or the edits are not wanted, rename {WORKBOOK} to use this run.",
    )
    try:
        typed = typed_cells(path)
    except TopicGraphError as error:
        raise TopicGraphError(f"{path} may have edits. ", error.message, "\n", way_on) from None
    if typed and fingerprint(typed) != applied:
        first = next(iter(typed))
        raise TopicGraphError(
            f"{path} has edits that this model lacks, such as in {first}.\n", way_on
        )


def was_saved_again(run: Path, files: Files) -> bool:
    """Whether the run has a workbook, and another program has written it since."""
    if WORKBOOK not in files:
        return False
    if files[WORKBOOK]:
        return not is_unchanged(run, WORKBOOK, files)
    return not is_as_written(run / WORKBOOK)


def typed_cells(path: Path) -> dict[str, str]:
    """By its address, what each typed cell says and of which topic or document."""
    sheets = read_editable_sheets(path)
    return dict([*_in_topics(sheets["Topics"]), *_in_documents(sheets), *typed_code_cells(path)])


def fingerprint(typed: dict[str, str]) -> str:
    """It stays the same when the workbook is sorted, or saved again."""
    return hashlib.sha256(repr(sorted(typed.values())).encode()).hexdigest()


def _in_topics(rows: list[SheetRow]) -> Iterator[tuple[str, str]]:
    for row in rows:
        written = {
            "name": row["original_name"],
            "parent": row["original_parent"],
            "merge_into": "",
            "drop": row["drop"] if fold(row["drop"]) in NO else "",
        }
        for heading, cell in written.items():
            if heading in row and row[heading] != cell:
                yield row.address(heading), f"{row['topic_id']} {heading} {row[heading]}"


def _in_documents(sheets: dict[str, list[SheetRow]]) -> Iterator[tuple[str, str]]:
    names = {row["topic_id"]: row["original_name"] for row in sheets["Topics"]}
    for row in [*sheets.get("Documents", []), *sheets.get("Mentions", [])]:
        topic = key_parts(row["key"])[1]
        # A topic whose row was deleted leaves no name to compare with.
        name = names.get(topic, row["topic_name"]) if topic else ""
        for heading, cell in {"topic_id": topic, "topic_name": name}.items():
            if row[heading] and fold(row[heading]) != fold(cell):
                yield row.address(heading), f"{row['key']} {heading} {row[heading]}"
