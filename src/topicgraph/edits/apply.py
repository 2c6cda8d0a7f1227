"""The edits that move texts between topics, and so need the distilled model's vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import bdtr

from topicgraph.edits.workbook_edits import read_edits
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted, Update
from topicgraph.fitting.settings import examples_of, only_distilled
from topicgraph.io.in_memory import documents_of
from topicgraph.models.distilled import growth
from topicgraph.models.distilled.model import Distilled, distinct_sample
from topicgraph.models.distilled.regions import Regions, Rule
from topicgraph.store.pending_edits import fingerprint, typed_cells
from topicgraph.store.run_files import WORKBOOK
from topicgraph.store.run_records import read_run_chunks
from topicgraph.support.matrices import one_blas_thread, unit
from topicgraph.text.strings import as_text, counted
from topicgraph.topics import tree
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.taxonomy import TopicKey

_MAX_TEXTS = 20_000
_MAX_COPIES = 12  # A new text that is often repeated may be a theme, but must not outvote the rest.
_QUIET_SHARE = 0.2  # of its usual share; a topic with less has gone quiet, unless by chance
_SAME_PARENT = 0.4  # the cosine with an old topic from which a new one gets its parent


@one_blas_thread()
def split_topic(fitted: Fitted, topic: TopicKey, docs: object, into: int) -> Fitted:
    """The largest piece keeps the topic's number and id. The others come last."""
    model, topics = _distilled(fitted, "split_topic"), fitted.topics
    number, documents = topics.find(topic), documents_of(docs)
    own = [documents[row] for row in np.flatnonzero(fitted.label(documents).topics == number)]
    vectors, sources = _sample_vectors(fitted, own), np.flatnonzero(topics.mapping == number)
    regions = None
    if len(vectors) >= into:
        regions = growth.splitting(model.regions, sources, vectors, into, model.seed)
    if regions is None:
        raise TopicGraphError(
            f"The documents have {len(vectors):,} different texts of {topics.ids[number]}, which "
            f"is too few to make {into} topics. Pass more documents, or lower into."
        )
    edited, terms = _with_regions(fitted, regions, own, sources)
    first = len(topics.mapping)
    pieces = np.argsort(np.argsort(-terms.sizes[first:], kind="stable"))
    mapping = np.append(topics.mapping, np.where(pieces == 0, number, len(topics) + pieces - 1))
    parents = [topics.parents[number]] * (into - 1)
    edited.topics = topics.update("suggested", {number: ""}).add(terms, mapping, parents)
    return edited


@one_blas_thread()
def add_topic(fitted: Fitted, name: str, examples: object, docs: object) -> Fitted:
    model, examples = _distilled(fitted, "add_topic"), examples_of(name, examples)
    taken = [*fitted.topics.names, *fitted.topics.ids, *fitted.topics.retired]
    if name.strip().casefold() in map(str.casefold, taken):
        raise TopicGraphError(f"There is a topic called {name!r}: choose another name.")
    documents = documents_of(() if docs is None else docs)
    own, pool = _vectors(fitted, examples), _sample_vectors(fitted, documents)
    rows = growth.around(own, pool, len(pool) / len(fitted.topics))
    regions = growth.adding(
        model.regions, [np.vstack([own, pool[rows]])], model.seed, growth.MARGIN
    )
    regions = regions.with_rule(Rule("correct", own, np.full(len(own), len(regions.centers) - 1)))
    edited = _with_new_topics(fitted, regions, [*examples, *documents], len(documents), name)
    edited.topics = edited.topics.rename({len(fitted.topics): name})
    return edited


def correct(fitted: Fitted, texts: object, topics: Iterable[TopicKey] | TopicKey) -> Fitted:
    model, documents = _distilled(fitted, "correct"), documents_of(texts)
    is_one = isinstance(topics, str) or not isinstance(topics, Iterable)
    keys = [topics] * len(documents) if is_one else list(topics)  # type: ignore[arg-type]
    if len(keys) != len(documents):
        raise TopicGraphError(
            f"There are {len(documents)} texts and {len(keys)} topics: give one each."
        )
    if not documents:
        return fitted
    # A topic's last part is never one that a split has emptied.
    parts = [np.flatnonzero(fitted.topics.mapping == fitted.topics.find(key))[-1] for key in keys]
    # Of two corrections of one text the first would win, so they are given last to first.
    rule = Rule("correct", _vectors(fitted, documents)[::-1], np.array(parts)[::-1])
    return replace(fitted, model=model.edited(model.regions.with_rule(rule)))


@one_blas_thread()
def update(fitted: Fitted, docs: object) -> Fitted:
    model, documents = _distilled(fitted, "update"), documents_of(docs)
    vectors, edited = _readable_vectors(fitted, documents), replace(fitted)
    if not len(vectors):
        raise TopicGraphError("None of the documents has a word that the model can read.")
    if themes := growth.new_themes(model.regions, vectors, model.seed):
        regions = growth.adding(model.regions, [vectors[rows] for rows in themes], model.seed)
        edited = _with_new_topics(fitted, regions, documents, len(documents))
    found, old = edited.label(documents), len(fitted.topics)
    sizes = np.bincount(found.topics[found.topics >= 0], minlength=old)[:old]
    shares = fitted.topics.shares / fitted.topics.shares.sum()
    is_quiet = sizes < _QUIET_SHARE * shares * sizes.sum()
    is_quiet &= bdtr(sizes, sizes.sum(), shares) < 0.05 / old
    ids = edited.topics.ids
    quiet = [ids[topic] for topic in np.flatnonzero(is_quiet)]
    return replace(edited, last_update=Update(ids[old:], quiet, found.reading.corpus.fingerprint))


def apply_workbook(fitted: Fitted, run: Path) -> tuple[Fitted, list[str]]:
    """The model with all that was typed into a run's workbook, and what to tell of it."""
    topics, texts = fitted.topics, (text for chunk in read_run_chunks(run) for text in chunk.texts)

    def check(text: object) -> None:
        _distilled(fitted, "Correcting a row")
        _vectors(fitted, [text])

    path = run / WORKBOOK
    typed = typed_cells(path)
    edits = read_edits(path, topics.ids, topics.names, topics.parents, texts, check)
    topics = (
        topics.merge(edits.merges, into_first=True)
        .drop(edits.drops)
        .rename(dict(edits.names.items()))
    )
    count = tree.suggested_count(len(topics))
    suggested = topics.group(count, fitted.model.topic_vectors()).parents
    parents = {key: name or suggested[topics.find(key)] for key, name in edits.parents.items()}
    edited = replace(fitted, topics=topics.set_parents(parents))  # type: ignore[arg-type]
    if rows := edits.corrections:
        edited = correct(edited, [edits.texts[row] for row in rows], list(rows.values()))
    edited.carried = replace(fitted.carried, applied_edits=fingerprint(typed))
    counts = {
        "renamed": len(edits.names),
        "given a parent": len(edits.parents),
        "merged into others": sum(len(group) - 1 for group in edits.merges),
        "dropped": len(edits.drops),
    }
    done = [f"{counted(count, 'topic')} {what}" for what, count in counts.items() if count]
    done += [f"{counted(len(rows), 'row')} corrected"] * bool(rows)
    summary = f"Applied: {', '.join(done)}." if done else "Nothing was changed in the workbook."
    return edited, [*edits.notes, summary]


def _distilled(fitted: Fitted, what: str) -> Distilled:
    if not isinstance(fitted.model, Distilled):
        raise only_distilled(what, fitted.name)
    return fitted.model


def _vectors(fitted: Fitted, documents: Sequence[Any]) -> np.ndarray:
    inputs = fitted.reader.read(documents).inputs()
    return _distilled(fitted, "").embed_examples(inputs, list(map(as_text, documents)))


def _sample_vectors(fitted: Fitted, documents: Sequence[Any]) -> np.ndarray:
    inputs = fitted.reader.read(documents).inputs()
    rows, _ = distinct_sample(inputs, _MAX_TEXTS, needs_terms=False)
    vectors = _distilled(fitted, "").embed(inputs.select(rows))
    return vectors[vectors.any(1)]


def _readable_vectors(fitted: Fitted, documents: Sequence[Any]) -> np.ndarray:
    """Of a sample with repeats. Bare numbers and stray keys are alike too, but are no theme."""
    inputs = fitted.reader.read(documents).inputs()
    rows, copies = distinct_sample(inputs, _MAX_TEXTS, needs_terms=False)
    rows = np.repeat(rows, np.sqrt(copies).astype(int).clip(max=_MAX_COPIES))
    sample, model = [documents[row] for row in rows], _distilled(fitted, "")
    has_terms = fitted.reader.extended(sample).read(sample).corpus.lengths > 0
    vectors = model.embed(inputs.select(rows))
    return vectors[vectors.any(1) & (has_terms | (model.place(inputs.select(rows)).topics >= 0))]


def _with_new_topics(
    fitted: Fitted, regions: Regions, documents: list[Any], total: int, parent: str = ""
) -> Fitted:
    """Each new part of ``regions`` becomes a topic, named from its ``documents``.

    Its share is of ``total`` texts, if there were any. It gets ``parent`` if it is near no topic.
    """
    topics, first = fitted.topics, len(fitted.topics.mapping)
    trial = _distilled(fitted, "").edited(regions)
    is_taken = trial.place(fitted.reader.read(documents).inputs()).topics >= first
    taken = [documents[row] for row in np.flatnonzero(is_taken)]
    scale = trial.terms.sizes.sum() / total if total else 1
    edited, terms = _with_regions(fitted, regions, taken, scale=scale)
    new = regions.centers[first:]
    cosines = new @ unit(topics.vectors(regions.centers[:first])).T
    parents = [
        topics.parents[row.argmax()] if row.max() >= _SAME_PARENT else parent for row in cosines
    ]
    mapping = np.append(topics.mapping, len(topics) + np.arange(len(new)))
    edited.topics = topics.add(terms, mapping, parents)
    return edited


def _with_regions(
    fitted: Fitted,
    regions: Regions,
    documents: Sequence[Any],
    emptied: np.ndarray | None = None,
    scale: float = 1,
) -> tuple[Fitted, TermCounts]:
    """The model with the terms of its new parts counted. Its topics are still the old ones."""
    reader = fitted.reader.extended(documents)
    model, inputs = _distilled(fitted, ""), reader.read(documents).inputs()
    first = len(model.terms.sizes)
    parts = (model.edited(regions).place(inputs).topics - first).clip(min=-1)
    vocabulary = reader.preprocessor.vocabulary
    is_main = reader.in_main_language(inputs.texts)
    new = TermCounts.count(inputs.corpus, parts, len(regions.centers) - first, vocabulary, is_main)
    terms = model.terms.joined(new, emptied, scale)
    return replace(fitted, reader=reader, model=model.edited(regions, terms)), terms
