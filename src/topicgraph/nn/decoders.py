"""From topic proportions to word probabilities."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.nn.norm import BatchNorm


class Decoder(torch.nn.Module):
    """Holds ``weight``, the topic-word logits, as :math:`(V, K)` so that a word is one row."""

    def __init__(self, num_topics: int, num_words: int) -> None:
        super().__init__()
        self.num_topics = num_topics
        self.num_words = num_words
        self.weight = torch.nn.Parameter(torch.empty(num_words, num_topics))
        torch.nn.init.xavier_uniform_(self.weight)

    def reset_parameters(self) -> None:
        torch.nn.init.xavier_uniform_(self.weight)

    def topic_word(self) -> Tensor:
        """Each topic's distribution over words, :math:`(K, V)`."""
        return self.weight.softmax(0).t()

    def log_prob(self, theta: Tensor, document: Tensor, word: Tensor) -> Tensor:
        """``log p(word[i] | theta[document[i]])`` for each ``i``."""
        return self(theta).flatten().index_select(0, document * self.num_words + word)

    def extra_repr(self) -> str:
        return f"{self.num_topics}, {self.num_words}"


class MixtureDecoder(Decoder):
    r"""LDA's mixture of topics: DWGTM's Eq. 10.

    .. math:: p(w \mid \theta) = \sum_k \theta_k \, \mathrm{softmax}(\beta_k)_w

    ``log_prob`` evaluates it at the given words only.

    Args:
        num_topics: :math:`K`.
        num_words: :math:`V`.
        batch_norm: Whether to standardise each word's logits over the topics. From a random
            start, this keeps all topics from becoming the corpus's word frequencies.

    Shapes:
        - **input:** topic proportions :math:`(B, K)`
        - **output:** log-probabilities :math:`(B, V)`
    """

    def __init__(self, num_topics: int, num_words: int, *, batch_norm: bool = False) -> None:
        super().__init__(num_topics, num_words)
        self.batch_norm = batch_norm

    def topic_word(self) -> Tensor:
        logits = F.layer_norm(self.weight, (self.num_topics,)) if self.batch_norm else self.weight
        return logits.softmax(0).t()

    def forward(self, theta: Tensor) -> Tensor:
        return _safe_log(theta @ self.topic_word())

    def log_prob(self, theta: Tensor, document: Tensor, word: Tensor) -> Tensor:
        phi = self.topic_word().t().index_select(0, word)
        return _safe_log((theta.index_select(0, document) * phi).sum(1))


class ProductDecoder(Decoder):
    r"""ProdLDA's product of experts: section 3.4 of GraphBTM.

    .. math:: p(w \mid \theta) = \mathrm{softmax}(\beta \theta)_w

    Args:
        num_topics: :math:`K`.
        num_words: :math:`V`.
        batch_norm: Whether to normalise each word's logit over the batch.

    Shapes:
        - **input:** topic proportions :math:`(B, K)`
        - **output:** log-probabilities :math:`(B, V)`
    """

    def __init__(self, num_topics: int, num_words: int, *, batch_norm: bool = False) -> None:
        super().__init__(num_topics, num_words)
        self.norm = BatchNorm(num_words) if batch_norm else None

    def reset_parameters(self) -> None:
        super().reset_parameters()
        if self.norm is not None:
            self.norm.reset_parameters()

    def forward(self, theta: Tensor) -> Tensor:
        logits = F.linear(theta, self.weight).to(self.weight.dtype)
        return (logits if self.norm is None else self.norm(logits)).log_softmax(-1)


def _safe_log(probability: Tensor) -> Tensor:
    return (probability + 1e-20).log()
