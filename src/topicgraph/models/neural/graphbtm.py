"""GraphBTM (Zhu, Feng and Li 2018). docs/models/graphbtm.md maps its equations to this file."""

from typing import Literal

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Batch

from topicgraph.errors import TopicGraphError
from topicgraph.graphs.bags import Documents
from topicgraph.graphs.biterm import biterm_batch
from topicgraph.graphs.window_graphs import WindowGraphs, window_graphs
from topicgraph.models.neural.authors_gcn import AuthorsGCN
from topicgraph.nn import BitermGraphEncoder, DirichletPrior, ProductDecoder, TopicHead
from topicgraph.nn.adjacency import Adjacency, csr_product, sorted_to_csr
from topicgraph.support.checks import AtLeastTwo, Count, Positive, Probability
from topicgraph.training.module import (
    Init,
    Ranking,
    Schedule,
    TopicModule,
    TrainingData,
    WarmStart,
    epochs_for,
)
from topicgraph.wording import hint


def biterm_log_likelihood(degree: Tensor, log_p: Tensor) -> Tensor:
    r"""Eq. 12's :math:`\sum G \circ \log(p p^T)`, which is :math:`2 \sum_i d_i \log p_i`."""
    return 2 * (degree * log_p).sum()


class GraphBTM(TopicModule):
    """A VAE on the biterm graphs of random mini-corpora."""

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "spectral",
        ranking: Ranking = "cohesion",
        sample_size: Count = 3,
        window: AtLeastTwo = 30,
        max_length: AtLeastTwo | None = 400,
        hidden_channels: tuple[Count, Count] = (100, 100),
        dropout: Probability = 0.1,
        residual: bool = True,
        normalize: bool = True,
        batch_norm: bool | None = None,
        alpha: Positive = 1.0,
        reconstruction_weight: Positive | None = None,
        theta_dropout: Probability = 0.0,
        variant: Literal["paper", "authors"] = "paper",
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        batch_norm = init == "random" if batch_norm is None else batch_norm
        self.sample_size = sample_size
        self.window = window
        self.max_length = max_length
        self.normalize = normalize
        self.reconstruction_weight = reconstruction_weight
        self.theta_dropout = theta_dropout
        self.variant = variant
        self.encoder: AuthorsGCN | BitermGraphEncoder
        if variant == "paper":
            self.encoder = BitermGraphEncoder(
                num_words,
                hidden_channels,
                dropout=dropout,
                residual=residual,
                scale_input=normalize,
                symmetric=True,
            )
        elif init == "random" and not normalize and len(set(hidden_channels)) == 1:
            self.encoder = AuthorsGCN(num_words, hidden_channels[0], dropout, residual)
        else:
            raise TopicGraphError(
                hint(
                    "{model.variant=authors} needs {model.init=random}, "
                    "{model.normalize=false} and two equal {model.hidden_channels}, as "
                    "experiment=graphbtm_20ng_authors sets them."
                )
            )
        width = max(hidden_channels[1], num_topics)
        activation = torch.nn.Softplus() if variant == "paper" else torch.nn.ReLU()
        self.lin = torch.nn.Linear(num_words, width)
        self.mlp = torch.nn.Sequential(activation, torch.nn.Linear(width, width), activation)
        decoder = ProductDecoder(num_topics, num_words, batch_norm=batch_norm)
        prior = DirichletPrior(alpha)
        self.head = TopicHead(width, num_topics, num_words, prior, decoder, batch_norm=batch_norm)
        if variant == "authors":
            self.mlp.append(torch.nn.Dropout(dropout))
            torch.nn.init.xavier_normal_(decoder.weight)
            for layer in self.modules():
                if isinstance(layer, torch.nn.Linear):
                    torch.nn.init.xavier_normal_(layer.weight)
                    torch.nn.init.zeros_(layer.bias)

    def schedule(self, num_documents: int) -> Schedule:
        if self.init == "random":
            return Schedule(
                max_epochs=max(30, epochs_for(2000, num_documents, 100)), batch_size=100
            )
        epochs = epochs_for(300, num_documents, 100)
        return Schedule(max_epochs=epochs, batch_size=100, learning_rate=5e-4, warm_steps=300)

    def prepare(self, data: TrainingData) -> None:
        """By default, divide Eq. 12 by the mean number of biterms that a token is in."""
        if self.reconstruction_weight is None:
            lengths = np.minimum(data.corpus.lengths, self.max_length or np.inf)
            reach = np.clip(lengths - 1, 0, self.window - 1)
            pairs = (reach * (2 * lengths - reach - 1)).sum()
            self.reconstruction_weight = float(lengths.sum() / max(pairs, lengths.sum()))

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        super().start_from(start, documents)
        assert isinstance(self.encoder, BitermGraphEncoder)
        for layer in (self.encoder.conv1.lin, self.lin):
            channels = len(layer.weight)
            layer.weight.data.add_(start.leading_features(channels).t() * channels**0.5)
        # The clusters weigh a document's words alike, so the GCN starts by doing the same.
        self.encoder.conv3.lin.weight.data.mul_(0.1)

    def collate(self, documents: Documents, rows: Tensor) -> Batch | WindowGraphs:
        if self.variant == "authors":
            return window_graphs(documents, rows, self.window, self.max_length)
        batch = biterm_batch(documents, rows, self.window, self.max_length)
        row, col = batch.edge_index
        batch.adj_t = sorted_to_csr(row, col, batch.edge_weight, batch.num_nodes)
        ones = batch.edge_weight.new_ones(batch.num_nodes, 1)
        batch.degree = csr_product(batch.adj_t, ones).squeeze(1)
        return batch

    def encode(self, batch: Batch | WindowGraphs) -> Tensor:
        if isinstance(batch, WindowGraphs):
            h = self.encoder(batch)
        else:
            edges = batch.adj_t.to(torch.promote_types(self.lin.weight.dtype, torch.float32))
            # Our own counts need none of the checks, for which a GPU would have to wait.
            adjacency = Adjacency(edges, None, 1 + batch.degree.to(edges.dtype).unsqueeze(1))
            h = self.encoder(batch.n_id, adjacency, None, batch.batch, batch.num_graphs)
        return self.mlp(self.lin(F.normalize(h) if self.normalize else h))

    def forward(self, batch: Batch | WindowGraphs) -> dict[str, Tensor]:
        posterior = self.head(self.encode(batch))
        theta = F.dropout(posterior.theta, self.theta_dropout, self.training)
        log_p = self.head.decoder.log_prob(theta, batch.batch, batch.n_id)
        weight = (self.reconstruction_weight or 1) / batch.num_graphs
        return {
            "reconstruction": -weight * biterm_log_likelihood(batch.degree.to(log_p), log_p),
            "kl": posterior.kl.mean(),
        }
