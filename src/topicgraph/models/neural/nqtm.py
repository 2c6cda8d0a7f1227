"""NQTM, the negative sampling and quantisation topic model (Wu et al. 2020)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.graphs.bags import Bags
from topicgraph.models.neural.prodlda import ProdLDA
from topicgraph.nn import ProductDecoder, TopicHead, TopicPosterior
from topicgraph.nn.norm import BatchNorm
from topicgraph.support.checks import Count, Natural, Probability, Weight
from topicgraph.training.module import Init, Ranking


class PointHead(TopicHead):
    """Proportions without noise or a prior: NQTM is an autoencoder, but not a variational one."""

    def __init__(self, in_channels: int, num_topics: int, num_words: int, batch_norm: bool) -> None:
        decoder = ProductDecoder(num_topics, num_words, batch_norm=batch_norm)
        super().__init__(in_channels, num_topics, num_words, decoder=decoder)
        del self.lin_log_var
        self.norm = BatchNorm(num_topics) if batch_norm else None

    def forward(self, h: Tensor) -> TopicPosterior:
        logits = self.lin_mean(h).to(self.lin_mean.weight.dtype)
        logits = logits if self.norm is None else self.norm(logits)
        log_var = torch.full_like(logits, -torch.inf)
        return TopicPosterior(logits.softmax(-1), logits, log_var, logits.new_zeros(len(logits)))


class NQTM(ProdLDA):
    """ProdLDA's encoder and decoder around a codebook. docs/models/baselines.md has the options."""

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "spectral",
        ranking: Ranking = "cohesion",
        hidden_channels: Count = 100,
        dropout: Probability = 0.0,
        commitment_weight: Weight = 0.1,
        negative_words: Natural = 20,
        batch_norm: bool | None = None,
    ) -> None:
        encoder = {"hidden_channels": hidden_channels, "dropout": dropout, "batch_norm": batch_norm}
        super().__init__(num_words, num_topics, init, ranking, **encoder)  # type: ignore[arg-type]
        self.commitment_weight = commitment_weight
        # In a small vocabulary, the other topics' top words would be all the words there are.
        self.negative_words = min(negative_words, num_words // num_topics)
        self.head = PointHead(hidden_channels, num_topics, num_words, self.batch_norm)
        self.codebook = torch.nn.Parameter(torch.eye(num_topics))

    def forward(self, batch: Bags) -> dict[str, Tensor]:
        theta = self.head(self.encode(batch)).theta
        code = self.quantize(theta)
        log_prob = self.head.decoder(theta + (code - theta).detach())  # The gradient passes by.
        commitment = self.commitment_weight * F.mse_loss(theta, code.detach())
        likelihood = (batch.weight * log_prob[batch.document, batch.word]).sum()
        return {
            "reconstruction": -likelihood / batch.size,
            "negative": self.negative_loss(log_prob, code.argmax(1)),
            "quantization": F.mse_loss(code, theta.detach()) + commitment,
        }

    def quantize(self, theta: Tensor) -> Tensor:
        """The nearest row of the codebook, which starts as the pure topics."""
        distances = self.codebook.square().sum(1) - 2 * theta @ self.codebook.t()
        return self.codebook.index_select(0, distances.argmin(1))

    def negative_loss(self, log_prob: Tensor, topic: Tensor) -> Tensor:
        """``-log(1 - p(w))``, summed over the top words of every topic but a document's own."""
        words = self.head.decoder.weight.topk(self.negative_words, 0).indices
        chances = log_prob.index_select(1, words.flatten()).exp().view(len(topic), *words.shape)
        by_topic = -(-chances.clamp(max=1 - 1e-6)).log1p().sum(1)
        return by_topic.scatter(1, topic.unsqueeze(1), 0).sum(1).mean()

    def log_likelihood(self, theta: Tensor, bags: Bags) -> Tensor:
        return super().log_likelihood(self.quantize(theta), bags)
