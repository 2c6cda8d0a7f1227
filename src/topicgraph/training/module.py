"""What the training loop asks of a network."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import torch
from torch import Tensor

from topicgraph.discovery.thresholds import DiscoveryOptions
from topicgraph.errors import TopicGraphError
from topicgraph.graphs.bags import Bags, Documents
from topicgraph.nn import TopicHead
from topicgraph.topics.ranking import Ranking
from topicgraph.training.data import OptimizerName, TrainingData
from topicgraph.wording import hint

Init = Literal["spectral", "random", "distilled"]


@dataclass(frozen=True, kw_only=True)
class Schedule:
    """How a model likes to be trained. The ``trainer.*`` settings override all but the last two.

    Attributes:
        patience: Stop after this many epochs without a lower loss; 0 never stops early.
        max_steps: Stop after this many updates, even within an epoch.
        coherence_every: Score the topics after every so many epochs, and after the last.
        keep_best: End with the weights of the most coherent of those epochs.
        tensorboard: Write each epoch's values for TensorBoard, beside the checkpoint.
        epoch_size: The most documents in an epoch. A larger corpus is sampled anew each epoch.
        warm_steps: How long the encoder is fitted to the warm start's clusters.
    """

    max_epochs: int = 50
    batch_size: int = 200
    learning_rate: float = 2e-3
    optimizer: OptimizerName = "adam"
    patience: int = 10
    max_steps: int | None = None
    coherence_every: int | None = None
    keep_best: bool = False
    tensorboard: bool = False
    epoch_size: int | None = None
    warm_steps: int = 200


@dataclass(frozen=True, kw_only=True)
class WarmStart:
    """Topics found by clustering, for a model to start from.

    Attributes:
        word_features: The word graph's spectrum, ``(V, D)``, most important column first.
        word_counts: How often each word occurs in each cluster, ``(V, K)``.
        rows: The documents that were clustered.
        clusters: The cluster of each of those.
    """

    word_features: Tensor
    word_counts: Tensor
    rows: Tensor
    clusters: Tensor

    def leading_features(self, channels: int) -> Tensor:
        """The first ``channels`` word features, padded with zeros; rows have a length near 1."""
        missing = channels - self.word_features.size(1)
        return torch.nn.functional.pad(self.word_features, (0, missing))


class TopicModule(torch.nn.Module):
    """A model of the zoo: an encoder in front of a :class:`~topicgraph.nn.TopicHead`.

    A subclass takes ``(num_words, num_topics)`` and then its options, each with an annotation and
    a default. It sets ``head`` and defines :meth:`encode`; all else is optional. Whatever it needs
    after training must be in its ``state_dict``, with shapes that follow from its arguments,
    or among the numbers in its ``constants``.
    """

    head: TopicHead
    sample_size: int = 1
    """How many documents make one training sample."""
    takes_embeddings: ClassVar[bool] = False
    """Whether the constructor takes the keyword ``embedding_channels``."""
    skips_duplicates: bool = False
    """Whether to train on one copy of each text."""
    discovery: ClassVar[DiscoveryOptions] = DiscoveryOptions()
    """How the warm start finds its clusters."""
    steps_done: int = 0
    """How many updates the loop has made, for a loss that changes during training."""
    num_ranks: int = 1
    """How many processes share each batch, for a loss that needs all of it."""

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "spectral",
        ranking: Ranking = "cohesion",
    ) -> None:
        super().__init__()
        self.num_words = num_words
        self.num_topics = num_topics
        self.init = init
        self.ranking = ranking
        self.constants: dict[str, float] = {}

    @classmethod
    def places_rare_words(cls, options: Mapping[str, Any]) -> bool:
        """Whether, with these options, a pretrained vector is all that it needs of a word."""
        return False

    @property
    def _has_tiny_steps(self) -> bool:
        """Whether it trains faster on one thread."""
        return False

    def schedule(self, num_documents: int) -> Schedule:
        """The default training settings for a corpus of this size."""
        return Schedule()

    def prepare(self, data: TrainingData) -> None:
        """Build what training needs, such as graphs. Called on the CPU, and never after loading."""

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        """Take first weights from the clusters. The encoder is then fitted to them."""
        if not hasattr(self.head.decoder, "weight"):
            raise TopicGraphError(
                "This model's decoder has no weight for a clustering to set: ",
                hint("set {model.init=random}, or give the model its own start_from."),
            )
        counts = start.word_counts + 0.05
        logits = (counts / counts.sum(0)).log()
        self.head.decoder.weight.data.copy_(logits - logits.mean())

    def update_decoder(self) -> None:
        """Called before the topics are read in training, for a decoder that follows an encoder."""

    def finish(self) -> None:
        """Called once after training, to store what inference would otherwise need a graph for."""

    def choose_partners(self, rows: Tensor) -> Tensor:
        """A training step's ``(B, S)`` rows. As given, all but the first column are random."""
        return rows

    def collate(self, documents: Documents, rows: Tensor) -> Any:
        """A batch with one sample for each row of ``rows``, ``(B, S)``. By default, bags."""
        return documents.bags(rows)

    def encode(self, batch: Any) -> Tensor:
        """The head's input for each sample."""
        raise NotImplementedError

    def forward(self, batch: Any) -> dict[str, Tensor]:
        """The named terms of the loss, weighted, each as a mean over the batch's samples."""
        posterior = self.head(self.encode(batch))
        reconstruction = -self.log_likelihood(posterior.theta, batch) / batch.size
        return {"reconstruction": reconstruction, "kl": posterior.kl.mean()}

    def log_likelihood(self, theta: Tensor, bags: Bags) -> Tensor:
        """The log-probability of all the words in ``bags``."""
        return (bags.weight * self.head.decoder.log_prob(theta, bags.document, bags.word)).sum()


def epochs_for(steps: int, num_documents: int, batch_size: int) -> int:
    """How many epochs make at least ``steps`` steps."""
    return math.ceil(steps / math.ceil(num_documents / batch_size))
