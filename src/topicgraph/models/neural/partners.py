"""The texts that join another in a mini-corpus of GraphBTM's tied variant."""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.discovery.sampling import distinct_rows
from topicgraph.graphs.associations import similar_texts
from topicgraph.nn.adjacency import csr_product
from topicgraph.text.corpus import Corpus

_CANDIDATES = 10


class Partners(torch.nn.Module):
    """Each different text's nearest others. Random ones would teach that any themes go together.

    Texts are compared by their words' ``vectors`` and those words' neighbours in ``adj_t``,
    weighted by inverse document frequency.
    """

    nearest: Tensor

    def __init__(self, corpus: Corpus, vectors: Tensor, adj_t: Tensor, sample_size: int) -> None:
        super().__init__()
        nearest = np.zeros((len(corpus), 1), np.int64)
        if sample_size > 1:
            rows = distinct_rows(corpus)
            presence = corpus.presence[rows]
            rarity = np.log1p(len(rows) / presence.sum(0).clip(min=1), dtype=np.float32)
            words = (vectors + F.normalize(csr_product(adj_t, vectors))).numpy() * rarity[:, None]
            found = rows[similar_texts(presence, words, max(_CANDIDATES, sample_size))]
            nearest = np.zeros((len(corpus), found.shape[1]), np.int64)
            nearest[rows] = found
        self.register_buffer("nearest", torch.from_numpy(nearest), persistent=False)

    def forward(self, rows: Tensor) -> Tensor:
        """Keep each sample's first row. Its random others choose among that text's nearest."""
        first = rows[:, :1]
        return torch.cat([first, self.nearest[first, rows[:, 1:] % self.nearest.size(1)]], 1)
