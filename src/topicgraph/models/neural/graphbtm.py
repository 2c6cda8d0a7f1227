"""GraphBTM (Zhu, Feng and Li 2018). docs/models/graphbtm.md maps its equations to this file."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Batch

from topicgraph.errors import TopicGraphError
from topicgraph.graphs.associations import strongest_pairs
from topicgraph.graphs.bags import Documents
from topicgraph.graphs.biterm import biterm_batch
from topicgraph.graphs.window_graphs import WindowGraphs, window_graphs
from topicgraph.models.neural.authors_gcn import AuthorsGCN
from topicgraph.models.neural.graph_buffer import AdjacencyBuffer
from topicgraph.models.neural.partners import Partners
from topicgraph.models.neural.word_space import (
    WordSpace,
    posterior_terms,
    refuse_unused,
    text_counts,
    tied_schedule,
    with_context,
)
from topicgraph.nn import (
    BitermGraphEncoder,
    DirichletPrior,
    ProductDecoder,
    TopicHead,
    gcn_adjacency,
)
from topicgraph.nn.adjacency import Adjacency, csr_product, sorted_to_csr
from topicgraph.nn.conv import SparseGCNConv
from topicgraph.nn.tied import TiedHead
from topicgraph.support.checks import AtLeastTwo, Count, Positive, Probability, Weight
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
    """A VAE on the biterm graphs of mini-corpora.

    The variant ``paper`` is the printed network, and ``authors`` that of their code. In ``tied``
    a mini-corpus holds similar texts, the GCN's values weigh features that come from pretrained
    vectors, and the same topic vectors score graphs and words.
    """

    word_features: Tensor

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "random",
        ranking: Ranking = "weight",
        sample_size: Count = 3,
        window: AtLeastTwo = 30,
        max_length: AtLeastTwo | None = 400,
        hidden_channels: tuple[Count, Count] = (16, 16),
        dropout: Probability = 0.1,
        residual: bool = True,
        normalize: bool = True,
        batch_norm: bool | None = None,
        alpha: Positive = 1.0,
        reconstruction_weight: Positive | None = None,
        theta_dropout: Probability = 0.0,
        variant: Literal["tied", "paper", "authors"] = "tied",
        edges: bool = True,
        word_channels: Count = 64,
        word_dropout: Probability = 0.3,
        kl_weight: Weight = 0.2,
        entropy_weight: Weight = 0.6,
        balance_weight: Weight = 0.2,
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        self.sample_size = sample_size
        self.window = window
        self.max_length = max_length
        self.normalize = normalize
        self.reconstruction_weight = reconstruction_weight
        self.theta_dropout = theta_dropout
        self.variant = variant
        self.edges = edges
        self.loss_weights = (kl_weight, entropy_weight, balance_weight)
        self.encoder: AuthorsGCN | BitermGraphEncoder
        if variant != "authors":
            self.encoder = BitermGraphEncoder(
                num_words,
                hidden_channels,
                dropout=dropout,
                residual=residual,
                scale_input=normalize,
                symmetric=True,
            )
        elif init == "random" and not normalize and len(set(hidden_channels)) == 1:
            refuse_unused(self, "paper", edges=edges)
            self.encoder = AuthorsGCN(num_words, hidden_channels[0], dropout, residual)
        else:
            raise TopicGraphError(
                hint(
                    "{model.variant=authors} needs {model.init=random}, "
                    "{model.normalize=false} and two equal {model.hidden_channels}, as "
                    "experiment=graphbtm_20ng_authors sets them."
                )
            )
        if variant == "tied":
            refuse_unused(
                self, "paper", batch_norm=batch_norm, reconstruction_weight=reconstruction_weight
            )
            self.skips_duplicates = True
            self.words = WordSpace(num_words, word_channels, word_dropout)
            self.context = SparseGCNConv(
                word_channels, word_channels, bias=False, symmetric=True, normalize=False
            )
            self.head = TiedHead(word_channels, num_topics, num_words, DirichletPrior(alpha))
            self.register_buffer("word_features", torch.zeros(num_words, word_channels))
            self.adjacency: AdjacencyBuffer | None = None
            return

        unused = {"word_channels": word_channels, "word_dropout": word_dropout}
        unused |= {"entropy_weight": entropy_weight, "balance_weight": balance_weight}
        refuse_unused(self, "tied", kl_weight=kl_weight, **unused)
        batch_norm = init == "random" if batch_norm is None else batch_norm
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

    @classmethod
    def places_rare_words(cls, options: Mapping[str, Any]) -> bool:
        return options.get("variant", "tied") == "tied"

    def schedule(self, num_documents: int) -> Schedule:
        if self.variant == "tied":
            return tied_schedule(num_documents, max(256, 3 * self.num_topics), self.init)
        if self.init == "random":
            return Schedule(
                max_epochs=max(30, epochs_for(2000, num_documents, 100)), batch_size=100
            )
        epochs = epochs_for(300, num_documents, 100)
        return Schedule(max_epochs=epochs, batch_size=100, learning_rate=5e-4, warm_steps=300)

    def prepare(self, data: TrainingData) -> None:
        if isinstance(self.head, TiedHead):
            graph = strongest_pairs(data.corpus, self.window)
            adj_t = gcn_adjacency(graph.edge_index, graph.edge_weight, self.num_words)
            counts = text_counts(data.corpus)
            self.head.set_frequencies(counts)
            self.words.prepare(data.word_vectors(), counts)
            self.partners = Partners(data.corpus, self.words.inputs, adj_t, self.sample_size)
            if not self.edges:
                adj_t = gcn_adjacency(graph.edge_index[:, :0], None, self.num_words)
            self.adjacency = AdjacencyBuffer(adj_t)
        elif self.reconstruction_weight is None:
            # Divide Eq. 12 by the mean number of biterms that a token is in.
            lengths = np.minimum(data.corpus.lengths, self.max_length or np.inf)
            reach = np.clip(lengths - 1, 0, self.window - 1)
            pairs = (reach * (2 * lengths - reach - 1)).sum()
            self.reconstruction_weight = float(lengths.sum() / max(pairs, lengths.sum()))

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        if self.variant == "tied":
            return  # Its decoder follows the encoder, which is about to be fitted to the clusters.
        super().start_from(start, documents)
        assert isinstance(self.encoder, BitermGraphEncoder)
        for layer in (self.encoder.conv1.lin, self.lin):
            channels = len(layer.weight)
            layer.weight.data.add_(start.leading_features(channels).t() * channels**0.5)
        # The clusters weigh a document's words alike, so the GCN starts by doing the same.
        self.encoder.conv3.lin.weight.data.mul_(0.1)

    def update_decoder(self) -> None:
        if isinstance(self.head, TiedHead):
            self.head.store_topics(self.encode_words())

    def finish(self) -> None:
        if self.variant == "tied":
            self.update_decoder()
            self.word_features = self.encode_words().detach()
            self.words.finish()
            self.adjacency = None
            del self.partners

    def choose_partners(self, rows: Tensor) -> Tensor:
        return self.partners(rows) if self.variant == "tied" else rows

    def collate(self, documents: Documents, rows: Tensor) -> Batch | WindowGraphs:
        if self.variant == "authors":
            return window_graphs(documents, rows, self.window, self.max_length)
        batch = biterm_batch(documents, rows, self.window, self.max_length)
        row, col = batch.edge_index
        batch.adj_t = sorted_to_csr(row, col, batch.edge_weight, batch.num_nodes)
        ones = batch.edge_weight.new_ones(batch.num_nodes, 1)
        batch.degree = csr_product(batch.adj_t, ones).squeeze(1)
        return batch

    def encode_words(self) -> Tensor:
        """The tied variant's word features: one hop over the whole corpus's biterms."""
        if self.adjacency is None:
            return self.word_features
        places = self.words()
        return with_context(places, self.context(places, self.adjacency()))

    def encode(self, batch: Batch | WindowGraphs, word_features: Tensor | None = None) -> Tensor:
        if isinstance(batch, WindowGraphs):
            h = self.encoder(batch)
        elif self.variant == "paper":
            h = self.encoder(batch.n_id, self._graphs(batch), None, batch.batch, batch.num_graphs)
        else:
            return self._pool(
                batch, self.encode_words() if word_features is None else word_features
            )
        return self.mlp(self.lin(F.normalize(h) if self.normalize else h))

    def forward(self, batch: Batch | WindowGraphs) -> dict[str, Tensor]:
        if isinstance(self.head, TiedHead):
            return self._tied_terms(self.head, batch)
        posterior = self.head(self.encode(batch))
        theta = F.dropout(posterior.theta, self.theta_dropout, self.training)
        log_p = self.head.decoder.log_prob(theta, batch.batch, batch.n_id)
        weight = (self.reconstruction_weight or 1) / batch.num_graphs
        return {
            "reconstruction": -weight * biterm_log_likelihood(batch.degree.to(log_p), log_p),
            "kl": posterior.kl.mean(),
        }

    def _graphs(self, batch: Batch) -> Adjacency:
        """What the encoder is shown of the batch's edges."""
        edges = batch.adj_t.to(torch.promote_types(self.head.lin_mean.weight.dtype, torch.float32))
        degree = batch.degree.to(edges.dtype).unsqueeze(1)
        if not self.edges:
            row, col = batch.edge_index[:, :0]
            edges = sorted_to_csr(row, col, edges.values()[:0], batch.num_nodes)
            degree = torch.zeros_like(degree)
        # Our own counts need none of the checks, for which a GPU would have to wait.
        return Adjacency(edges, None, 1 + degree)

    def _pool(self, batch: Batch, word_features: Tensor) -> Tensor:
        """The inference network's first layer, with the word features for its weights."""
        assert isinstance(self.encoder, BitermGraphEncoder)
        values = self.encoder.node_values(batch.n_id, self._graphs(batch))
        weight = values * self.words.weights(batch.n_id)
        nodes = word_features.index_select(0, batch.n_id) * weight.unsqueeze(1)
        sums = nodes.new_zeros(batch.num_graphs, nodes.size(1)).index_add(0, batch.batch, nodes)
        return F.normalize(sums)

    def _tied_terms(self, head: TiedHead, batch: Batch) -> dict[str, Tensor]:
        """Eq. 12 as a mean over each graph's biterms, so that its weights suit every corpus."""
        z = self.encode_words()
        posterior = head(self.encode(batch, z))
        theta = F.dropout(posterior.theta, self.theta_dropout, self.training)
        count = batch.degree * self.words.reliability.index_select(0, batch.n_id)
        return {
            "reconstruction": head.reconstruction(theta, z, batch.batch, batch.n_id, count),
            **posterior_terms(self, posterior, *self.loss_weights),
        }
