"""ECRTM, the topic model with embedding clustering regularisation (Wu et al. 2023)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.graphs.bags import Bags, Documents
from topicgraph.models.neural.prodlda import ProdLDA
from topicgraph.models.neural.transport import squared_distances, transport_plan, uniform_mass
from topicgraph.models.neural.word_embeddings import EmbeddingDecoder, pretrained_directions
from topicgraph.nn.norm import BatchNorm
from topicgraph.support.checks import Count, Positive, Probability, Weight
from topicgraph.training.data import TrainingData
from topicgraph.training.module import Init, Ranking, Schedule, WarmStart, epochs_for

# The likelihood grows with a text's length. A weight that suits long texts would cluster the words
# of short ones before the texts had a say.
_CLUSTERING_WEIGHT_A_WORD = 3.0


class ClusterDecoder(EmbeddingDecoder):
    """A product of experts, in which each word shares itself out among the topics near it."""

    def __init__(self, num_topics: int, num_words: int, channels: int, temperature: float) -> None:
        super().__init__(num_topics, num_words, channels)
        # Random vectors start short, so that chance does not settle each word's cluster.
        self.weight.data.mul_(0.1)
        self.topics.data.mul_(0.1)
        self.temperature = temperature
        self.norm = BatchNorm(num_words)

    def distances(self) -> Tensor:
        r""":math:`C_{jk} = \lVert w_j - t_k \rVert^2`, ``(V, K)``."""
        with torch.autocast(self.weight.device.type, enabled=False):  # Epsilon magnifies errors.
            return squared_distances(self.weight, self.topics)

    def memberships(self, distances: Tensor) -> Tensor:
        r""":math:`\beta_{jk} = \mathrm{softmax}_k(-C_{jk} / \tau)`, ``(V, K)``."""
        return (-distances / self.temperature).log_softmax(1).clamp(min=-40).exp()

    def topic_word(self) -> Tensor:
        return F.normalize(self.memberships(self.distances()).t(), p=1, dim=1, eps=1e-30)

    def forward(self, theta: Tensor, distances: Tensor | None = None) -> Tensor:
        r""":math:`\log \mathrm{softmax}(\beta \theta)`, with batch norm on the logits."""
        beta = self.memberships(self.distances() if distances is None else distances)
        return self.norm(F.linear(theta, beta)).log_softmax(-1)


class ECRTM(ProdLDA):
    """ProdLDA whose topics are the centres of equally large clusters of word vectors.

    docs/models/recent.md describes the options.
    """

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "random",
        ranking: Ranking = "weight",
        channels: Count = 64,
        hidden_channels: Count = 100,
        dropout: Probability = 0.0,
        temperature: Positive = 0.2,
        clustering_weight: Weight | None = None,
        epsilon: Positive = 0.05,
        sinkhorn_steps: Count = 25,
    ) -> None:
        super().__init__(
            num_words, num_topics, init, ranking, hidden_channels=hidden_channels, dropout=dropout
        )
        self.clustering_weight = clustering_weight
        self.epsilon = epsilon
        self.sinkhorn_steps = sinkhorn_steps
        self.head.decoder = ClusterDecoder(num_topics, num_words, channels, temperature)

    @property
    def decoder(self) -> ClusterDecoder:
        assert isinstance(self.head.decoder, ClusterDecoder)
        return self.head.decoder

    def schedule(self, num_documents: int) -> Schedule:
        if self.init == "random":
            return Schedule(max_epochs=epochs_for(1500, num_documents, 200))
        return super().schedule(num_documents)

    def prepare(self, data: TrainingData) -> None:
        """The words start at their pretrained vectors, if there are any."""
        if self.clustering_weight is None:
            lengths = data.corpus.lengths
            self.clustering_weight = _CLUSTERING_WEIGHT_A_WORD * float(lengths[lengths > 0].mean())
        directions = pretrained_directions(data, self.decoder.weight.size(1))
        if directions is not None:
            self.decoder.weight.data.copy_(directions)
            self.decoder.topics.data.copy_(F.normalize(self.decoder.topics.data))

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        self.decoder.move_words_to_topics(start.word_counts)
        self.decoder.norm.shift.copy_((start.word_counts.sum(1) + 1).log())

    def forward(self, batch: Bags) -> dict[str, Tensor]:
        assert self.clustering_weight is not None
        posterior = self.head(self.encode(batch))
        distances = self.decoder.distances()
        log_prob = self.decoder(posterior.theta, distances)
        likelihood = (batch.weight * log_prob[batch.document, batch.word]).sum()
        return {
            "reconstruction": -likelihood / batch.size,
            "kl": posterior.kl.mean(),
            "clustering": self.clustering_weight * self.clustering_loss(distances),
        }

    def clustering_loss(self, distances: Tensor) -> Tensor:
        r""":math:`\sum_{jk} C_{jk} \pi^*_{jk}`, where every topic gets as many words."""
        words, topics = uniform_mass(distances), uniform_mass(distances.t())
        plan = transport_plan(distances, words, topics, self.epsilon, self.sinkhorn_steps)
        return (distances * plan).sum()
