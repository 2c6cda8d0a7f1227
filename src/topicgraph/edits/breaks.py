"""Which topics an edit has changed in a way that earlier counts cannot follow."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from topicgraph.fitting.fitted import Fitted, Labelled
from topicgraph.fitting.settings import examples_of
from topicgraph.topics.edits import Add, Correct, Edit, Split, Teach

_TEXTS = 5_000
_TEXTS_FOR_TEACHING = 1_500  # It moves many, and is done again and again.
_MOVED = 0.02  # A topic that lost or gained less than this part of its texts is the same topic.


def unsettled_topics(
    before: Fitted, after: Fitted, edit: Edit, documents: Sequence[Any]
) -> list[str]:
    """The ids of the old topics that lost or gained texts, as far as ``documents`` show it.

    A text that did not fit its topic is not counted as lost: it is of a theme that came later.
    """
    if after.model is before.model or isinstance(edit, Correct):
        return []
    if isinstance(edit, Split):
        return [before.topics.ids[before.topics.find(edit.topic)]]
    most = _TEXTS_FOR_TEACHING if isinstance(edit, Teach) else _TEXTS
    sample = list(documents[:: len(documents) // most + 1])
    if isinstance(edit, Add):
        sample += examples_of(edit.name, edit.examples)
    if not sample:
        return before.topics.ids
    found = before.label(sample)
    old = _mentions(before, found)
    new = _mentions(after, after.label(sample))
    fits = np.ones(len(sample), bool) if found.fits is None else found.fits
    sizes = Counter(topic_id for _, topic_id in old)
    moved = Counter(topic_id for row, topic_id in old - new if fits[row])
    moved.update(topic_id for _, topic_id in new - old)
    return [i for i in before.topics.ids if moved[i] and moved[i] >= _MOVED * sizes[i]]


def _mentions(fitted: Fitted, found: Labelled) -> set[tuple[int, str]]:
    ids = np.array(fitted.topics.ids)[found.mentions.topics]
    return set(zip(found.mentions.rows.tolist(), ids.tolist(), strict=True))
