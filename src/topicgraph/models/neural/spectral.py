"""Our own model. docs/models/spectral.md gives its equations and what each part contributes."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.discovery.cache import per_corpus
from topicgraph.discovery.features import mean_length
from topicgraph.discovery.sampling import representative_sample
from topicgraph.discovery.spectrum import spectral_features, spectrum_size
from topicgraph.discovery.word_graph import strongest_associations
from topicgraph.graphs.bags import Bags, Documents
from topicgraph.graphs.convert import to_data
from topicgraph.models.neural.graph_buffer import AdjacencyBuffer
from topicgraph.nn import DirichletPrior, MixtureDecoder, TopicHead, WordGraphEncoder, gcn_adjacency
from topicgraph.support.checks import Natural, Positive, Probability, Weight
from topicgraph.text.corpus import Corpus
from topicgraph.training.module import Init, Ranking, Schedule, TopicModule, TrainingData, WarmStart

_BATCH_SIZE = 512
_THEME_SCALE = 10.0
_EVIDENCE_SCALE = 8.0
_NEIGHBOR_WEIGHT = 0.5  # of an average word's edges together, beside its self-loop of 1


@per_corpus
def _adjacency(corpus: Corpus, neighbors: int) -> Tensor:
    graph = to_data(strongest_associations(corpus, neighbors))
    mean_degree = graph.edge_weight.sum() / corpus.num_words
    weight = _NEIGHBOR_WEIGHT * graph.edge_weight / mean_degree
    return gcn_adjacency(graph.edge_index, weight, corpus.num_words)


class Spectral(TopicModule):
    """Each word votes for a topic, by its own evidence and by its document's theme.

    A linear gate reads the theme from the document's place in the word graph's spectrum. A GCN
    over that graph gives each word's evidence. The votes are the VAE head's input.
    """

    takes_embeddings = True
    skips_duplicates = True

    spectrum: Tensor
    node_features: Tensor
    evidence: Tensor
    center: Tensor
    frequency: Tensor

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "spectral",
        ranking: Ranking = "cohesion",
        neighbors: Natural = 10,
        smoothing: Positive = 0.3,
        background: Probability = 0.1,
        word_dropout: Probability = 0.3,
        kl_weight: Weight = 0.1,
        embedding_channels: int = 0,
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        self.neighbors = neighbors
        self.smoothing = smoothing
        self.background = background
        self.word_dropout = word_dropout
        self.kl_weight = kl_weight
        self.constants = {"theme_scale": _THEME_SCALE, "word_weight": 1.0}

        channels = spectrum_size(num_topics)
        self.register_buffer("spectrum", torch.zeros(num_words, channels))
        self.register_buffer("node_features", torch.zeros(num_words, num_topics))
        self.register_buffer("evidence", torch.zeros(num_words, num_topics))
        self.register_buffer("center", torch.zeros(channels + embedding_channels))
        self.register_buffer("frequency", torch.zeros(num_words))
        self.adjacency: AdjacencyBuffer | None = None

        self.gate = torch.nn.Linear(channels + embedding_channels, num_topics)
        self.encoder = WordGraphEncoder(
            num_topics, num_topics, num_topics, normalize=False, symmetric=True
        )
        decoder = MixtureDecoder(num_topics, num_words, batch_norm=init == "random")
        self.head = TopicHead(num_topics + 1, num_topics, num_words, DirichletPrior(), decoder)
        # The head starts by passing the votes on as they are.
        torch.nn.init.eye_(self.head.lin_mean.weight)
        torch.nn.init.zeros_(self.head.lin_mean.bias)
        torch.nn.init.zeros_(self.head.lin_log_var.weight)
        torch.nn.init.constant_(self.head.lin_log_var.bias, -2.0)

    @property
    def _has_tiny_steps(self) -> bool:
        return self.num_words * spectrum_size(self.num_topics) <= 1_600_000

    def schedule(self, num_documents: int) -> Schedule:
        """A fixed number of steps: the warm start has seen the corpus, and training calibrates."""
        return Schedule(
            max_epochs=100 if self.init == "random" else 6,
            batch_size=_BATCH_SIZE,
            epoch_size=8 * _BATCH_SIZE,
            learning_rate=5e-3,
            warm_steps=0,
        )

    def prepare(self, data: TrainingData) -> None:
        rows, sample = representative_sample(data.corpus)
        self.spectrum = torch.tensor(spectral_features(sample, self.spectrum.size(1)))
        self.node_features = F.normalize(self.spectrum[:, : self.num_topics])
        self.adjacency = AdjacencyBuffer(_adjacency(sample, self.neighbors))
        self.frequency = F.normalize(torch.from_numpy(sample.counts.sum(0)), p=1, dim=0)
        self.constants["word_weight"] = self.discovery.word_weight.at(mean_length(sample))
        embeddings = None if data.embeddings is None else data.embeddings[rows]
        bags = Documents(sample, embeddings=embeddings).bags(torch.arange(len(rows)).unsqueeze(1))
        self.center = torch.cat([part.mean(0) for part in self._directions(bags)])

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        """Make the gate a nearest-centroid rule, and the GCN pass on each word's clusters."""
        super().start_from(start, documents)
        themes = self.theme_features(documents.bags(start.rows.unsqueeze(1)))
        sizes = start.clusters.bincount(minlength=self.num_topics)
        centroids = torch.zeros_like(self.gate.weight).index_add(0, start.clusters, themes)
        centroids /= sizes.clamp(min=1).unsqueeze(1)
        self.gate.weight.copy_(centroids)
        self.gate.bias.copy_(-0.5 * centroids.square().sum(1) - 5.0 * (sizes == 0))

        # The spectrum is turned to face the clusters: K columns are all that the GCN needs of it.
        directions = F.normalize(centroids[:, : self.spectrum.size(1)])
        shares = F.normalize(F.normalize(start.word_counts, p=1, dim=0), p=1, dim=1)
        self.node_features = F.normalize(self.spectrum) @ directions.t() + 2 * shares
        torch.nn.init.eye_(self.encoder.conv1.lin.weight)
        torch.nn.init.eye_(self.encoder.conv2.lin.weight).mul_(1.5)

    def finish(self) -> None:
        self.evidence = self.word_evidence()
        self.adjacency = None

    def _directions(self, bags: Bags) -> list[Tensor]:
        with torch.no_grad():
            own = F.normalize(bags.pool(self.spectrum, bags.weight.sign()))
        return [own] if bags.embeddings is None else [own, bags.embeddings]

    def theme_features(self, bags: Bags) -> Tensor:
        """The direction of a document's distinct words, and of its sentence vector, on a device."""
        parts = self._directions(bags)
        centers = self.center.split([part.size(1) for part in parts])
        own, *sentence = (F.normalize(a - b) for a, b in zip(parts, centers, strict=True))
        return torch.cat([self.constants["word_weight"] * own, *sentence], 1) if sentence else own

    def word_evidence(self) -> Tensor:
        """A logit for each word and topic; once training has finished, the stored result."""
        if self.adjacency is None:
            return self.evidence
        return _EVIDENCE_SCALE * self.encoder(self.node_features, self.adjacency())

    def encode(self, batch: Bags) -> Tensor:
        """The centred log of each topic's votes, and the log of the document's length."""
        theme = self.constants["theme_scale"] * self.gate(self.theme_features(batch))
        evidence = self.word_evidence().index_select(0, batch.word)
        votes = (evidence + theme.index_select(0, batch.document)).float().softmax(1)
        votes = batch.total(votes * batch.weight.unsqueeze(1))
        logits = (votes + self.smoothing / self.num_topics).log()
        length = votes.sum(1, keepdim=True).log1p()
        return torch.cat([logits - logits.mean(1, keepdim=True), length], 1)

    def forward(self, batch: Bags) -> dict[str, Tensor]:
        """All of a document's words are predicted from some of them, as new text would need."""
        seen = torch.rand_like(batch.weight) >= (self.word_dropout if self.training else 0)
        seen |= (batch.total(seen.float()) == 0)[batch.document]
        posterior = self.head(self.encode(batch._replace(weight=batch.weight * seen)))
        return {
            "reconstruction": -self.log_likelihood(posterior.theta, batch) / batch.size,
            "kl": self.kl_weight * posterior.kl.mean(),
        }

    def log_likelihood(self, theta: Tensor, bags: Bags) -> Tensor:
        """A share of the words comes from the whole corpus, so that no topic need explain them."""
        topical = self.head.decoder.log_prob(theta, bags.document, bags.word).exp()
        mixed = torch.lerp(topical, self.frequency[bags.word], self.background)
        return (bags.weight * mixed.log()).sum()
