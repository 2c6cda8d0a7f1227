"""The edits that move texts between topics. The model makes the parts, and here they get words."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from scipy.special import bdtr

from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted, LastUpdate
from topicgraph.fitting.settings import editable, examples_of
from topicgraph.models.protocol import EditableModel
from topicgraph.support.checks import AtLeastTwo, check_value
from topicgraph.support.matrices import unit
from topicgraph.text.strings import as_text
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.edits import Add, Correct, Split
from topicgraph.training.data import Inputs

_MAX_TEXTS = 20_000
_MAX_COPIES = 12  # A new text that is often repeated may be a theme, but must not outvote the rest.
_QUIET_SHARE = 0.2  # of its usual share; a topic with less has gone quiet, unless by chance
_SAME_PARENT = 0.4  # the cosine with an old topic from which a new one gets its parent


def split(fitted: Fitted, edit: Split, documents: Sequence[Any]) -> Fitted:
    into = check_value("into", edit.into, AtLeastTwo)
    model = editable(fitted.model, fitted.name, "Splitting a topic")
    topics = fitted.topics
    number = topics.find(edit.topic)
    own = list(compress(documents, fitted.label(documents).topics == number))
    sample = _sample(fitted, model, own)
    sources = np.flatnonzero(topics.mapping == number)
    divided = model.split(sources, sample, into) if len(sample.texts) >= into else None
    if divided is None:
        raise TopicGraphError(
            f"The documents have {len(sample.texts):,} different texts of {topics.ids[number]}, "
            f"which is too few to make {into} topics. Pass more documents, or lower into."
        )
    edited, terms = _with_new_parts(fitted, divided, own, sources)
    rank = np.argsort(np.argsort(-terms.sizes[len(topics.mapping) :], kind="stable"))
    mapping = np.append(topics.mapping, np.where(rank == 0, number, len(topics) + rank - 1))
    parents = [topics.parents[number]] * (into - 1)
    unnamed = topics.update("suggested", {number: ""})
    return replace(edited, topics=unnamed.add(terms, mapping, parents))


def add(fitted: Fitted, edit: Add, documents: Sequence[Any]) -> Fitted:
    model = editable(fitted.model, fitted.name, "Adding a topic")
    examples = examples_of(edit.name, edit.examples)
    taken = [*fitted.topics.names, *fitted.topics.ids, *fitted.topics.retired]
    if edit.name.strip().casefold() in map(str.casefold, taken):
        raise TopicGraphError(f"There is a topic called {edit.name!r}: choose another name.")
    pool = _sample(fitted, model, documents)
    usual_size = len(pool.texts) / len(fitted.topics)
    grown = model.add(readable(fitted, examples), pool, usual_size)
    edited = _with_new_topics(fitted, grown, [*examples, *documents], len(documents), edit.name)
    return replace(edited, topics=edited.topics.rename({len(fitted.topics): edit.name}))


def correct(fitted: Fitted, edit: Correct) -> Fitted:
    model = editable(fitted.model, fitted.name, "Correcting a row")
    if len(edit.topics) != len(edit.texts):
        raise TopicGraphError(
            f"There are {len(edit.texts)} texts and {len(edit.topics)} topics: give one each."
        )
    if not edit.texts:
        return fitted
    # A topic's last part is never one that a split has emptied.
    mapping = fitted.topics.mapping
    parts = [np.flatnonzero(mapping == fitted.topics.find(key))[-1] for key in edit.topics]
    return replace(fitted, model=model.correct(readable(fitted, edit.texts), np.array(parts)))


def update(fitted: Fitted, documents: Sequence[Any]) -> Fitted:
    model = editable(fitted.model, fitted.name, "An update")
    sample = _sample_with_repeats(fitted, model, documents)
    if not sample.texts:
        raise TopicGraphError("None of the documents has a word that the model can read.")
    edited = fitted
    grown = model.grow(sample)
    if len(grown.topic_vectors()) > len(fitted.topics.mapping):
        edited = _with_new_topics(fitted, grown, documents, len(documents))

    found = edited.label(documents)
    old = len(fitted.topics)
    sizes = np.bincount(found.topics[found.topics >= 0], minlength=old)[:old]
    shares = fitted.topics.shares / fitted.topics.shares.sum()
    is_quiet = sizes < _QUIET_SHARE * shares * sizes.sum()
    is_quiet &= bdtr(sizes, sizes.sum(), shares) < 0.05 / old
    ids = edited.topics.ids
    quiet = [ids[topic] for topic in np.flatnonzero(is_quiet)]
    news = LastUpdate(ids[old:], quiet, found.reading.corpus.fingerprint)
    return replace(edited, last_update=news)


def readable(fitted: Fitted, documents: Sequence[Any]) -> Inputs:
    """Texts that are to stand for a topic; or an error, if one cannot."""
    model = editable(fitted.model, fitted.name, "Correcting a row")
    inputs = fitted.reader.whole.read(documents).inputs()
    inputs.require(model.can_read(inputs), list(map(as_text, documents)))
    return inputs


def _sample(fitted: Fitted, model: EditableModel, documents: Sequence[Any]) -> Inputs:
    inputs = fitted.reader.read(documents).inputs()
    sample = inputs.select(inputs.distinct_sample(_MAX_TEXTS, needs_terms=False)[0])
    return sample.select(np.flatnonzero(model.can_read(sample)))


def _sample_with_repeats(fitted: Fitted, model: EditableModel, documents: Sequence[Any]) -> Inputs:
    """Bare numbers and stray keys are left out: they are alike too, but are no theme."""
    inputs = fitted.reader.read(documents).inputs()
    rows, copies = inputs.distinct_sample(_MAX_TEXTS, needs_terms=False)
    rows = np.repeat(rows, np.sqrt(copies).astype(int).clip(max=_MAX_COPIES))
    chosen = [documents[row] for row in rows]
    has_terms = fitted.reader.extended(chosen).read(chosen).corpus.lengths > 0
    sample = inputs.select(rows)
    is_placed = model.place(sample).topics >= 0
    rest = np.flatnonzero(has_terms & ~is_placed)
    is_placed[rest] = model.can_read(sample.select(rest))
    return sample.select(np.flatnonzero(is_placed))


def _with_new_topics(
    fitted: Fitted, grown: EditableModel, documents: Sequence[Any], total: int, parent: str = ""
) -> Fitted:
    """Each new part of the ``grown`` model becomes a topic, named from its ``documents``.

    Its share is of ``total`` texts, if there were any. It gets ``parent`` if it is near no topic.
    """
    topics = fitted.topics
    first = len(topics.mapping)
    is_taken = grown.place(fitted.reader.read(documents).inputs()).topics >= first
    taken = list(compress(documents, is_taken))
    scale = _terms(fitted).sizes.sum() / total if total else 1
    edited, terms = _with_new_parts(fitted, grown, taken, scale=scale)
    old, new = np.split(grown.topic_vectors(), [first])
    cosines = unit(new) @ unit(topics.vectors(old)).T
    parents = [
        topics.parents[row.argmax()] if row.max() >= _SAME_PARENT else parent for row in cosines
    ]
    mapping = np.append(topics.mapping, len(topics) + np.arange(len(new)))
    return replace(edited, topics=topics.add(terms, mapping, parents))


def _with_new_parts(
    fitted: Fitted,
    model: EditableModel,
    documents: Sequence[Any],
    emptied: np.ndarray | None = None,
    scale: float = 1,
) -> tuple[Fitted, TermCounts]:
    """The edited ``model``, and the terms of all its parts. The topics are still the old ones."""
    reader = fitted.reader.extended(documents)
    inputs = reader.read(documents).inputs()
    first = len(fitted.topics.mapping)
    parts = (model.place(inputs).topics - first).clip(min=-1)
    new = reader.count_terms(inputs, parts, len(model.topic_vectors()) - first)
    return replace(fitted, reader=reader, model=model), _terms(fitted).joined(new, emptied, scale)


def _terms(fitted: Fitted) -> TermCounts:
    assert isinstance(fitted.topics.words, TermCounts)
    return fitted.topics.words
