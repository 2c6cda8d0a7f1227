"""ProdLDA (Srivastava and Sutton 2017), the baseline without a graph."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.graphs.bags import Bags, Documents
from topicgraph.nn import DirichletPrior, ProductDecoder, TopicHead
from topicgraph.support.checks import Count, Positive, Probability
from topicgraph.training.module import Init, Ranking, Schedule, TopicModule, WarmStart, epochs_for


class ProdLDA(TopicModule):
    """A two-layer perceptron on the bag of words. docs/models/prodlda.md describes the options."""

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "spectral",
        ranking: Ranking = "cohesion",
        sample_size: Count = 1,
        hidden_channels: Count = 100,
        dropout: Probability = 0.2,
        alpha: Positive = 1.0,
        batch_norm: bool | None = None,
        theta_dropout: Probability = 0.0,
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        batch_norm = init == "random" if batch_norm is None else batch_norm
        self.sample_size = sample_size
        self.batch_norm = batch_norm
        self.theta_dropout = theta_dropout
        self.word_weight = torch.nn.Parameter(torch.empty(num_words, hidden_channels))
        torch.nn.init.xavier_uniform_(self.word_weight)
        self.mlp = torch.nn.Sequential(
            torch.nn.Softplus(),
            torch.nn.Linear(hidden_channels, hidden_channels),
            torch.nn.Softplus(),
            torch.nn.Dropout(dropout),
        )
        decoder = ProductDecoder(num_topics, num_words, batch_norm=batch_norm)
        self.head = TopicHead(
            hidden_channels,
            num_topics,
            num_words,
            DirichletPrior(alpha),
            decoder,
            batch_norm=batch_norm,
        )

    def schedule(self, num_documents: int) -> Schedule:
        if self.init == "random":
            return Schedule(max_epochs=max(100, epochs_for(2000, num_documents, 200)))
        return Schedule(max_epochs=epochs_for(400, num_documents, 200), learning_rate=5e-4)

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        super().start_from(start, documents)
        channels = self.word_weight.size(1)
        self.word_weight.data.add_(start.leading_features(channels) * channels**0.5)

    def encode(self, batch: Bags) -> Tensor:
        h = batch.pool(self.word_weight)
        if not self.batch_norm:  # Then nothing else would keep a long document's logits in range.
            h = F.normalize(h) * h.size(1) ** 0.5
        return self.mlp(h)

    def log_likelihood(self, theta: Tensor, bags: Bags) -> Tensor:
        return super().log_likelihood(F.dropout(theta, self.theta_dropout, self.training), bags)
