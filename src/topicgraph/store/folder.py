"""The folder that results are written into, which changes all at once or not at all."""

import json
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from topicgraph.errors import TopicGraphError
from topicgraph.store import undo
from topicgraph.store.locks import locked
from topicgraph.store.manifest import describe_files, write_manifest
from topicgraph.store.ownership import check_plan
from topicgraph.store.pending_edits import was_saved_again
from topicgraph.store.plans import Plan
from topicgraph.store.run_files import MENTION_PARTS, PARTS, WORKBOOK, is_among
from topicgraph.support.files import atomic_path, remedy
from topicgraph.wording import hint

_SCRATCH = ".topicgraph-partial-"


def claim_folder(folder: Path, plan: Plan) -> Path:
    """Find out before the work, not after it, whether its results can go into ``folder``."""
    check_plan(folder, plan)
    return _writable(folder)


def _writable(folder: Path) -> Path:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise TopicGraphError(
            f"Cannot write in {folder}: {error.strerror}. ", hint("Choose another {output_dir}.")
        ) from None
    return folder


@contextmanager
def replacing(folder: Path, plan: Plan) -> Iterator[Path]:
    """Yield an empty folder, whose files move into ``folder`` if the block ends without an error.

    An earlier run's stale files go in the same step, and the user's own stay. Should
    this process be killed, a watcher puts back what had been moved; after a power cut, the next
    run does.
    """
    with locked(_writable(folder)):
        for left in folder.glob(f"{_SCRATCH}*"):
            undo.undo(left)
        check_plan(folder, plan)
        scratch = folder.absolute() / f"{_SCRATCH}{uuid.uuid4().hex[:12]}"
        new, watch = scratch / "new", [sys.executable, "-I", "-S", undo.__file__, str(scratch)]
        watcher = subprocess.Popen(watch, stdin=subprocess.PIPE, start_new_session=True)
        try:
            new.mkdir(parents=True)
            yield new
            _commit(new, scratch.parent, plan)
        except TopicGraphError as error:
            error.args = (error.message.replacing(str(new), str(folder)),)
            raise
        except OSError as error:
            if not (shown := _as_shown(error, new, folder)):
                raise
            raise TopicGraphError(
                f"Cannot write {shown}: {error.strerror or error}. ",
                hint("Choose another {output_dir}, or "),
                f"{remedy(error)}. No earlier result was changed.",
            ) from None
        finally:
            undo.undo(scratch)
            watcher.kill()
            watcher.communicate()


def _as_shown(error: OSError, new: Path, folder: Path) -> Path | None:
    """The user's name for the file that could not be written; ``None`` if it is none of ours."""
    path = Path(error.filename or new.parent).absolute()
    if isinstance(error, ConnectionError | TimeoutError):
        return None
    if path.is_relative_to(new):
        return folder / path.relative_to(new)
    if path.is_relative_to(new.parent):
        return folder
    return path if path.is_relative_to(folder.absolute()) else None


def _commit(new: Path, folder: Path, plan: Plan) -> None:
    """Only renames, which take a millisecond together, and are listed first for ``undo``."""
    scratch = new.parent
    written = [path.relative_to(new).as_posix() for path in new.rglob("*") if path.is_file()]
    files = describe_files(new, written, plan.is_masked)
    # The user may have saved something while the run worked.
    own = check_plan(folder, replace(plan, may_replace=True, files=set(written)))
    stale = [name for name in own if is_among(name, plan.stale) and name not in plan.kept]
    write_manifest(new, {name: own[name] for name in own.keys() - stale} | files)

    names = list(_entries(new, folder))
    for name in names:
        if (path := folder / name).exists() and path.is_dir() != (new / name).is_dir():
            kind = "folder" if path.is_dir() else "file"
            raise TopicGraphError(f"The {kind} {path} is in the way. Move it, and run again.")
    going = {folder / name for name in names} | {folder / name for name in stale}
    old = [path for path in going if path.exists()]
    places = {path: scratch / f"old-{number}" for number, path in enumerate(old)}
    if WORKBOOK in stale and was_saved_again(folder, own):  # It may hold notes of the user's.
        places[folder / WORKBOOK] = kept = _free_name(folder)
        plan.notes.append(f"The earlier workbook had been changed, so it is kept as {kept.name}.")
    moves = [*places.items(), *((new / name, folder / name) for name in names)]
    with atomic_path(scratch / undo.JOURNAL) as journal:
        journal.write_text(json.dumps([[str(p.relative_to(folder)) for p in m] for m in moves]))
    for source, target in moves:
        source.replace(target)
    (scratch / undo.JOURNAL).unlink()
    for emptied in PARTS, MENTION_PARTS:
        with suppress(OSError):
            (folder / emptied).rmdir()


def _entries(new: Path, folder: Path) -> Iterator[Path]:
    """A subfolder moves whole, unless it is there already and may hold the user's files."""
    for path in new.iterdir():
        is_joined = path.is_dir() and (folder / path.name).is_dir()
        yield from (part.relative_to(new) for part in (path.iterdir() if is_joined else [path]))


def _free_name(folder: Path) -> Path:
    paths = (folder / f"results-earlier-{number}.xlsx" for number in count(1))
    return next(path for path in paths if not path.exists())
