"""ETM, the embedded topic model (Dieng, Ruiz and Blei 2020)."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.graphs.bags import Bags, Documents
from topicgraph.models.neural.word_embeddings import EmbeddingDecoder, pretrained_directions
from topicgraph.nn import MixtureDecoder, TopicHead
from topicgraph.support.checks import Count, Probability
from topicgraph.training.data import TrainingData
from topicgraph.training.module import Init, Ranking, Schedule, TopicModule, WarmStart, epochs_for

# About the length of GloVe's vectors. It sets how fast a topic's words follow its vector.
WORD_LENGTH = 6.0


class EmbeddedMixture(EmbeddingDecoder, MixtureDecoder):
    """LDA's mixture, of topics that are vectors among the words'."""

    def topic_word(self) -> Tensor:
        r""":math:`\beta_k = \mathrm{softmax}(\rho^\top \alpha_k)`."""
        return F.linear(self.topics, self.weight).to(self.weight.dtype).softmax(1)


class ETM(TopicModule):
    """A VAE whose topics live among word vectors. docs/models/recent.md describes the options."""

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "random",
        ranking: Ranking = "weight",
        channels: Count = 200,
        hidden_channels: Count = 200,
        dropout: Probability = 0.0,
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        self.word_weight = torch.nn.Parameter(torch.empty(num_words, hidden_channels))
        torch.nn.init.xavier_uniform_(self.word_weight)
        self.bias = torch.nn.Parameter(torch.zeros(hidden_channels))
        self.mlp = torch.nn.Sequential(
            torch.nn.ReLU(),
            torch.nn.Linear(hidden_channels, hidden_channels),
            torch.nn.ReLU(),
            torch.nn.Dropout(dropout),
        )
        decoder = EmbeddedMixture(num_topics, num_words, channels)
        decoder.weight.data.mul_(WORD_LENGTH)
        self.head = TopicHead(hidden_channels, num_topics, num_words, "normal", decoder)

    def schedule(self, num_documents: int) -> Schedule:
        if self.init == "random":
            return Schedule(max_epochs=epochs_for(1000, num_documents, 200), learning_rate=0.01)
        return Schedule(max_epochs=epochs_for(400, num_documents, 200), learning_rate=5e-4)

    def prepare(self, data: TrainingData) -> None:
        """Pretrained vectors stay fixed, as in the paper's labelled ETM. Others are learned."""
        words = self.head.decoder.weight
        directions = pretrained_directions(data, words.size(1))
        if directions is not None:
            words.requires_grad_(False).copy_(WORD_LENGTH * directions)

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        """Fit the clusters' log-frequencies by least squares, with the vectors that may move."""
        words, topics = self.head.decoder.weight, self.head.decoder.get_parameter("topics")
        logits = (start.word_counts + 0.05).log()
        logits = logits - logits.mean(0)
        if words.requires_grad:
            words.copy_(logits @ topics.pinverse().t())
        else:
            topics.copy_((words.pinverse(1e-4) @ logits).t())

    def encode(self, batch: Bags) -> Tensor:
        """A perceptron on the words' shares of the document."""
        lengths = batch.total(batch.weight).unsqueeze(1)
        return self.mlp(batch.pool(self.word_weight) / lengths + self.bias)
