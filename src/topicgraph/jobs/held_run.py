"""A finished run's documents, held to be labelled under one edited model after another."""

import numpy as np

from topicgraph.edits.apply import apply_edit
from topicgraph.edits.steps import Step
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.io.records import Records, joined
from topicgraph.io.samples import RowSample
from topicgraph.jobs import intake
from topicgraph.store.runs import StoredRun
from topicgraph.support.recall import Memory


class HeldRun:
    """Most edits leave the reader, or the model's parts, as they are. What those gave is kept.

    Attributes:
        records: All of the run's, or a random sample of very many.
        positions: The sample's places among them.
    """

    def __init__(self, run: StoredRun) -> None:
        self.run = run
        self.records, self.positions, self.count = _held(run)
        self.recall = Memory()

    def label(self, fitted: Fitted) -> Labelled:
        return fitted.label(self.records, recall=self.recall)

    def apply(self, fitted: Fitted, step: Step) -> Fitted:
        documents = self.records.texts
        edit = step.edit(documents)
        if step.kind == "split":  # It would label them all, only to find these.
            mentions = self.label(fitted).mentions
            own = mentions.rows[mentions.topics == fitted.topics.find(edit.subjects[0])]
            documents = [documents[row] for row in np.unique(own).tolist()]
        return apply_edit(fitted, edit, documents)


def _held(run: StoredRun) -> tuple[Records, list[int] | None, int]:
    chunks, sample, count = [], RowSample(intake.SAMPLE), 0
    most = 0 if run.is_streamed else intake.IN_MEMORY
    rng = np.random.default_rng(0)
    for chunk in run.chunks():
        count += len(chunk)
        sample.add(chunk, rng.random(len(chunk)))
        if count <= most:
            chunks.append(chunk)
    if count <= most:
        return joined(chunks), None, count
    records, _, positions = sample.drawn()
    return records, positions, count
