"""The edits that move texts, in a model by passage: they move passages instead."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topicgraph.edits import moves
from topicgraph.fitting.fitted import Fitted
from topicgraph.fitting.reading import Reader
from topicgraph.fitting.settings import examples_of
from topicgraph.support.matrices import unit
from topicgraph.topics.edits import Add, Correct, Edit

Move = Callable[[Fitted, Edit, Sequence[Any]], Fitted]


def move_passages(move: Move, fitted: Fitted, edit: Edit, documents: Sequence[Any]) -> Fitted:
    """``move`` on a model whose documents are the passages, which are already clean."""
    reader = fitted.reader
    facts = fitted.text_facts
    if isinstance(edit, Add):
        examples = examples_of(edit.name, edit.examples)
        edit = replace(edit, examples=moves.readable(fitted, examples).texts)
    elif isinstance(edit, Correct) and len(edit.texts) == len(edit.topics):
        texts = moves.readable(fitted, edit.texts).texts
        if not edit.are_passages:
            topics = list(map(fitted.topics.find, edit.topics))
            parts = [np.flatnonzero(fitted.topics.mapping == topic)[-1] for topic in topics]
            facts = facts.corrected(texts, parts)
            texts = [_nearest(fitted, *pair) for pair in zip(texts, topics, strict=True)]
        edit = replace(edit, texts=texts)
    flat = replace(fitted, reader=Reader(None, reader.preprocessor))
    edited = move(flat, edit, reader.read(documents).units.texts)
    reader = replace(reader, preprocessor=edited.reader.preprocessor)
    return replace(edited, reader=reader, text_facts=facts)


def _nearest(fitted: Fitted, text: str, topic: int) -> str:
    """The passage of a cleaned text that is most about a topic."""
    reader = replace(fitted.reader, cleaner=None)
    found = replace(fitted, reader=reader).label([text]).of_passages
    assert found is not None
    assert found.vectors is not None
    if not found.vectors.any():
        return text
    direction = unit(fitted.topics.vectors(fitted.model.topic_vectors()))[topic]
    likeness = found.vectors @ direction + 2 * (found.topics == topic)
    return found.reading.texts[np.where(found.vectors.any(1), likeness, -np.inf).argmax()]
