"""What ``TopicModel`` asks of a model."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np

from topicgraph.metrics.likelihood import log_likelihood
from topicgraph.support.matrices import centered
from topicgraph.topics.ranking import Ranking
from topicgraph.training.data import Inputs, Run, TrainingData


@dataclass(frozen=True)
class Placement:
    """Where a model puts some documents.

    Attributes:
        theta: Their proportions of the model's topics.
        topics: Each one's topic, or -1.
        fits: Whether each is like its topic, if the model can tell.
        vectors: The documents as the model sees them, if that is more than ``theta``.
    """

    theta: np.ndarray
    topics: np.ndarray
    fits: np.ndarray | None = None
    vectors: np.ndarray | None = None


@dataclass(frozen=True)
class Sizes:
    """The dimensions that a saved model was fitted with."""

    num_words: int
    num_topics: int
    embedding_channels: int = 0


class Model(ABC):
    """Any topic model: a sampler, a set of centroids, a network.

    The constructor takes the model's options, each with an annotation and a default. For a VAE,
    subclass :class:`TopicModule` instead, which is wrapped in one of these.
    """

    chooses_num_topics = False
    """Whether :meth:`fit` accepts ``run.num_topics=None``."""
    takes_embeddings = False
    """Whether it can use a sentence vector with each document, in fitting and ever after."""
    ranking: Ranking = "cohesion"
    """How its top words are chosen."""
    warm_start: str | None = None
    """The other method, if any, whose topics it started from. A sweep's table tells the reader."""

    @abstractmethod
    def fit(self, data: TrainingData, run: Run) -> list[dict[str, float]] | None:
        """Learn the topics. It may return a history: for each epoch, ``epoch`` and ``loss``."""

    @abstractmethod
    def infer(self, inputs: Inputs) -> np.ndarray:
        """Topic proportions, ``(n, K)``. Each row sums to 1 and depends on its document alone."""

    @abstractmethod
    def topic_word(self) -> np.ndarray:
        """Each topic's distribution over the words, ``(K, V)``."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """All that the fitted model needs, as arrays and plain JSON values."""

    @abstractmethod
    def restore(self, state: dict[str, Any], sizes: Sizes, device: str) -> None:
        """The inverse of :meth:`state`, on a new instance with the same options."""

    def place(self, inputs: Inputs) -> Placement:
        """By default a document goes to its largest topic, if it has a known word."""
        theta = self.infer(inputs)
        return Placement(theta, np.where(inputs.corpus.lengths > 0, theta.argmax(1), -1))

    def topic_vectors(self) -> np.ndarray:
        """A row for each topic; topics that point the same way are alike."""
        return centered(np.sqrt(self.topic_word()))

    def log_likelihood(self, seen: Inputs, hidden: Inputs) -> float:
        """The log-probability of all the ``hidden`` words, given each document's ``seen`` ones."""
        return log_likelihood(self.infer(seen), self.topic_word(), hidden.corpus.counts)
