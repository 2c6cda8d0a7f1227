"""DWGTM (Wang et al. 2021). docs/models/dwgtm.md maps its equations to this file."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Data

from topicgraph.discovery.cache import per_array, per_corpus
from topicgraph.graphs import cooccurrence_graph, semantic_graph
from topicgraph.graphs.associations import strongest_pairs
from topicgraph.graphs.bags import Bags, Documents
from topicgraph.models.neural.graph_buffer import AdjacencyBuffer, EdgeSampler
from topicgraph.models.neural.word_space import (
    WordSpace,
    entropy,
    posterior_terms,
    refuse_unused,
    text_counts,
    tied_schedule,
    with_context,
)
from topicgraph.nn import (
    MixtureDecoder,
    NormalPrior,
    TopicHead,
    TopicPosterior,
    WordGraphEncoder,
    gcn_adjacency,
)
from topicgraph.nn.tied import TiedHead
from topicgraph.support.checks import Count, Positive, Probability, Weight
from topicgraph.text.corpus import Corpus
from topicgraph.training.module import (
    Init,
    Ranking,
    Schedule,
    TopicModule,
    TrainingData,
    WarmStart,
    epochs_for,
)

_SPAN = 100  # Pairs grow with the square of a length, so the tied variant counts them in pieces.
_EDGE_SCALE = 5.0  # Eq. 12's logit for two equal features of length one


def text_features(word_features: Tensor, bags: Bags) -> Tensor:
    """Eq. 3: the mean of each document's word features."""
    return bags.pool(word_features) / bags.total(bags.weight).clamp(min=1).unsqueeze(1)


def cooccurrence_loss(first: Tensor, second: Tensor, weight: Tensor) -> Tensor:
    """Eq. 12, given the features of each edge's two ends."""
    return -(weight * F.logsigmoid((first * second).sum(1))).sum()


def semantic_loss(first: Tensor, second: Tensor, similarity: Tensor, weight: Tensor) -> Tensor:
    """Eq. 14, given the features of each edge's two ends."""
    return (weight * (F.cosine_similarity(first, second) - similarity).square()).sum()


@per_corpus
def _trimmed_cooccurrences(corpus: Corpus) -> tuple[Data, Tensor]:
    """Pairs grow with the square of a length, so a few long posts would outvote all short texts."""
    longest = max(20, int(2 * np.percentile(corpus.lengths[corpus.lengths > 0], 95)))
    return _cooccurrences(corpus.select(np.arange(len(corpus)), longest))


@per_corpus
def _cooccurrences(corpus: Corpus) -> tuple[Data, Tensor]:
    graph = cooccurrence_graph(corpus)
    return graph, gcn_adjacency(graph.edge_index, graph.edge_weight, corpus.num_words)


_semantic_graph = per_array(semantic_graph)


class DWGTM(TopicModule):
    """A VAE on word features from a GCN, which also reconstruct two word graphs.

    The variant ``paper`` is the printed network. ``tied`` starts its words from pretrained vectors,
    and scores texts and words against the same topic vectors, so that it learns in a few steps.
    """

    word_features: Tensor

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "random",
        ranking: Ranking = "weight",
        gcn_channels: tuple[Count, Count] = (64, 64),
        mlp_channels: tuple[Count, ...] = (200,),
        dropout: Probability = 0.1,
        decoder_norm: bool | None = None,
        kl_weight: Weight = 0.2,
        cooccurrence_weight: Weight = 0.5,
        semantic_weight: Weight = 1.0,
        entropy_weight: Weight = 0.65,
        negative_edges: bool = True,
        edge_samples: Count | None = 512,
        semantic_threshold: Probability | None = None,
        semantic_neighbors: Count = 5,
        semantic_scale: Literal["document", "corpus"] = "document",
        norm_eps: Positive = 1e-5,
        variant: Literal["tied", "paper"] = "tied",
        edges: bool = True,
        word_dropout: Probability = 0.3,
        balance_weight: Weight = 0.2,
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        self.kl_weight = kl_weight
        self.cooccurrence_weight = cooccurrence_weight
        self.semantic_weight = semantic_weight
        self.entropy_weight = entropy_weight
        self.negative_edges = negative_edges
        self.edge_samples = edge_samples
        self.semantic_threshold = semantic_threshold
        self.semantic_neighbors = semantic_neighbors
        self.semantic_scale = semantic_scale
        self.balance_weight = balance_weight
        self.variant = variant
        self.edges = edges
        self.register_buffer("word_features", torch.zeros(num_words, gcn_channels[1]))
        self.adjacency: AdjacencyBuffer | None = None
        if variant == "tied":
            refuse_unused(
                self,
                "paper",
                mlp_channels=tuple(mlp_channels),
                dropout=dropout,
                decoder_norm=decoder_norm,
                semantic_scale=semantic_scale,
                norm_eps=norm_eps,
            )
            self.skips_duplicates = True
            channels = gcn_channels[1]
            self.words = WordSpace(num_words, channels, word_dropout)
            self.encoder = WordGraphEncoder(
                channels, *gcn_channels, normalize=False, symmetric=True
            )
            self.head = TiedHead(channels, num_topics, num_words, NormalPrior())
            return

        refuse_unused(self, "tied", word_dropout=word_dropout, balance_weight=balance_weight)
        self.encoder = WordGraphEncoder(num_words, *gcn_channels, normalize=False, symmetric=True)
        widths = (gcn_channels[1], *mlp_channels)
        self.mlp = torch.nn.Sequential()
        for inputs, outputs in pairwise(widths):
            self.mlp.extend([torch.nn.Linear(inputs, outputs), torch.nn.Tanh()])
        self.mlp.append(torch.nn.Dropout(dropout))
        is_cold = init == "random"
        decoder_norm = is_cold if decoder_norm is None else decoder_norm
        decoder = MixtureDecoder(num_topics, num_words, batch_norm=decoder_norm)
        self.head = TopicHead(
            widths[-1], num_topics, num_words, NormalPrior(), decoder, batch_norm=is_cold
        )
        if self.head.norm is not None:
            # The KL term pays the encoder for a variance below this, which is not scaled up to 1.
            self.head.norm.eps = norm_eps

    @classmethod
    def places_rare_words(cls, options: Mapping[str, Any]) -> bool:
        return options.get("variant", "tied") == "tied"

    def schedule(self, num_documents: int) -> Schedule:
        if self.variant == "tied":
            return tied_schedule(num_documents, max(512, 6 * self.num_topics), self.init)
        if self.init == "random":
            return Schedule(max_epochs=100, patience=20)
        return Schedule(
            max_epochs=epochs_for(500, num_documents, 200), learning_rate=1e-3, warm_steps=400
        )

    def prepare(self, data: TrainingData) -> None:
        if isinstance(self.head, TiedHead):
            graph = strongest_pairs(data.corpus, _SPAN)
            adj_t = gcn_adjacency(graph.edge_index, graph.edge_weight, self.num_words)
            counts = text_counts(data.corpus)
            self.head.set_frequencies(counts)
            self.words.prepare(data.word_vectors(), counts)
            vectors = self.words.pretrained() if self.semantic_weight else None
        else:
            build = _cooccurrences if self.init == "random" else _trimmed_cooccurrences
            graph, adj_t = build(data.corpus)
            vectors = data.word_vectors() if self.semantic_weight else None
        if not self.edges:
            adj_t = gcn_adjacency(graph.edge_index[:, :0], None, self.num_words)
        self.adjacency = AdjacencyBuffer(adj_t)
        self.cooccurrence_edges = EdgeSampler(graph, by_weight=self.variant == "paper")
        self.num_documents = int((data.corpus.lengths > 0).sum())
        if vectors is None:
            similar = Data(edge_index=graph.edge_index[:, :0], edge_weight=graph.edge_weight[:0])
        else:
            similar = _semantic_graph(
                vectors, threshold=self.semantic_threshold, num_neighbors=self.semantic_neighbors
            )
        self.semantic_edges = EdgeSampler(similar, by_weight=False)

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        if self.variant == "tied":
            return  # Its decoder follows the encoder, which is about to be fitted to the clusters.
        super().start_from(start, documents)
        channels = self.encoder.hidden_channels
        self.encoder.conv1.lin.weight.data.add_(
            start.leading_features(channels).t() * channels**0.5
        )

    def update_decoder(self) -> None:
        if isinstance(self.head, TiedHead):
            self.head.store_topics(self.encode_words())

    def finish(self) -> None:
        self.update_decoder()
        self.word_features = self.encode_words().detach()
        if self.variant == "tied":
            self.words.finish()
        self.adjacency = None
        del self.cooccurrence_edges, self.semantic_edges

    def encode_words(self) -> Tensor:
        """Eq. 1-2; once training has finished, their stored result."""
        if self.adjacency is None:
            return self.word_features
        if self.variant == "paper":
            return self.encoder(None, self.adjacency())
        places = self.words()
        return with_context(places, self.encoder(places, self.adjacency()))

    def encode(self, batch: Bags, word_features: Tensor | None = None) -> Tensor:
        """Eq. 3 and 5."""
        word_features = self.encode_words() if word_features is None else word_features
        if self.variant == "paper":
            return self.mlp(text_features(word_features, batch))
        weight = batch.weight * self.words.weights(batch.word)
        return F.normalize(batch.pool(word_features, weight))

    def forward(self, batch: Bags) -> dict[str, Tensor]:
        """Eq. 16, divided by the number of documents."""
        z = self.encode_words()
        posterior = self.head(self.encode(batch, z))
        if isinstance(self.head, TiedHead):
            return self._tied_terms(self.head, batch, z, posterior)
        cooccurrence, semantic = self._graph_losses(z)
        if self.semantic_scale == "document":
            semantic = semantic / self.num_documents
        return {
            "reconstruction": -self.log_likelihood(posterior.theta, batch) / batch.size,
            "kl": self.kl_weight * posterior.kl.mean(),
            "cooccurrence": self.cooccurrence_weight * cooccurrence / self.num_documents,
            "semantic": self.semantic_weight * semantic,
            "entropy": self.entropy_weight * entropy(posterior.theta).mean(),
        }

    def _tied_terms(
        self, head: TiedHead, batch: Bags, z: Tensor, posterior: TopicPosterior
    ) -> dict[str, Tensor]:
        """Eq. 16 with means for its sums, so that one set of weights suits every corpus."""
        count = batch.weight * self.words.reliability.index_select(0, batch.word)
        cooccurrence, semantic = self._graph_losses(z, _EDGE_SCALE)
        cooccurrence = cooccurrence / max(self.cooccurrence_edges.total, 1)
        semantic = semantic / max(self.semantic_edges.total, 1)
        weights = (self.kl_weight, self.entropy_weight, self.balance_weight)
        return {
            "reconstruction": head.reconstruction(
                posterior.theta, z, batch.document, batch.word, count
            ),
            "cooccurrence": self.cooccurrence_weight * cooccurrence,
            "semantic": self.semantic_weight * semantic,
            **posterior_terms(self, posterior, *weights),
        }

    def _graph_losses(self, z: Tensor, scale: float = 1.0) -> tuple[Tensor, Tensor]:
        together, _, count = self.cooccurrence_edges(self.edge_samples)
        similar, similarity, share = self.semantic_edges(self.edge_samples)
        strangers = torch.randint_like(together[0], self.num_words)
        # One lookup for all ends, so that the backward pass fills one gradient of z's size.
        ends = (*together, strangers, *similar)
        features = z.index_select(0, torch.cat(ends)) * scale**0.5
        first, second, stranger, *alike = features.split([len(end) for end in ends])
        cooccurrence = cooccurrence_loss(first, second, count)
        if self.negative_edges:  # Without them, identical features minimise Eq. 12.
            opposite, half = -stranger, count / 2
            for end in (first, second):
                cooccurrence = cooccurrence + cooccurrence_loss(end, opposite, half)
        return cooccurrence, semantic_loss(alike[0], alike[1], similarity, share)
