"""One run being edited: its models so far, what a step would do, undo and redo."""

import secrets
import threading
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

from topicgraph.analysis.result import Result
from topicgraph.editor.editor_page import editor_page
from topicgraph.editor.preview import preview, told
from topicgraph.edits.steps import Step
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted
from topicgraph.jobs.held_run import HeldRun
from topicgraph.jobs.output import Order
from topicgraph.jobs.rerun import Rerun
from topicgraph.store.journal import Entry, Journal
from topicgraph.wording import worded


class StaleError(TopicGraphError):
    """The request is about topics that have changed since."""


@dataclass(eq=False)
class View:
    """The run under one model, as it is shown."""

    fitted: Fitted
    rerun: Rerun

    @cached_property
    def result(self) -> Result:
        return self.rerun.result(self.fitted)

    @cached_property
    def page(self) -> tuple[bytes, bytes]:
        """Before and after the place for the session's own state, which an undo changes."""
        return editor_page(self.fitted, self.result, self.rerun)


@dataclass(eq=False)
class _Model:
    """A model in the journal's line. Each is made from the one before it when first needed."""

    fitted: Fitted | None = None
    drafts: dict[Step, "_Model"] = field(default_factory=dict)


class Session:
    """Whoever calls a method holds ``lock``.

    Attributes:
        setback: Why a step of the journal could not be made again, if one could not.
        revision: Changes with every edit, undo and redo. A request names the one that it saw.
    """

    def __init__(self, fitted: Fitted, held: HeldRun, order: Order, journal: Journal) -> None:
        self.rerun = Rerun(held, order, fitted.carried)
        self.journal = journal
        self.setback = ""
        self.lock = threading.Lock()
        self.revision = secrets.token_hex(8)
        self._models = [_Model(fitted), *(_Model() for _ in journal.entries)]
        # A view is large, and a model shares nearly all with the one before it.
        self._view = lru_cache(maxsize=4)(lambda model: View(model.fitted, self.rerun))

    @property
    def folder(self) -> Path:
        return self.rerun.order.home

    @property
    def view(self) -> View:
        """A step that cannot be made, as under another release, is left undone with the rest."""
        try:
            self._model(self.journal.done)
        except TopicGraphError as error:
            done = [model.fitted for model in self._models].index(None) - 1
            failed = self.journal.entries[done].told
            self._move(self.journal.at(done))
            self.setback = f"This edit failed, and is undone with any after it: {failed}. "
            self.setback += worded(error.message)
        return self._view(self._model(self.journal.done))

    def require(self, revision: object) -> None:
        if revision != self.revision:
            raise StaleError("The topics were changed in another tab. Reload this page to go on.")

    def draft(self, step: Step) -> View:
        """The run as it would be after a step."""
        return self._view(self._drafted(step))

    def preview(self, step: Step) -> dict[str, Any]:
        examples = self.rerun.settings.examples
        return preview(step, self.view.result, self.draft(step).result, examples)

    def make(self, step: Step) -> str:
        """Returns what was done, in words, once that is on disk."""
        entry = Entry(step=step, told=told(step, self.view.result, self.draft(step).result))
        models = [*self._models[: self.journal.done + 1], self._drafted(step)]
        self._move(self.journal.with_entry(entry))
        self._models = models
        return f"Done: {entry.told}"

    def note(self, entry: Entry, replaces_last: bool) -> None:
        """Put a step on disk at once. It is made when its model is first needed."""
        kept = self.journal.done - replaces_last
        self._move(self.journal.at(kept).with_entry(entry))
        self._models = [*self._models[: kept + 1], _Model()]

    def last_change(self) -> dict[str, Any]:
        """The preview of the last step, after the event."""
        after = self.view.result
        if not self.journal.done or self.setback:
            raise TopicGraphError(self.setback or "Nothing has been edited.")
        before = self._view(self._model(self.journal.done - 1)).result
        return preview(self.journal.steps[-1], before, after, self.rerun.settings.examples)

    def undo(self) -> str:
        if not self.journal.done:
            raise TopicGraphError("There is nothing to undo.")
        self._move(self.journal.at(self.journal.done - 1))
        return f"Undone: {self.journal.entries[self.journal.done].told}"

    def redo(self) -> str:
        if self.journal.done == len(self.journal.entries):
            raise TopicGraphError("There is nothing to redo.")
        self._model(self.journal.done + 1)
        self._move(self.journal.at(self.journal.done + 1))
        return f"Redone: {self.journal.entries[self.journal.done - 1].told}"

    def record(self, journal: Journal) -> None:
        journal.write(self.folder)
        self.journal = journal

    def snapshot(self) -> Fitted:
        """The present model, for a job to change as it writes."""
        return replace(self.view.fitted)

    def _move(self, journal: Journal) -> None:
        left = self._models[self.journal.done]
        self.record(journal)
        self.revision = secrets.token_hex(8)
        self.setback = ""
        left.drafts.clear()

    def _drafted(self, step: Step) -> _Model:
        present = self._model(self.journal.done)
        if step not in present.drafts:
            assert present.fitted is not None
            present.drafts[step] = _Model(self.rerun.held.apply(present.fitted, step))
        return present.drafts[step]

    def _model(self, number: int) -> _Model:
        models = self._models
        entries = self.journal.entries[:number]
        for (before, model), entry in zip(pairwise(models), entries, strict=False):
            if model.fitted is None:
                assert before.fitted is not None
                model.fitted = self.rerun.held.apply(before.fitted, entry.step)
        return models[number]
