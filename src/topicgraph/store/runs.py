"""A finished run, as its folder gives it back."""

import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.records import Records
from topicgraph.store import older_runs
from topicgraph.store.journal import Journal
from topicgraph.store.manifest import is_unchanged, own_files, secret_of
from topicgraph.store.rows import RowFile
from topicgraph.store.run_files import ROWS, SECRET

_INSTEAD = (
    "run topicgraph predict on the texts as one file, and edit the run that it writes. If "
    "results.xlsx has edits, move it aside first, and type them into the new one."
)


@dataclass(frozen=True)
class StoredRun:
    """All that it takes to write the same run again, under an edited model.

    Attributes:
        chunks: Call it for the run's records.
        report, dataset: Its settings in those sections of the config.
        is_new: Whether its documents were new to the model.
        is_streamed: Whether its report rests on a sample, which an edit then draws again.
    """

    chunks: Callable[[], Iterator[Records]]
    report: dict[str, Any]
    dataset: dict[str, Any]
    is_new: bool
    is_streamed: bool = False


def open_run(folder: Path) -> StoredRun:
    """A run that wrote a workbook, or any run of one file by an earlier release."""
    if (journal := Journal.read(folder)) and not journal.is_written:
        command = shlex.join(["topicgraph", "open", str(journal.source), "--out", str(folder)])
        raise TopicGraphError(
            f"The editor has not yet written its last edits into {folder}. If it is no longer "
            f"running, go on with: {command}"
        )
    if not folder.is_dir():
        raise TopicGraphError(f"There is no folder {folder}. Name the folder of a run.")
    if not (folder / "metrics.json").is_file():
        raise TopicGraphError(f"{folder} has no metrics.json. Name the whole folder of a run.")
    older = older_runs.table_record(folder)
    if older or older_runs.table_name(folder):
        if older:
            _require_unchanged(folder, Path(older["file"]).name)
        return StoredRun(lambda: older_rows(folder), **older_runs.settings(folder))
    if not (folder / ROWS).is_file():
        raise TopicGraphError(
            f"{folder} has no {ROWS}, which a run of one file keeps beside its workbook. Put it "
            f"back, if it was moved; or {_INSTEAD}"
        )
    _require_unchanged(folder, ROWS)
    rows = RowFile(folder / ROWS, secret_of(folder))
    try:
        return StoredRun(rows.__iter__, **rows.about())
    except OSError:  # It is encrypted, and its key is gone or is another run's.
        raise _damaged(folder / SECRET) from None


def older_rows(folder: Path) -> Iterator[Records]:
    """The records of an earlier release's run, from which a history can start; else none."""
    name = older_runs.table_name(folder)
    if name is None:
        return
    changed = TopicGraphError(f"{folder / name} was removed or changed after the run.")
    files = own_files(folder)
    if name not in files or not is_unchanged(folder, name, files):
        raise changed
    try:
        yield from older_runs.chunks(folder)
    except (ValueError, StopIteration):  # The first release noted no digest.
        raise changed from None


def _require_unchanged(folder: Path, name: str) -> None:
    files = own_files(folder)
    if name not in files or not is_unchanged(folder, name, files):
        raise _damaged(folder / name)


def _damaged(path: Path) -> TopicGraphError:
    return TopicGraphError(
        f"{path} was removed or changed after the run. Restore the whole folder; or {_INSTEAD}"
    )
