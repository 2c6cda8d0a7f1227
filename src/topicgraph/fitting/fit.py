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
from topicgraph.fitting import frames
from topicgraph.fitting.fitted import Fitted, Labelled, place
from topicgraph.fitting.gathering import TextFacts, looks_like_reviews
from topicgraph.fitting.reading import Reader, Reading, shared_by
from topicgraph.fitting.settings import Settings, require_embedding_support, teachable
from topicgraph.fitting.tone import with_tone
from topicgraph.io.coded_rows import CodedRows
from topicgraph.io.in_memory import documents_of
from topicgraph.io.records import Records
from topicgraph.models.protocol import Model, Placement
from topicgraph.support.matrices import one_blas_thread
from topicgraph.text.corpus import Corpus
from topicgraph.text.passages import Cutter
from topicgraph.text.text_languages import is_english, language_shares, text_languages
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.ranking import WordWeights
from topicgraph.topics.taxonomy import Topics, Words
from topicgraph.training.data import Inputs, TrainingData
from topicgraph.vectors.embeddings import sentence_vectors
from topicgraph.vectors.sentences import SentenceEncoder
from topicgraph.vectors.word_vectors import WordVectors, load_word_vectors
from topicgraph.wording import Message, Setting, hint


@one_blas_thread()
def fit_model(
    settings: Settings,
    docs: object,
    embeddings: object,
    timings: dict[str, float],
    announce: Callable[[Reader], None] = lambda _: None,
    coded: CodedRows | None = None,
) -> tuple[Fitted, Labelled]:
    """The model, and its documents labelled. ``announce`` is called before the long part."""
    model = settings.new_model()
    coded = coded or CodedRows()
    if coded:
        teachable(model, settings.name, Setting("coded"))
    frame = frames.with_coded_names(settings.frame, coded)
    settings.check_frame(model, frame)
    coded_texts, coded_parts, told = frames.coded_parts(frame, coded)
    docs = docs if isinstance(docs, Records) else documents_of(docs)
    if embeddings is not None:
        require_embedding_support(model, settings.name)
    with timed(timings, "tokenize"):
        reader, whole, reading = _read(settings, model, docs, embeddings)
    _require_pairs(reading.corpus)
    asked = settings.run.num_topics if settings.discover else None
    num_topics = _num_topics(asked, model.chooses_num_topics, reading.corpus)
    run = replace(settings.run, num_topics=num_topics, by_passage=reader.cutter is not None)
    announce(reader)

    # A teacher is needed once. Otherwise sentence vectors are an input, now and ever after.
    encoder = None
    if run.sentence_encoder not in (None, "none") and not model.is_taught:
        encoder = SentenceEncoder(str(run.sentence_encoder), run.device)
    if encoder and embeddings is None:
        with timed(timings, "sentence_vectors"):
            vectors = _encode_once(docs, reading.unsorted, settings, encoder)
    else:
        vectors = sentence_vectors(reading.texts, embeddings, None)
    inputs = reading.unsorted.inputs(None if model.is_taught else vectors)
    notes: dict[str, Any] = {}
    data = _training_data(settings, reader, reading, vectors, notes)
    data = replace(data, writers=whole.writers())
    if frame:
        lessons = frames.lessons_of(reader, coded_texts, coded_parts, whole)
        seeds = [reader.whole.read(list(code.examples)).inputs() for code in frame.codes]
        given = frames.model_frame(frame, reader, lessons, settings.discover)
        data = replace(data, seeds=seeds, frame=given)
        notes["frame_notes"] = [*frame.notes, *told]
        if whole.passages:
            whole = reader.with_passages(whole, documents_of(docs), of_every_row=True)
            inputs = whole.units.inputs()

    with timed(timings, "fit"):
        history = model.fit(data, run) or []
        placed = place(model, docs, whole, inputs)
        words = _words(model, reader, inputs, placed, data.corpus)
        mapping = _largest_first(placed, None if settings.discover else len(frame))
        topics = Topics.create(words, list(data.vocabulary), mapping, model.topic_vectors())
    fitted = Fitted(
        name=settings.name,
        options=settings.options,
        model=model,
        reader=reader,
        topics=frames.named(topics, frame),
        history=history,
        embedding_channels=0 if inputs.embeddings is None else inputs.embeddings.shape[1],
        encoder=encoder,
        notes=notes | dict(model.notes),
        text_facts=TextFacts(by_clarity=run.by_passage and model.finds_themes and not frame),
    )
    found = fitted.labelled(whole, placed)
    if fitted.has_points:
        fitted.text_facts = fitted.text_facts.with_reach(found, mapping)
    if settings.tone:
        with timed(timings, "tone"):
            return with_tone(fitted, found, run.sentence_encoder, run.device)
    return fitted, found


def _read(
    settings: Settings, model: Model, docs: object, embeddings: object
) -> tuple[Reader, Reading, Reading]:
    """The reader; the documents in the user's order; and what the model learns from, sorted."""
    reader, reading = Reader.fit(docs, settings.text, model.reads_phrases)
    by_passage = settings.by == "passage"
    if by_passage and embeddings is not None:
        raise TopicGraphError(
            hint("The embeddings are those of whole texts: leave them out, or set {by=text}.")
        )
    if settings.by is None and model.finds_themes and embeddings is None:
        run = settings.run
        by_passage = looks_like_reviews(reader, reading, run.sentence_encoder, run.device)
    if not by_passage:
        return reader, reading.unsorted, reading
    if reader.cleaner and reader.cleaner.passages:  # Some of that boilerplate may be points.
        languages = reader.preprocessor.languages
        reader, reading = Reader.fit(docs, settings.text, model.reads_phrases, languages)
    reader = replace(reader, cutter=Cutter.of(reader.preprocessor.languages))
    whole = reader.with_passages(reading.unsorted, documents_of(docs))
    return reader, whole, whole.units.sorted()


def _words(
    model: Model, reader: Reader, inputs: Inputs, placed: Placement, sorted_corpus: Corpus
) -> Words:
    """What is known of each part's words: the model's weights, or else counts in its texts."""
    if (topic_word := model.topic_word()) is None:
        return count_placed(reader, inputs, placed)
    shares = placed.theta.mean(0, np.float64, where=placed.topics[:, None] >= 0)
    sample = representative_sample(sorted_corpus)[1]
    return WordWeights.learn(topic_word, shares, model.ranking, sample)


def count_placed(reader: Reader, inputs: Inputs, placed: Placement) -> TermCounts:
    """Each part's terms. A text with several counts for each of them."""
    if placed.marks is None:
        return reader.count_terms(inputs, placed.topics, placed.theta.shape[1])
    rows, parts = np.nonzero(placed.marks)
    return reader.count_terms(inputs.select(rows), parts, placed.theta.shape[1])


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
        english = _is_english(reading.texts, reader.preprocessor.languages)
        if found := _word_vectors(reading.corpus, tuple(vocabulary), spec, seed, english):
            notes["word_vectors"] = {"source": found.source, "coverage": found.coverage}
        return found.vectors if found else None

    return TrainingData(
        **vars(reading.inputs(None if vectors is None else vectors[reading.order])),
        vocabulary=vocabulary,
        languages=reader.preprocessor.languages,
        word_vectors=word_vectors,
        find_terms=lambda texts: reader.preprocessor.encode(texts).corpus,
    )


@contextmanager
def timed(timings: dict[str, float], stage: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    timings[stage] = round(timings.get(stage, 0) + time.perf_counter() - start, 3)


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
        fix = (
            Message(hint("Set {model.num_topics} to "), f"{most} or fewer")
            if most > 1
            else "Add documents"
        )
        raise TopicGraphError(
            f"There cannot be more topics ({asked}) than {what} ({most}). ",
            fix,
            hint(", or lower {text.min_df}."),
        )
    return asked


def _require_pairs(corpus: Corpus) -> None:
    if np.diff(corpus.counts.indptr).max(initial=0) < 2:
        raise TopicGraphError(
            hint(
                "No document has more than one word of the vocabulary, so there are no word "
                "pairs to learn from. If the texts are single words, count them instead. If not, "
                "lower {text.min_df}, or set {dataset.text_column} to longer texts."
            )
        )


def _encode_once(
    docs: object, reading: Reading, settings: Settings, encoder: SentenceEncoder
) -> np.ndarray | None:
    shared = shared_by(docs, documents_of(docs) if isinstance(docs, Records) else [])
    if (key := f"{encoder.name_or_folder} {settings.text.keep} {settings.by}") not in shared:
        shared[key] = sentence_vectors(reading.texts, None, encoder)
    return shared[key]


@per_corpus
def _word_vectors(
    corpus: Corpus, vocabulary: tuple[str, ...], spec: str, seed: int, english: bool
) -> WordVectors | None:
    return load_word_vectors(json.loads(spec), list(vocabulary), corpus, seed, english)


def _is_english(texts: list[str], languages: list[str]) -> bool:
    found = text_languages(texts[:: len(texts) // 2_000 + 1], languages)
    return is_english(texts, languages, language_shares(found))


def _largest_first(placed: Placement, count: int | None) -> np.ndarray:
    """The number of each of the model's topics. Those after the first ``count`` get -1."""
    sizes = np.bincount(placed.topics[placed.topics >= 0], minlength=placed.theta.shape[1])
    if placed.marks is not None:
        sizes = placed.marks.sum(0)
    numbers = np.full(len(sizes), -1)
    numbers[:count] = np.argsort(np.argsort(-sizes[:count], kind="stable"))
    return numbers
