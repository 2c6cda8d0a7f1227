"""TSCTM, the topic-semantic contrastive topic model (Wu, Luu and Dong 2022)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.graphs.bags import Bags
from topicgraph.models.neural.nqtm import NQTM
from topicgraph.models.neural.transport import squared_distances
from topicgraph.support.checks import Count, Positive, Probability, Weight
from topicgraph.training.module import Init, Ranking, Schedule, epochs_for


class TSCTM(NQTM):
    """NQTM's autoencoder, in which texts that round to one code are drawn together.

    This is the paper's model without augmented texts. docs/models/recent.md describes the options.
    """

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "random",
        ranking: Ranking = "weight",
        hidden_channels: Count = 200,
        dropout: Probability = 0.0,
        commitment_weight: Weight = 0.1,
        contrast_weight: Weight = 1.0,
        temperature: Positive = 0.5,
    ) -> None:
        super().__init__(
            num_words, num_topics, init, ranking, hidden_channels, dropout, commitment_weight
        )
        self.contrast_weight = contrast_weight
        self.temperature = temperature

    def schedule(self, num_documents: int) -> Schedule:
        if self.init == "random":
            return Schedule(max_epochs=epochs_for(600, num_documents, 200), learning_rate=0.01)
        return super().schedule(num_documents)

    def forward(self, batch: Bags) -> dict[str, Tensor]:
        posterior = self.head(self.encode(batch))
        theta = posterior.theta
        nearest = self.nearest_code(theta)
        code = self.codebook.index_select(0, nearest)
        passed = theta + (code - theta).detach()  # The gradient passes by the rounding.
        log_prob = self.head.decoder.log_prob(passed, batch.document, batch.word)
        return {
            "reconstruction": -(batch.weight * log_prob).sum() / batch.size,
            "quantization": self.quantization_loss(theta, code),
            "contrast": self.contrast_weight * self.contrast_loss(posterior.mean, nearest),
        }

    def nearest_code(self, theta: Tensor) -> Tensor:
        r""":math:`q(\theta) = \arg\min_k \lVert \theta - e_k \rVert`."""
        return squared_distances(theta.detach(), self.codebook.detach()).argmin(1)

    def quantization_loss(self, theta: Tensor, code: Tensor) -> Tensor:
        r""":math:`\lVert sg(\theta) - e_q \rVert^2 + \lambda \lVert sg(e_q) - \theta \rVert^2`."""
        pull_on_code = (code - theta.detach()).square().sum(1)
        pull_on_theta = (code.detach() - theta).square().sum(1)
        return (pull_on_code + self.commitment_weight * pull_on_theta).mean()

    def contrast_loss(self, h: Tensor, codes: Tensor) -> Tensor:
        r"""The mean, over the texts :math:`j` that have text :math:`i`'s code, of

        .. math:: -\log \frac{\exp g(h_i, h_j)}{\sum_{l : q_l \ne q_i} \exp g(h_i, h_l)},
            \quad g(a, b) = \cos(a, b) / \tau

        A batch in which all texts have one code has nothing to contrast, and costs nothing.
        """
        directions = F.normalize(h)
        scores = (directions @ directions.t()).to(h.dtype) / self.temperature
        is_alike = codes.unsqueeze(1) == codes
        has_others = ~is_alike.all(1, keepdim=True)
        attraction = (scores * is_alike).sum(1) / is_alike.sum(1)
        repulsion = scores.masked_fill(is_alike & has_others, -torch.inf).logsumexp(1)
        return ((repulsion - attraction) * has_others.squeeze(1)).mean()
