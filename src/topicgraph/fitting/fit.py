"""From documents to a fitted model."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np

from topicgraph.discovery.cache import per_corpus
from topicgraph.discovery.sampling import representative_sample
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.fitting.reading import Reader, Reading, shared_by
from topicgraph.fitting.settings import Settings
from topicgraph.io.in_memory import documents_of
from topicgraph.io.records import Records
from topicgraph.models.distilled.model import Distilled
from topicgraph.models.protocol import Placement
from topicgraph.models.registry import build_model, model_name
from topicgraph.support.matrices import one_blas_thread
from topicgraph.text.corpus import Corpus
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.ranking import WordWeights
from topicgraph.topics.taxonomy import Topics
from topicgraph.training.data import Inputs, Run, TrainingData
from topicgraph.vectors.embeddings import sentence_vectors
from topicgraph.vectors.sentences import SentenceEncoder
from topicgraph.vectors.word_vectors import WordVectors, load_word_vectors


@one_blas_thread()
def fit_model(
    settings: Settings,
    docs: object,
    embeddings: object,
    timings: dict[str, float],
    announce: Callable[[Reader], None] = lambda _: None,
) -> tuple[Fitted, Labelled]:
    """The model, and its documents labelled. ``announce`` is called before the long part."""
    model = build_model(settings.model, settings.options)
    if embeddings is not None:
        settings.require_embedding_support()
    with timed(timings, "tokenize"):
        reader, reading = Reader.fit(docs, settings.text, phrases=settings.is_distilled)
    corpus, vocabulary = reading.corpus, reader.preprocessor.vocabulary
    _require_pairs(corpus)
    chooses = model.chooses_num_topics or settings.starts_from_distilled
    run = replace(settings.run, num_topics=_num_topics(settings.run.num_topics, chooses, corpus))
    announce(reader)

    # A teacher is needed once. Otherwise sentence vectors are an input, now and ever after.
    is_taught = settings.is_distilled or settings.starts_from_distilled
    name = None if is_taught or run.sentence_encoder == "none" else run.sentence_encoder
    encoder = SentenceEncoder(name, run.device) if name else None
    if encoder and embeddings is None:
        with timed(timings, "sentence_vectors"):
            vectors = _encode_once(docs, reading.unsorted, settings, encoder)
    else:
        vectors = sentence_vectors(reading.texts, embeddings, None)
    inputs = reading.unsorted.inputs(None if is_taught else vectors)
    notes: dict[str, Any] = {}
    data = _training_data(settings, reader, reading, vectors, notes)

    with timed(timings, "fit"):
        if isinstance(model, Distilled):
            history, placed, topics = (
                [],
                *_fit_distilled(model, data, inputs, run, settings, reader),
            )
            notes |= model.notes
        else:
            if settings.starts_from_distilled:
                data, run = _start_from_distilled(data, run, notes)
            history = model.fit(data, run) or []
            placed = model.place(inputs)
            shares = placed.theta.mean(0, np.float64, where=placed.topics[:, None] >= 0)
            sample = representative_sample(corpus)[1]
            words = WordWeights.learn(model.topic_word(), shares, model.ranking, sample)
            topics = Topics.create(words, vocabulary, _largest_first(placed), model.topic_vectors())
    channels = 0 if vectors is None or is_taught else vectors.shape[1]
    name = model_name(settings.model)
    fitted = Fitted(
        name, settings.options, model, reader, topics, history, channels, encoder, notes
    )
    return fitted, fitted.labelled(reading.unsorted, placed)


def _training_data(
    settings: Settings,
    reader: Reader,
    reading: Reading,
    vectors: np.ndarray | None,
    notes: dict[str, Any],
) -> TrainingData:
    vocabulary = reader.preprocessor.vocabulary

    def word_vectors() -> np.ndarray | None:
        spec = json.dumps(settings.word_vectors, default=str)
        # Only word2vec depends on the seed, so a sweep over seeds shares the others.
        seed = settings.run.seed if "corpus" in spec else 0
        if found := _word_vectors(reading.corpus, tuple(vocabulary), spec, seed):
            notes["word_vectors"] = {"source": found.source, "coverage": found.coverage}
        return found.vectors if found else None

    return TrainingData(
        **vars(reading.inputs(None if vectors is None else vectors[reading.order])),
        vocabulary=vocabulary,
        languages=reader.preprocessor.languages,
        word_vectors=word_vectors,
        find_terms=lambda texts: reader.preprocessor.encode(texts).corpus,
    )


def _fit_distilled(
    model: Distilled,
    data: TrainingData,
    inputs: Inputs,
    run: Run,
    settings: Settings,
    reader: Reader,
) -> tuple[Placement, Topics]:
    seeds = [reader.read(examples).inputs() for examples in settings.seed_topics.values()]
    model.fit(data, run, seeds)
    placed, vocabulary = model.place(inputs), list(data.vocabulary)
    count, mapping = placed.theta.shape[1], _largest_first(placed)
    is_main = reader.in_main_language(inputs.texts)
    model.terms = TermCounts.count(inputs.corpus, placed.topics, count, vocabulary, is_main)
    topics = Topics.create(model.terms, vocabulary, mapping, model.topic_vectors())
    names = zip(mapping[: len(seeds)].tolist(), settings.seed_topics, strict=True)
    return placed, topics.rename(dict(names))


def _start_from_distilled(
    data: TrainingData, run: Run, notes: dict[str, Any]
) -> tuple[TrainingData, Run]:
    start = Distilled()
    start.fit(data, run)
    notes |= start.notes
    placed = start.place(data)
    data = replace(data, clusters=placed.topics, embeddings=None)
    return data, replace(run, num_topics=placed.theta.shape[1])


@contextmanager
def timed(timings: dict[str, float], stage: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    timings[stage] = round(time.perf_counter() - start, 3)


def _num_topics(asked: int | None, chooses: bool, corpus: Corpus) -> int | None:
    """Unless the model chooses: by default 20, or as many as a small corpus can fill."""
    if asked is None and chooses:
        return None
    sizes = {"documents with a known word": int((corpus.lengths > 0).sum())}
    sizes["words in the vocabulary"] = corpus.num_words
    what, most = min(sizes.items(), key=lambda item: item[1])
    if asked is None:
        asked = max(2, min(20, round((sizes["documents with a known word"] / 2) ** 0.5), most // 2))
    if asked > most:
        fix = f"Set model.num_topics to {most} or fewer" if most > 1 else "Add documents"
        raise TopicGraphError(
            f"There cannot be more topics ({asked}) than {what} ({most}). "
            f"{fix}, or lower text.min_df."
        )
    return asked


def _require_pairs(corpus: Corpus) -> None:
    if np.diff(corpus.counts.indptr).max(initial=0) < 2:
        raise TopicGraphError(
            "No document has more than one word of the vocabulary, so there are no word pairs to "
            "learn from: lower text.min_df, or set dataset.text_column to longer texts."
        )


def _encode_once(
    docs: object, reading: Reading, settings: Settings, encoder: SentenceEncoder
) -> np.ndarray | None:
    shared = shared_by(docs, documents_of(docs) if isinstance(docs, Records) else [])
    if (key := f"{encoder.name_or_folder} {settings.text.keep}") not in shared:
        shared[key] = sentence_vectors(reading.texts, None, encoder)
    return shared[key]


@per_corpus
def _word_vectors(
    corpus: Corpus, vocabulary: tuple[str, ...], spec: str, seed: int
) -> WordVectors | None:
    return load_word_vectors(json.loads(spec), list(vocabulary), corpus, seed)


def _largest_first(placed: Placement) -> np.ndarray:
    """The number of each of the model's topics."""
    sizes = np.bincount(placed.topics[placed.topics >= 0], minlength=placed.theta.shape[1])
    return np.argsort(np.argsort(-sizes, kind="stable"))
