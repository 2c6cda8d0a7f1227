"""Everything that fitting produces, which is also everything that is saved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeGuard

import numpy as np

from topicgraph.analysis.history.ledger import Ledger
from topicgraph.analysis.result import Result
from topicgraph.analysis.totals import Totals
from topicgraph.discovery.sampling import representative_sample
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.carried import Carried
from topicgraph.fitting.frames import all_codes, as_documents
from topicgraph.fitting.gathering import TextFacts, clarity, gathered
from topicgraph.fitting.reading import Reader, Reading
from topicgraph.io.in_memory import documents_of
from topicgraph.io.records import Records
from topicgraph.metrics.compression import compression_score
from topicgraph.metrics.evaluate import evaluate
from topicgraph.metrics.likelihood import log_likelihood
from topicgraph.models.protocol import EditableModel, Model, Placement, TeachableModel
from topicgraph.models.tone.tone_reader import ToneReader
from topicgraph.support.matrices import ahead, one_blas_thread
from topicgraph.support.recall import FORGETFUL, Recall
from topicgraph.text.cleaning.cleaner import describe
from topicgraph.text.documents import chunk_rows
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.strings import as_text
from topicgraph.topics.audited import Audited
from topicgraph.topics.labels import Labels
from topicgraph.topics.taxonomy import Topics
from topicgraph.training.data import Inputs
from topicgraph.vectors.embeddings import check_channels, checked_vectors, sentence_vectors
from topicgraph.vectors.sentences import SentenceEncoder
from topicgraph.wording import worded


@dataclass(frozen=True, eq=False, kw_only=True)
class Labelled(Labels):
    """Some documents' labels, and what the model read in them.

    Attributes:
        of_passages: The labels of each of their passages, if they were cut.
    """

    reading: Reading
    of_passages: "Labelled | None" = None

    @property
    def fingerprint(self) -> str:
        return self.reading.units.corpus.fingerprint


@dataclass(frozen=True)
class LastUpdate:
    """The topics that an update added and found quiet, and the fingerprint of its documents."""

    new: Sequence[str] = ()
    quiet: Sequence[str] = ()
    documents: str = ""


@dataclass
class Fitted:
    """A model with all that it needs to read texts, name their topics and write results.

    Attributes:
        options: The model's complete options.
        notes: Facts about the training run.
        edits: A record of each edit since the fit.
        text_facts: What it knows of whole texts, if it is by passage.
        ledger: The rows of the runs that it has written, if there were any.
        audited: A person's codes for random rows of a run.
        suggested: The checks of the texts that it has asked to have coded.
        tone: What tells praise from complaint, if it was taught that.
        run: The folder of results that it came from or last wrote, if any. It is not saved.
    """

    name: str
    options: dict[str, Any]
    model: Model
    reader: Reader
    topics: Topics
    history: list[dict[str, float]]
    embedding_channels: int = 0
    encoder: SentenceEncoder | None = None
    notes: dict[str, Any] = field(default_factory=dict)
    last_update: LastUpdate = LastUpdate()
    edits: list[dict[str, Any]] = field(default_factory=list)
    carried: Carried = field(default_factory=Carried)
    text_facts: TextFacts = field(default_factory=TextFacts)
    ledger: Ledger | None = None
    audited: Audited = field(default_factory=Audited)
    suggested: frozenset[int] = frozenset()
    tone: ToneReader | None = None
    run: Path | None = None

    @property
    def by(self) -> str:
        return "passage" if self.reader.cutter else "text"

    @property
    def has_points(self) -> bool:
        """Whether a text's mentions say more than its main topic does."""
        gives_several = isinstance(self.model, TeachableModel) and self.model.gives_several
        return self.reader.cutter is not None or gives_several

    @property
    def shares(self) -> np.ndarray:
        """Each topic's share of the training texts."""
        if not (self.has_points and self.text_facts.reach):
            return self.topics.shares
        return self.text_facts.shares(self.topics.words.shares, self.topics.mapping)

    def _reading(self, docs: object) -> Reading:
        return self.reader.read(docs, of_every_row=has_codes(self.model))

    def read(
        self, docs: object, embeddings: object, reading: Reading | None = None
    ) -> tuple[Reading, Inputs]:
        """The documents' ``reading``, unless that is given, and what the model gets of it."""
        reading = reading or self._reading(docs)
        if self.model.is_taught:
            return reading, reading.units.inputs()
        vectors = sentence_vectors(reading.units.texts, embeddings, self.encoder)
        check_channels(vectors, self.embedding_channels)
        return reading, reading.units.inputs(vectors)

    @one_blas_thread()
    def label(
        self,
        docs: object,
        embeddings: object = None,
        recall: Recall = FORGETFUL,
        reading: Reading | None = None,
    ) -> Labelled:
        """One chunk. Every label, whoever asks and in whatever process, comes from here.

        With the ``recall`` of these documents, only what an edit has changed is done again.
        """
        stage = recall.stage
        reading, inputs = stage(
            "read", (self.reader,), partial(self.read, docs, embeddings, reading)
        )
        placed = stage(
            "place", (reading, self.model), lambda: place(self.model, docs, reading, inputs)
        )
        return self.with_tones(self.labelled(reading, placed), recall)

    def with_tones(self, found: Labelled, recall: Recall = FORGETFUL) -> Labelled:
        if (tone := self.tone) is None:
            return found
        reading = found.reading
        tones = recall.stage("tone", (reading, tone), lambda: tone.read(reading.units.texts))
        return replace(found, tones=tones[found.mentions.units])

    def label_chunks(self, docs: object, embeddings: object = None) -> Iterator[Labelled]:
        """Documents that are in memory, a chunk at a time. No documents are one empty chunk."""
        documents = documents_of(docs)
        has_vectors = embeddings is not None and not self.model.is_taught
        vectors = checked_vectors(documents, embeddings) if has_vectors else None
        chunks = chunk_rows(documents)
        # Reading is mostly Python's work and placing NumPy's, so one chunk is read ahead.
        readings = ahead(self._reading, [documents[rows] for rows in chunks])
        for rows, reading in zip(chunks, readings, strict=True):
            own = None if vectors is None else vectors[rows]
            yield self.label(documents[rows], own, reading=reading)

    def labelled(self, reading: Reading, placed: Placement) -> Labelled:
        """From the model's own topics of the reading's units, to the user's of its documents."""
        if reading.passages:
            own = self.labelled(reading.units, placed)
            facts = self.text_facts
            clarities = clarity(placed, self.model.topic_vectors()) if facts.by_clarity else None
            whole = gathered(reading, own, clarities, facts, self.topics.mapping)
            return Labelled(**vars(whole), reading=reading, of_passages=own)
        topics = self.topics.assign(placed.topics, placed.theta)
        topics, points = all_codes(self.topics, placed, topics)
        no_code = np.zeros(len(topics), bool) if placed.no_code is None else placed.no_code
        no_code = no_code & (reading.status != STATUSES.index("no_answer"))
        status = np.select(
            [topics >= 0, placed.topics >= 0, no_code, reading.status == STATUSES.index("ok")],
            [STATUSES.index(name) for name in ("ok", "dropped", "no_code", "no_known_words")],
            reading.status.astype(int),
        ).astype(np.uint8)
        fits = None if placed.fits is None else placed.fits & (topics >= 0)
        theta = self.topics.combine(placed.theta)
        return Labelled(theta, topics, status, fits, placed.vectors, points, reading=reading)

    def completion_score(self, docs: object, embeddings: object) -> float:
        """The mean log-probability of every second word, given the document's other words."""
        _, inputs = self.read(docs, embeddings)
        if inputs.corpus.lengths.max(initial=0) < 2:
            raise TopicGraphError("To be scored, some document must have two known words.")
        seen, hidden = (inputs.every_other_word(first, self.topics.vocabulary) for first in (0, 1))
        if self.model.topic_word() is None:
            counted = self.topics.words.topic_word(np.arange(len(self.topics.mapping)))
            total = log_likelihood(self.model.infer(seen), counted, hidden.corpus.counts)
        else:
            total = self.model.log_likelihood(seen, hidden)
        return total / len(hidden.corpus.token_ids)

    def result(
        self, records: Records, labelled: Labelled, streamed: Totals | None = None, **scoring: Any
    ) -> Result:
        """The model's view of some documents, which may be a sample of those ``streamed``.

        ``scoring`` goes to ``evaluate``.
        """
        topics, corpus = self.topics, labelled.reading.corpus
        top_words = topics.top_words(20)
        metrics = evaluate(
            [words[:10] for words in top_words],
            corpus,
            topics.vocabulary,
            assignments=streamed.assignments if streamed else labelled.topics,
            labels=(streamed or records).labels,
            sizes=streamed.sizes if streamed else None,
            **scoring,
        )
        _add_compression(metrics, labelled.of_passages or labelled)
        metrics["removed"] = removed = labelled.reading.removed
        metrics |= self.notes | {"model": self.name, "num_topics": len(topics), "edits": self.edits}
        metrics |= {"by": self.by, "num_words": len(topics.vocabulary)}
        update = self.last_update
        notes = [*records.notes, self.notes.get("warning"), describe(removed)]
        is_its_update = bool(update.documents) and update.documents == labelled.fingerprint
        result = Result(
            records=records,
            corpus=corpus,
            status=labelled.status,
            theta=labelled.theta,
            assignments=labelled.topics,
            vocabulary=topics.vocabulary,
            topic_word=topics.topic_word,
            top_words=top_words,
            names=topics.names,
            metrics=metrics,
            history=self.history,
            filters=self.reader.preprocessor.filters,
            model_name=self.name,
            can_split=isinstance(self.model, EditableModel),
            mentions=labelled.points and labelled.mentions,
            tones=labelled.tones,
            topic_ids=topics.ids,
            parents=topics.parents,
            fits=labelled.fits,
            vectors=labelled.vectors,
            topic_vectors=topics.vectors(self.model.topic_vectors()),
            new_topic_ids=[i for i in update.new if is_its_update and i in topics.ids],
            quiet_topic_ids=[i for i in update.quiet if is_its_update and i in topics.ids],
            streamed=streamed,
            languages=self.reader.preprocessor.languages,
            cleaned=labelled.reading.texts,
            notes=[worded(note) for note in notes if note],
            in_frame=topics.in_frame,
            audited=self.audited,
        )
        if isinstance(self.model, TeachableModel):
            whole_vectors = None if labelled.of_passages else labelled.vectors
            result.is_taught = self.model.knows(list(map(as_text, records.texts)), whole_vectors)
        if labelled.of_passages:
            result.passages = _of_passages(result, labelled)
        return result


def has_codes(model: Model) -> TypeGuard[TeachableModel]:
    return isinstance(model, TeachableModel) and model.has_codes


def place(model: Model, docs: object, reading: Reading, inputs: Inputs) -> Placement:
    """A model with the user's codes is shown whole documents, beside its ``inputs``."""
    if has_codes(model):
        return model.place_documents(as_documents(documents_of(docs), reading))
    return model.place(inputs)


def _of_passages(result: Result, labelled: Labelled) -> Result:
    """The result with each passage as a document, in its text's group."""
    own, passages = labelled.of_passages, labelled.reading.passages
    assert own is not None
    assert passages is not None
    groups = result.records.groups
    records = Records(own.reading.texts, groups=groups and [groups[row] for row in passages.rows])
    return replace(
        result,
        records=records,
        corpus=own.reading.corpus,
        status=own.status,
        theta=own.theta,
        assignments=own.topics,
        fits=own.fits,
        vectors=own.vectors,
        cleaned=own.reading.texts,
        mentions=None,
        is_taught=None,
        tones=None,
        streamed=None,
        text_rows=passages.rows,
    )


def _add_compression(metrics: dict[str, Any], labelled: Labelled) -> None:
    """The score by which a sweep compares topic counts. Copies of a text would inflate it."""
    corpus = labelled.reading.corpus
    if not len(corpus.token_ids):
        return
    rows, sample = representative_sample(corpus)
    if (labelled.topics[rows] >= 0).any():
        score = compression_score(sample, labelled.topics[rows])
        metrics["compression"], metrics["protocol"]["compression"] = score.value, score.protocol
