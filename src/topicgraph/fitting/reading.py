"""From users' documents to what a model reads, in the same way when fitting and ever after."""

import weakref
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from statistics import median_low
from typing import Any, Self

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.io.in_memory import documents_of
from topicgraph.io.records import Records
from topicgraph.text.alignment import carry_spans
from topicgraph.text.cleaning.cleaner import Cleaned, Cleaner
from topicgraph.text.cleaning.recurring import spares_nothing
from topicgraph.text.corpus import Corpus
from topicgraph.text.options import TextOptions
from topicgraph.text.passages import Cutter, Span
from topicgraph.text.preprocessor import STATUSES, Encoded, Preprocessor
from topicgraph.text.reviews import makes_a_point
from topicgraph.text.stop_words import own_stop_words
from topicgraph.text.strings import as_text, gist
from topicgraph.text.text_languages import text_languages
from topicgraph.topics.counts import TermCounts
from topicgraph.training.data import Inputs
from topicgraph.wording import hint

# By the id of a living ``Records``: its documents, and what was learned from them.
_SHARED: dict[int, tuple[list[Any], dict[str, Any]]] = {}


@dataclass(frozen=True)
class Passages:
    """The passages of some documents, in order.

    Attributes:
        rows: Each one's document.
        cell_spans: Its start and end in the user's own cell, ``(n, 2)``.
    """

    reading: "Reading"
    rows: np.ndarray
    cell_spans: np.ndarray


@dataclass(frozen=True)
class Reading:
    """One row for every document.

    Attributes:
        texts: What each document says, once cleaned.
        status: An index into ``STATUSES``.
        removed: For each kind of cleaning, the number of rows that it changed.
        order: Each row's place among the user's documents, if they were sorted.
        passages: Theirs, if the documents were cut.
        gists: Each text's ``gist``, if a fit has needed them.
    """

    texts: list[str]
    corpus: Corpus
    status: np.ndarray
    removed: dict[str, int]
    order: np.ndarray | None = None
    passages: Passages | None = None
    gists: list[str] | None = None

    @classmethod
    def of(cls, cleaned: Cleaned, encoded: Encoded) -> Self:
        status = np.where(cleaned.no_answer, STATUSES.index("no_answer"), encoded.status)
        return cls(list(map(as_text, cleaned.texts)), encoded.corpus, status, cleaned.removed)

    @property
    def units(self) -> "Reading":
        """What a model is given: the passages, or else the documents."""
        return self.passages.reading if self.passages else self

    @cached_property
    def unsorted(self) -> Self:
        """In the user's order."""
        return self if self.order is None else self.select(np.argsort(self.order))

    def writers(self) -> Counter[str]:
        """For each passage's ``gist``, the number of different documents that have it."""
        if self.passages is None:
            return Counter()
        documents = map(self.texts.__getitem__, self.passages.rows.tolist())
        said = set(zip(documents, map(gist, self.units.texts), strict=True))
        return Counter(passage for _, passage in said)

    def sorted(self) -> Self:
        order = np.array(sorted(range(len(self.texts)), key=self.texts.__getitem__), int)
        return replace(self.select(order), order=order)

    def select(self, rows: np.ndarray) -> Self:
        texts = [self.texts[row] for row in rows.tolist()]
        return type(self)(texts, self.corpus.select(rows), self.status[rows], self.removed)

    def inputs(self, embeddings: np.ndarray | None = None) -> Inputs:
        is_stop = self.status == STATUSES.index("only_stop_words")
        return Inputs(
            corpus=self.corpus,
            texts=self.texts,
            embeddings=embeddings,
            only_stop_words=is_stop,
            gists=self.gists,
        )


@dataclass(frozen=True)
class Reader:
    """Cleans documents, if it has a ``cleaner``, and turns them into the ids of their terms.

    With a ``cutter`` it reads them passage by passage.
    """

    cleaner: Cleaner | None
    preprocessor: Preprocessor
    cutter: Cutter | None = None

    @classmethod
    def fit(
        cls,
        docs: object,
        options: TextOptions,
        phrases: bool,
        reviews_in: Sequence[str] | None = None,
    ) -> tuple[Self, Reading]:
        """The documents come back sorted, so that nothing learned depends on the rows' order.

        Fits on one ``Records`` share their result, and so the graphs that are built from it.
        ``reviews_in`` are the documents' languages, if they are known to be reviews.
        """
        documents = documents_of(docs)
        options = replace(options, stop_words=own_stop_words(options.stop_words))
        shared = shared_by(docs, documents)
        if (key := repr((options, phrases, reviews_in))) not in shared:
            spares = spares_nothing if reviews_in is None else partial(makes_a_point, reviews_in)
            cleaner = Cleaner.fit(documents, options.keep or (), spares)
            cleaned = cleaner.clean(documents)
            if len(documents) and cleaned.no_answer.all():
                raise TopicGraphError(
                    f"None of the {len(documents):,} documents says anything: ",
                    hint(
                        "all are non-answers or markup. Check {dataset.text_column}, or set "
                        "{text.keep=[non_answers]}."
                    ),
                )
            # Cleaning depends on no order, and is quicker in the one that the texts have in memory.
            keys = list(map(as_text, documents))
            order = sorted(range(len(keys)), key=keys.__getitem__)
            texts = [cleaned.texts[row] for row in order]
            cleaned = Cleaned(texts, cleaned.no_answer[order], cleaned.removed)
            gists = None
            if phrases:
                gists = list(map(gist, map(as_text, cleaned.texts)))
                preprocessor, encoded = _fit_terms(cleaned.texts, options, gists)
            else:
                preprocessor, encoded = Preprocessor.fit(cleaned.texts, options)
            reading = replace(Reading.of(cleaned, encoded), order=np.array(order), gists=gists)
            shared[key] = cls(cleaner, preprocessor), reading
        return shared[key]

    @property
    def whole(self) -> Self:
        """A reader that does not cut, for texts that are to stand for one topic."""
        return replace(self, cutter=None)

    def read(self, docs: object, of_every_row: bool = False) -> Reading:
        documents = documents_of(docs)
        cleaned = self._clean(documents)
        reading = Reading.of(cleaned, self.preprocessor.encode(cleaned.texts))
        return self.with_passages(reading, documents, of_every_row)

    def with_passages(
        self, reading: Reading, documents: Sequence[Any], of_every_row: bool = False
    ) -> Reading:
        """The ``reading`` of these ``documents``, cut if we cut. Token lists stay whole.

        With ``of_every_row`` a non-answer is a passage too, since a person may have coded it.
        """
        if self.cutter is None:
            return reading
        texts: list[Any] = []
        rows: list[int] = []
        cell_spans: list[Span] = []
        is_answer = reading.status != STATUSES.index("no_answer")
        for row in np.flatnonzero(is_answer | of_every_row).tolist():
            document, text = documents[row], reading.texts[row]
            if not is_answer[row]:
                texts.append("")
                cell_spans.append((0, len(as_text(document))))
            elif isinstance(document, str):
                spans = self.cutter.cut(text)
                texts += [text[start:end] for start, end in spans]
                cell_spans += carry_spans(spans, text, document)
            else:
                texts.append(document)
                cell_spans.append((0, len(as_text(document))))
            rows += [row] * (len(texts) - len(rows))
        encoded = self.preprocessor.encode(texts)
        status = np.where(is_answer[rows], encoded.status, reading.status[rows])
        own = Reading(list(map(as_text, texts)), encoded.corpus, status, {})
        passages = Passages(own, np.array(rows, int), np.array(cell_spans, int).reshape(-1, 2))
        return replace(reading, passages=passages)

    def extended(self, docs: object) -> Self:
        """A reader that also knows the terms that recur in ``docs``."""
        return replace(self, preprocessor=self.preprocessor.extended(self._clean(docs).texts))

    def count_terms(self, inputs: Inputs, parts: np.ndarray, number: int) -> TermCounts:
        """The terms of ``number`` parts, given each text's. The commonest language names them."""
        languages = self.preprocessor.languages
        is_main = None
        if len(languages) > 1:
            is_main = text_languages(inputs.texts, languages) == languages[0]
        vocabulary = list(self.preprocessor.vocabulary)
        counts = TermCounts.count(inputs.corpus, parts, number, vocabulary, is_main)
        return replace(counts, neutral_in=list(languages)) if self.cutter else counts

    def _clean(self, docs: object) -> Cleaned:
        documents = documents_of(docs)
        if self.cleaner is None:
            return Cleaned(documents, np.zeros(len(documents), bool), {})
        return self.cleaner.clean(documents)


def _fit_terms(
    texts: Sequence[Any], options: TextOptions, gists: list[str]
) -> tuple[Preprocessor, Encoded]:
    """Readable terms, learned as if the usual text came once, so that copying all changes none."""
    counts = Counter(gists)
    usual = median_low(counts.values() or [1])
    if usual == 1:
        return Preprocessor.fit(texts, options, phrases=True)
    text_of = dict(zip(gists, texts, strict=True))
    thinned = [text_of[key] for key, n in counts.items() for _ in range(max(round(n / usual), 1))]
    preprocessor = Preprocessor.fit(thinned, options, phrases=True)[0]
    return preprocessor, preprocessor.encode(texts)


def shared_by(docs: object, documents: list[Any]) -> dict[str, Any]:
    """A store that lasts while ``docs`` is the same ``Records`` with the same documents."""
    if not isinstance(docs, Records):
        return {}
    snapshot = [doc if isinstance(doc, str) else tuple(doc) for doc in documents]
    if id(docs) not in _SHARED:
        weakref.finalize(docs, _SHARED.pop, id(docs))
    elif _SHARED[id(docs)][0] == snapshot:
        return _SHARED[id(docs)][1]
    _SHARED[id(docs)] = (snapshot, {})
    return _SHARED[id(docs)][1]
