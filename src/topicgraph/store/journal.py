"""The editor's journal: the steps that lead from the run that was opened to its edited copy.

An edit is safe once it is here, which takes a millisecond. The copy's other files follow in
seconds, and until they do, its model is that of the source with these steps applied. The journal
lies with the model, because a name that was typed may be as private as the model's words.
"""

import hashlib
from pathlib import Path
from typing import Self

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from topicgraph.edits.steps import Step
from topicgraph.errors import TopicGraphError
from topicgraph.store.run_files import JOURNAL, MODEL_INDEX
from topicgraph.support.files import atomic_path


class Entry(BaseModel):
    """A step, and how the page tells it."""

    step: Step
    told: str


class Journal(BaseModel):
    """The edits of one run.

    Attributes:
        source: The folder of the run that was opened.
        fingerprint: Tells whether that folder still holds the same run.
        done: How many of the ``entries`` are in force. The rest were undone.
        is_written: Whether the other files are known to show exactly those.
    """

    model_config = ConfigDict(frozen=True)

    source: Path
    fingerprint: str
    entries: tuple[Entry, ...] = ()
    done: NonNegativeInt = 0
    is_written: bool = False

    @classmethod
    def start(cls, source: Path) -> Self:
        return cls(source=source.resolve(), fingerprint=run_fingerprint(source))

    @classmethod
    def read(cls, folder: Path) -> Self | None:
        """That of the edited run in ``folder``, if it is one."""
        path = folder / JOURNAL
        try:
            return cls.model_validate_json(path.read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            return None
        except ValidationError:
            raise TopicGraphError(
                f"{path} is damaged, so the last edits cannot be told. Restore it from a copy, or "
                f"delete it to use {folder} as it was last written."
            ) from None

    def write(self, folder: Path) -> None:
        with atomic_path(folder / JOURNAL) as scratch:
            scratch.write_text(self.model_dump_json(exclude_defaults=True), encoding="utf-8")

    @property
    def steps(self) -> list[Step]:
        return [entry.step for entry in self.entries[: self.done]]

    def with_entry(self, entry: Entry) -> Self:
        """What was undone can no longer be redone."""
        longer = self.model_copy(update={"entries": (*self.entries[: self.done], entry)})
        return longer.at(self.done + 1)

    def at(self, done: int) -> Self:
        return self.model_copy(update={"done": done, "is_written": False})

    def written(self) -> Self:
        return self.model_copy(update={"is_written": True})


def run_fingerprint(folder: Path) -> str:
    """Blank for a folder that holds no whole run."""
    paths = [folder / MODEL_INDEX, folder / "metrics.json"]
    if not all(path.is_file() for path in paths):
        return ""
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()
