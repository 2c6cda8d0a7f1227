"""What ``TopicModel`` asks of a model."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from topicgraph.metrics.likelihood import log_likelihood
from topicgraph.support.matrices import centered
from topicgraph.topics.ranking import Ranking
from topicgraph.training.codes import Lessons, WholeRows
from topicgraph.training.data import Inputs, Run, TrainingData


@dataclass(frozen=True)
class Placement:
    """Where a model puts some documents.

    Attributes:
        theta: Their proportions of the model's topics.
        topics: Each one's topic, or -1.
        fits: Whether each is like its topic, if the model can tell.
        vectors: The documents as the model sees them, if that is more than ``theta``.
        marks: Documents by topics, if one can have more than its main topic.
        no_code: Whether each has no topic because none of the user's codes applies.
    """

    theta: np.ndarray
    topics: np.ndarray
    fits: np.ndarray | None = None
    vectors: np.ndarray | None = None
    marks: np.ndarray | None = None
    no_code: np.ndarray | None = None


@dataclass(frozen=True)
class Sizes:
    """The dimensions that a saved model was fitted with."""

    num_words: int
    num_topics: int
    embedding_channels: int = 0


class Model(ABC):
    """Any topic model: a sampler, a set of centroids, a network.

    The constructor takes the model's options, each with an annotation and a default. For a VAE,
    subclass :class:`TopicModule` instead, which is wrapped in one of these. The attributes declare
    what a model can do; nothing else about it is ever asked.
    """

    chooses_num_topics = False
    """Whether :meth:`fit` accepts ``run.num_topics=None``."""
    takes_embeddings = False
    """Whether it can use a sentence vector with each document, in fitting and ever after."""
    is_taught = False
    """Whether those vectors, or a sentence encoder that it opens itself, only teach it once."""
    trains = True
    """Whether it takes training settings. If not, they are refused."""
    reads_phrases = False
    """Whether its vocabulary has phrases, and one form of each word. Such terms overlap."""
    finds_themes = False
    """Whether it heeds ``run.by_passage``. Reviews are then cut into passages by default."""
    places_rare_words = False
    """Whether a pretrained vector is all it needs of a word. Short texts then keep rare ones."""
    runs_in_workers = False
    """Whether many texts are best labelled in a process for each core, which loads it anew."""
    ranking: Ranking = "cohesion"
    """How its top words are chosen."""
    warm_start: str | None = None
    """The other method, if any, whose topics it started from. A sweep's table tells the reader."""
    notes: Mapping[str, Any] = MappingProxyType({})
    """Facts about its fit, for ``metrics.json``."""

    @abstractmethod
    def fit(self, data: TrainingData, run: Run) -> list[dict[str, float]] | None:
        """Learn the topics. It may return a history: for each epoch, ``epoch`` and ``loss``."""

    @abstractmethod
    def infer(self, inputs: Inputs) -> np.ndarray:
        """Topic proportions, ``(n, K)``. Each row sums to 1 and depends on its document alone."""

    @abstractmethod
    def topic_word(self) -> np.ndarray | None:
        """Each topic's distribution over the words, ``(K, V)``.

        With ``None``, they are counted in each topic's texts. It then needs :meth:`topic_vectors`.
        """

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """All that the fitted model needs, as arrays and plain JSON values."""

    @abstractmethod
    def restore(self, state: dict[str, Any], sizes: Sizes, device: str) -> None:
        """The inverse of :meth:`state`, on a new instance with the same options."""

    def texts_needed(self, num_topics: int | None) -> float:
        """How many different texts it learns from. If that is finite, a large file is streamed."""
        return math.inf

    def place(self, inputs: Inputs) -> Placement:
        """By default a document goes to its largest topic, if it has a known word.

        A model that can tell a misfit says so in ``fits``.
        """
        theta = self.infer(inputs)
        return Placement(theta, np.where(inputs.corpus.lengths > 0, theta.argmax(1), -1))

    def topic_vectors(self) -> np.ndarray:
        """A row for each topic; topics that point the same way are alike."""
        if (topic_word := self.topic_word()) is None:
            raise NotImplementedError("A model without topic_word must define topic_vectors.")
        return centered(np.sqrt(topic_word))

    def log_likelihood(self, seen: Inputs, hidden: Inputs) -> float:
        """The log-probability of all the ``hidden`` words, given each document's ``seen`` ones."""
        if (topic_word := self.topic_word()) is None:
            raise NotImplementedError("A model without topic_word has no likelihood of its own.")
        return log_likelihood(self.infer(seen), topic_word, hidden.corpus.counts)


class EditableModel(Model):
    """A model that takes seeds (``data.seeds``), and the edits that move texts between topics.

    Its own topics are *parts*. An edit returns a changed copy, in which new parts come last and no
    text moves except into those, or as it was corrected. A part's words are counted in its texts.
    """

    def topic_word(self) -> None:
        return None

    def infer(self, inputs: Inputs) -> np.ndarray:
        return self.place(inputs).theta

    @abstractmethod
    def place(self, inputs: Inputs) -> Placement: ...

    @abstractmethod
    def topic_vectors(self) -> np.ndarray: ...

    @abstractmethod
    def can_read(self, inputs: Inputs) -> np.ndarray:
        """Whether each text could stand for a topic. Edits are given no other texts."""

    @abstractmethod
    def split(self, parts: np.ndarray, texts: Inputs, into: int) -> Self | None:
        """New parts for all ``texts`` of these ``parts``; ``None`` if they differ too little."""

    @abstractmethod
    def add(self, examples: Inputs, pool: Inputs, usual_size: float) -> Self:
        """One new part, for the ``examples`` and those of the ``pool`` that belong with them."""

    @abstractmethod
    def correct(self, texts: Inputs, parts: np.ndarray) -> Self:
        """Each text in its part from now on. Of two corrections of one text, the later counts."""

    @abstractmethod
    def grow(self, texts: Inputs) -> Self:
        """A new part for each theme of these ``texts`` that has none."""


class TeachableModel(EditableModel):
    """A model that takes a frame of the user's codes (``data.frame``), and rows that they coded.

    A closed frame's model may have further parts, which it gives to no text.
    """

    @property
    @abstractmethod
    def has_codes(self) -> bool:
        """Whether it has a frame, or was taught. It is then asked for :meth:`place_documents`."""

    @property
    @abstractmethod
    def gives_several(self) -> bool:
        """Whether its placements have ``marks``, also for whole texts."""

    @abstractmethod
    def place_documents(self, documents: WholeRows) -> Placement:
        """:meth:`place` for their units. A document that was taught gets just its own codes."""

    @abstractmethod
    def teach(self, lessons: Lessons, topics: np.ndarray) -> Self:
        """Having learned these rows too. ``topics`` has each part's topic, or -1."""

    @abstractmethod
    def suggest(self, documents: WholeRows, copies: np.ndarray, count: int) -> np.ndarray:
        """Up to ``count`` of these different documents, those most worth coding first."""

    @abstractmethod
    def knows(self, originals: Sequence[str], vectors: np.ndarray | None = None) -> np.ndarray:
        """Whether each text was taught; or corrected, if its placement's ``vectors`` are given."""
