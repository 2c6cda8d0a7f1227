"""The job of ``topicgraph edit``: what was typed into a run's workbook, applied to its model."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from topicgraph.edits.apply import apply_edit
from topicgraph.edits.moves import readable
from topicgraph.edits.workbook_codes import read_typed_codes
from topicgraph.edits.workbook_edits import read_edits
from topicgraph.fitting.fitted import Fitted
from topicgraph.fitting.frames import CORPUS_TEXTS
from topicgraph.io.samples import TextSample
from topicgraph.jobs.rounds import telling
from topicgraph.store.pending_edits import fingerprint, typed_cells
from topicgraph.store.run_files import WORKBOOK
from topicgraph.store.runs import open_run


def apply_workbook(fitted: Fitted, folder: Path) -> tuple[Fitted, list[str]]:
    """The edited model, and what to tell of it."""
    run = open_run(folder)

    def texts() -> Iterator[Any]:
        return (text for chunk in run.chunks() for text in chunk.texts)

    path = folder / WORKBOOK
    applied = fingerprint(typed_cells(path))
    topics = fitted.topics
    check = partial(readable, fitted)
    typed = read_edits(path, topics.ids, topics.names, topics.parents, texts(), check)
    codes = read_typed_codes(path, topics, texts())
    corpus = TextSample(CORPUS_TEXTS)
    for chunk in run.chunks() if codes.review else ():
        corpus.add(chunk.texts)
    documents = corpus.texts() if codes.review else ()
    with telling(typed.notes.append):
        for edit in [*codes.values(), *typed.values()]:
            fitted = apply_edit(fitted, edit, documents)
    told = [codes.summary(), typed.summary() if typed.values() or not codes.values() else ""]
    carried = replace(fitted.carried, applied_edits=applied)
    return replace(fitted, carried=carried), [*typed.notes, *filter(None, told)]
