"""A finished run's documents, held to be labelled under one edited model after another."""

from functools import lru_cache

import numpy as np

from topicgraph.edits.apply import apply_edit
from topicgraph.edits.steps import Step
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.fitting.reading import Reading
from topicgraph.io.records import Records, joined
from topicgraph.io.samples import RowSample
from topicgraph.jobs import intake
from topicgraph.models.protocol import Placement
from topicgraph.store.runs import StoredRun
from topicgraph.support.matrices import one_blas_thread
from topicgraph.training.data import Inputs


class HeldRun:
    """Most edits leave the reader, or the model's parts, as they are. What those gave is kept.

    Attributes:
        records: All of the run's, or a random sample of very many.
        positions: The sample's places among them.
    """

    def __init__(self, run: StoredRun) -> None:
        self.run = run
        self.records, self.positions, self.count = _held(run)
        self._read = lru_cache(maxsize=3)(self._read_anew)
        self._placed = lru_cache(maxsize=3)(self._place_anew)

    @one_blas_thread()
    def label(self, fitted: Fitted) -> Labelled:
        reading, _ = self._read(_Same(fitted, "reader"))
        placed = self._placed(_Same(fitted, "reader", "model"))
        return fitted.with_tones(fitted.labelled(reading, placed))

    def apply(self, fitted: Fitted, step: Step) -> Fitted:
        documents = self.records.texts
        edit = step.edit(documents)
        if step.kind == "split":  # It would label them all, only to find these.
            mentions = self.label(fitted).mentions
            own = mentions.rows[mentions.topics == fitted.topics.find(edit.subjects[0])]
            documents = [documents[row] for row in np.unique(own).tolist()]
        return apply_edit(fitted, edit, documents)

    def _read_anew(self, key: "_Same") -> tuple[Reading, Inputs]:
        return key.fitted.read(self.records, None)

    def _place_anew(self, key: "_Same") -> Placement:
        return key.fitted.model.place(self._read(_Same(key.fitted, "reader"))[1])


class _Same:
    """A cache's key: equal for models in which these attributes are the very same objects."""

    def __init__(self, fitted: Fitted, *attributes: str) -> None:
        self.fitted = fitted
        self._ids = tuple(id(getattr(fitted, name)) for name in attributes)

    def __hash__(self) -> int:
        return hash(self._ids)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and self._ids == other._ids


def _held(run: StoredRun) -> tuple[Records, list[int] | None, int]:
    chunks, sample, count = [], RowSample(intake.SAMPLE), 0
    rng = np.random.default_rng(0)
    for chunk in run.chunks():
        count += len(chunk)
        sample.add(chunk, rng.random(len(chunk)))
        if count <= intake.IN_MEMORY:
            chunks.append(chunk)
    if count <= intake.IN_MEMORY:
        return joined(chunks), None, count
    records, _, positions = sample.drawn()
    return records, positions, count
