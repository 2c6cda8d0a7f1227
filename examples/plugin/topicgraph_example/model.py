"""A model is an encoder in front of a ``TopicHead``."""

from typing import Literal

import torch
import torch.nn.functional as F
from pydantic import PositiveInt
from torch import Tensor

from topicgraph.graphs import cooccurrence_graph
from topicgraph.models import Bags, Schedule, TopicModule, TrainingData
from topicgraph.nn import TopicHead, WordGraphEncoder


class PooledWords(TopicModule):
    """A document is the direction of its words' features, from a GCN on the word graph."""

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Literal["spectral", "random"] = "spectral",
        channels: PositiveInt = 32,
    ) -> None:
        super().__init__(num_words, num_topics, init)
        self.encoder = WordGraphEncoder(num_words, channels, channels, symmetric=True)
        self.head = TopicHead(channels, num_topics, num_words, prior="dirichlet")
        self.register_buffer("word_features", torch.zeros(num_words, channels))

    def schedule(self, num_documents: int) -> Schedule:
        return Schedule(max_epochs=20)

    def prepare(self, data: TrainingData) -> None:
        graph = cooccurrence_graph(data.corpus, weighting="ppmi")
        # As buffers they move to the device; as non-persistent ones they are not saved.
        self.register_buffer("edge_index", graph.edge_index, persistent=False)
        self.register_buffer("edge_weight", graph.edge_weight, persistent=False)

    def finish(self) -> None:
        self.word_features = self.convolve()

    def convolve(self) -> Tensor:
        every_word = torch.arange(self.num_words, device=self.edge_index.device)
        return self.encoder(None, self.edge_index, self.edge_weight, n_id=every_word)

    def encode(self, batch: Bags) -> Tensor:
        features = self.convolve() if self.training else self.word_features
        return F.normalize(batch.pool(features)) * features.size(1) ** 0.5
