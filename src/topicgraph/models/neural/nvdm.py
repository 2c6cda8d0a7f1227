"""NVDM, the neural variational document model (Miao et al. 2016)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.graphs.bags import Bags, Documents
from topicgraph.nn import TopicHead
from topicgraph.nn.decoders import Decoder
from topicgraph.support.checks import Count
from topicgraph.training.module import Init, Ranking, Schedule, TopicModule, WarmStart, epochs_for

# A warm encoder puts a document's own topic about this far above the others.
_WARM_MARGIN = 5.0


class GaussianDecoder(Decoder):
    r"""Softmax regression on the Gaussian vector :math:`h` itself.

    .. math:: p(w \mid h) = \mathrm{softmax}(R h + b)_w

    Each row of :math:`R` is centred. Then ``theta = softmax(h)`` says all that matters of ``h``.
    """

    def __init__(self, num_topics: int, num_words: int) -> None:
        super().__init__(num_topics, num_words)
        self.bias = torch.nn.Parameter(torch.zeros(num_words))

    def topic_word(self) -> Tensor:
        return (self.weight - self.weight.mean(1, keepdim=True)).softmax(0).t()

    def forward(self, theta: Tensor) -> Tensor:
        h = theta.clamp(min=1e-30).log()
        logits = F.linear(h - h.mean(1, keepdim=True), self.weight, self.bias)
        return logits.to(self.weight.dtype).log_softmax(-1)


class NVDM(TopicModule):
    """A VAE with no notion of proportions. docs/models/baselines.md describes the options."""

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "spectral",
        ranking: Ranking = "cohesion",
        hidden_channels: Count = 500,
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        self.word_weight = torch.nn.Parameter(torch.empty(num_words, hidden_channels))
        torch.nn.init.xavier_uniform_(self.word_weight)
        self.bias = torch.nn.Parameter(torch.zeros(hidden_channels))
        decoder = GaussianDecoder(num_topics, num_words)
        self.head = TopicHead(hidden_channels, num_topics, num_words, "normal", decoder)
        for weight in self.head.lin_log_var.parameters():  # The variance starts at the prior's.
            torch.nn.init.zeros_(weight)

    def schedule(self, num_documents: int) -> Schedule:
        if self.init == "random":
            return Schedule(max_epochs=max(100, epochs_for(2000, num_documents, 200)))
        return Schedule(max_epochs=epochs_for(400, num_documents, 200), learning_rate=5e-4)

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        super().start_from(start, documents)
        decoder = self.head.decoder
        decoder.get_parameter("bias").data.copy_((start.word_counts.sum(1) + 1).log())
        decoder.weight.data.div_(_WARM_MARGIN)

    def encode(self, batch: Bags) -> Tensor:
        return (batch.pool(self.word_weight) + self.bias).tanh()
