"""The job of ``topicgraph edit``: what was typed into a run's workbook, applied to its model."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from topicgraph.edits.apply import apply_edit
from topicgraph.edits.moves import readable
from topicgraph.edits.workbook_edits import read_edits
from topicgraph.fitting.fitted import Fitted
from topicgraph.store.pending_edits import fingerprint, typed_cells
from topicgraph.store.run_files import WORKBOOK
from topicgraph.store.runs import open_run


def apply_workbook(fitted: Fitted, folder: Path) -> tuple[Fitted, list[str]]:
    """The edited model, and what to tell of it."""
    texts = (text for chunk in open_run(folder).chunks() for text in chunk.texts)
    path = folder / WORKBOOK
    applied = fingerprint(typed_cells(path))
    topics = fitted.topics
    check = partial(readable, fitted)
    typed = read_edits(path, topics.ids, topics.names, topics.parents, texts, check)
    for edit in typed.values():
        fitted = apply_edit(fitted, edit)
    carried = replace(fitted.carried, applied_edits=applied)
    return replace(fitted, carried=carried), [*typed.notes, typed.summary()]
