"""prototype"""

import os
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from scipy import sparse

from topicgraph.graphs.documents import Bags, Documents
from topicgraph.graphs.sampling import representative_sample
from topicgraph.graphs.spectrum import association_graph, spectral_features, spectrum_size
from topicgraph.graphs.convert import to_data
from topicgraph.models.base import *
from topicgraph.models.graph_buffer import AdjacencyBuffer
from topicgraph.nn import *


def E(k, d):
    return type(d)(os.environ.get(k, d))


class Spectral(TopicModule):
    takes_embeddings = True
    skips_duplicates = True

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "spectral",
        ranking: Ranking = "relevance",
        embedding_channels: int = 0,
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        self.head = TopicHead(num_topics, num_topics, num_words)
