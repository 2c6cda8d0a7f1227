"""The folder that an editor's result goes into."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from topicgraph.errors import TopicGraphError
from topicgraph.store.journal import Journal, run_fingerprint
from topicgraph.store.locks import locked
from topicgraph.store.manifest import own_files
from topicgraph.wording import hint


def default_folder(source: Path) -> Path:
    """The one beside the run that holds its edits so far, or else the first that is free."""
    first = source.with_name(f"{source.name}-edited")
    for folder in sorted(source.parent.iterdir()):
        if folder.name.startswith(first.name) and journal_of(source, folder):
            return folder
    numbered = (first.with_name(f"{first.name}-{n}") if n > 1 else first for n in count(1))
    return next(folder for folder in numbered if _is_free(folder))


def journal_of(source: Path, folder: Path) -> Journal | None:
    """The edits of ``source`` that ``folder`` holds. The run may have been moved since."""
    journal = Journal.read(folder)
    if journal is None or journal.fingerprint != run_fingerprint(source):
        return None
    return journal.model_copy(update={"source": source.resolve()})


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """For one editor at a time. One that has written nothing leaves nothing."""
    model = folder / "model"
    made = [path for path in (model, *model.parents) if not path.exists()]
    with ExitStack() as stack:
        stack.callback(_remove_if_empty, made)
        model.mkdir(parents=True, exist_ok=True)
        try:
            stack.enter_context(locked(model))
        except TopicGraphError:
            raise TopicGraphError(
                f"Another topicgraph open is editing into {folder}. ",
                hint("Use its page, stop it with Ctrl+C, or choose another {output_dir}."),
            ) from None
        yield


def _is_free(folder: Path) -> bool:
    """An editor that was killed before its first edit has left only its lock."""
    if not folder.is_dir():
        return not folder.exists()
    return not own_files(folder) and all(path.name == "model" for path in folder.iterdir())


def _remove_if_empty(folders: list[Path]) -> None:
    with suppress(OSError):
        for folder in folders:
            folder.rmdir()
