"""A model by passage: when one is chosen, and how its passages' labels become the texts'."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy import sparse

from topicgraph.fitting.reading import Reader, Reading
from topicgraph.models.protocol import Placement
from topicgraph.support.matrices import membership, unit
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.reviews import Encode, are_reviews
from topicgraph.topics.labels import Labels, Mentions
from topicgraph.vectors.teacher import load_teacher
from topicgraph.wording import Message, hint

_OK, _DROPPED, _NO_THEME = map(STATUSES.index, ("ok", "dropped", "no_theme"))
_CHOICES = {
    True: hint(
        "These texts read as reviews, so each passage gets a topic. {by=text} keeps them whole."
    ),
    False: hint("Each text gets one topic. {by=passage} gives one to each point that it makes."),
}


def looks_like_reviews(reader: Reader, reading: Reading, encoder: str | None, device: str) -> bool:
    """Only the default teacher is known to tell opinions, in languages that have no word list."""

    def encode(texts: Sequence[str]) -> np.ndarray:
        return load_teacher(None, False, device).encode(texts)

    teacher: Encode | None = encode if encoder is None else None
    words = reader.preprocessor
    return not words.from_tokens and are_reviews(reading.texts, words.languages, teacher)


def choice_note(by_passage: bool) -> Message:
    return _CHOICES[by_passage]


@dataclass(frozen=True)
class TextFacts:
    """What a model by passage knows of whole texts. It goes by the model's own parts.

    Attributes:
        reach: The share of the training texts that mention each fitted part.
        mains: The main part of each corrected text, by its digest.
        by_clarity: Whether a passage weighs its :func:`clarity`, and not its topic's proportion.
            The user's codes need not lie around their centres, and so do without.
    """

    reach: Sequence[float] = ()
    mains: Mapping[str, int] = field(default_factory=dict)
    by_clarity: bool = False

    def with_reach(self, labels: Labels, mapping: np.ndarray) -> Self:
        sizes = labels.mentions.members(len(labels.topics), len(mapping)).sum(0)
        answers = np.count_nonzero(labels.status != STATUSES.index("no_answer"))
        return replace(self, reach=(sizes[mapping] / answers).tolist())

    def corrected(self, texts: Sequence[str], parts: Sequence[int]) -> Self:
        mains = dict(zip(map(_digest, texts), map(int, parts), strict=True))
        return replace(self, mains={**self.mains, **mains})

    def shares(self, of_passages: np.ndarray, mapping: np.ndarray) -> np.ndarray:
        """Each topic's share of the training texts, given each part's share of their passages.

        The texts are gone, so for a topic that was merged, split or added it is an estimate.
        """
        known = of_passages[: len(self.reach)]
        reach = np.where(known > 0, self.reach, 0)
        added = of_passages[len(known) :] * reach.sum() / max(known.sum(), 1e-9)
        silence = np.log1p(-np.append(reach, added).clip(max=1 - 1e-12))
        return -np.expm1(silence @ membership(mapping, mapping.max() + 1))


def clarity(placed: Placement, centers: np.ndarray) -> np.ndarray:
    """How much of each passage its main topic explains.

    Unlike a proportion, it does not depend on what other topics lie near. So a text and its
    translation agree more often on the main one.
    """
    assert placed.vectors is not None
    return np.einsum("ij,ij->i", placed.vectors, centers[placed.topics]).clip(min=0) ** 2


def gathered(
    reading: Reading,
    labels: Labels,
    clarities: np.ndarray | None,
    facts: TextFacts,
    mapping: np.ndarray,
) -> Labels:
    """The labels of some texts, from those of their passages.

    A text's proportions are the room that each topic takes in it, and the largest is its main one.
    """
    assert reading.passages is not None
    passages, own = reading.passages, labels.mentions
    count, num_topics = len(reading.texts), labels.theta.shape[1]
    points = Mentions(passages.rows[own.rows], own.topics, passages.cell_spans[own.rows], own.rows)

    lengths = np.sqrt(np.maximum(passages.reading.corpus.lengths[own.rows], 1))
    shares = labels.theta[own.rows, own.topics]
    if clarities is not None:  # A further topic of a passage keeps its proportion to the main one.
        of_mains = labels.theta[own.rows, labels.topics[own.rows]]
        shares = clarities[own.rows] * np.minimum((shares + 1e-9) / (of_mains + 1e-9), 1)
    weights = (lengths * np.maximum(shares, 0.01)).astype(np.float32)
    room = sparse.coo_array((weights, (points.rows, points.topics)), (count, num_topics)).toarray()
    has_topic = room.any(1)
    if facts.mains:
        for row, digest in enumerate(map(_digest, reading.texts)):
            topic = mapping[facts.mains[digest]] if digest in facts.mains else -1
            if topic >= 0 and room[row, topic]:
                room[row, topic] = room[row].sum()
    topics = np.where(has_topic, room.argmax(1), -1)
    room[~has_topic] = 1

    def any_of(chosen: np.ndarray) -> np.ndarray:
        return np.bincount(passages.rows[chosen], minlength=count) > 0

    status = np.select(
        [has_topic, any_of(labels.status == _DROPPED), reading.status == _OK],
        [_OK, _DROPPED, _NO_THEME],
        reading.status.astype(int),
    ).astype(np.uint8)
    fits = None if labels.fits is None else any_of(labels.fits)
    vectors = labels.vectors
    if vectors is not None:
        is_main = own.topics == topics[points.rows]
        cells = (weights[is_main], (points.rows[is_main], own.rows[is_main]))
        vectors = unit(sparse.csr_array(cells, (count, len(vectors))) @ vectors)
    return Labels(room / room.sum(1, keepdims=True), topics, status, fits, vectors, points)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
