"""FASTopic (Wu et al. 2024): topics from optimal transport between texts, topics and words."""

import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.discovery.sampling import representative_sample
from topicgraph.discovery.spectrum import spectral_features, spectrum_size
from topicgraph.graphs.bags import Bags, Documents
from topicgraph.models.neural.transport import squared_distances, transport_plan, uniform_mass
from topicgraph.models.neural.word_embeddings import EmbeddingDecoder, pretrained_directions
from topicgraph.nn import MixtureDecoder, TopicHead, TopicPosterior
from topicgraph.support.checks import Count, Positive
from topicgraph.training.data import TrainingData
from topicgraph.training.module import Init, Ranking, Schedule, TopicModule, WarmStart, epochs_for

_BATCH_SIZE = 2048


class TransportDecoder(EmbeddingDecoder, MixtureDecoder):
    """LDA's mixture, in which a topic's words are those that are transported to it."""

    def __init__(
        self, num_topics: int, num_words: int, channels: int, epsilon: float, steps: int
    ) -> None:
        super().__init__(num_topics, num_words, channels)
        self.epsilon = epsilon
        self.steps = steps
        self.word_logits = torch.nn.Parameter(torch.zeros(num_words))

    def word_transport(self) -> tuple[Tensor, Tensor]:
        r"""The costs and the plan :math:`\phi^*`, ``(V, K)``. Words have learned masses."""
        cost = squared_distances(self.weight, self.topics)
        words, topics = self.word_logits.softmax(0), uniform_mass(self.topics)
        return cost, transport_plan(cost, words, topics, self.epsilon, self.steps)

    def topic_word(self) -> Tensor:
        r""":math:`\beta = K \phi^*`."""
        return F.normalize(self.word_transport()[1].t(), p=1, dim=1)


class DistanceHead(TopicHead):
    """A text's proportions from its own distances to the topics, with no transport."""

    decoder: TransportDecoder
    log_crowding: Tensor

    def __init__(self, decoder: TransportDecoder, temperature: float) -> None:
        channels = decoder.topics.size(1)
        super().__init__(channels, decoder.num_topics, decoder.num_words, decoder=decoder)
        del self.lin_mean, self.lin_log_var
        self.temperature = temperature
        self.register_buffer("log_crowding", torch.zeros(decoder.num_topics))

    def nearness(self, vectors: Tensor) -> Tensor:
        r""":math:`-\lVert d - t_k \rVert^2 / \tau`."""
        return -squared_distances(vectors, self.decoder.topics) / self.temperature

    def forward(self, h: Tensor) -> TopicPosterior:
        r""":math:`\theta_k \propto \exp(n_k(d)) / \sum_i \exp(n_k(d_i))`, of training texts."""
        logits = self.nearness(h) - self.log_crowding
        log_var = torch.full_like(logits, -torch.inf)
        return TopicPosterior(logits.softmax(-1), logits, log_var, logits.new_zeros(len(logits)))


class FASTopic(TopicModule):
    """Texts have fixed vectors; those of topics and words are learned. There is no encoder.

    docs/models/recent.md describes the options.
    """

    takes_embeddings = True

    head: DistanceHead
    word_vectors: Tensor
    training_vectors: Tensor | None

    def __init__(
        self,
        num_words: int,
        num_topics: int,
        init: Init = "random",
        ranking: Ranking = "weight",
        channels: Count = 384,
        document_epsilon: Positive = 0.1,
        word_epsilon: Positive = 0.5,
        temperature: Positive = 1.0,
        sinkhorn_steps: Count = 20,
        embedding_channels: int = 0,
    ) -> None:
        super().__init__(num_words, num_topics, init, ranking)
        self.document_epsilon = document_epsilon
        self.sinkhorn_steps = sinkhorn_steps
        self.has_sentence_vectors = embedding_channels > 0
        table = torch.zeros(0 if self.has_sentence_vectors else num_words, channels)
        self.register_buffer("word_vectors", table)
        self.register_buffer("training_vectors", None, persistent=False)
        self.topic_logits = torch.nn.Parameter(torch.zeros(num_topics))
        decoder = TransportDecoder(
            num_topics, num_words, embedding_channels or channels, word_epsilon, sinkhorn_steps
        )
        self.head = DistanceHead(decoder, temperature)

    def schedule(self, num_documents: int) -> Schedule:
        return Schedule(
            max_epochs=epochs_for(100, num_documents, _BATCH_SIZE),
            batch_size=_BATCH_SIZE,
            learning_rate=0.005,
            patience=0,
            warm_steps=0,
        )

    def prepare(self, data: TrainingData) -> None:
        rows, sample = representative_sample(data.corpus)
        embeddings = None if data.embeddings is None else data.embeddings[rows]
        if not self.has_sentence_vectors:
            channels = self.word_vectors.size(1)
            vectors = pretrained_directions(data, channels)
            if vectors is None:
                vectors = torch.tensor(spectral_features(sample, spectrum_size(self.num_topics)))
            self.word_vectors = F.pad(vectors, (0, channels - vectors.size(1)))
        bags = Documents(sample, embeddings=embeddings).bags(torch.arange(len(rows)).unsqueeze(1))
        self.training_vectors = self.encode(bags)

    def start_from(self, start: WarmStart, documents: Documents) -> None:
        """The topics start at their clusters' mean directions."""
        decoder = self.head.decoder
        vectors = self.encode(documents.bags(start.rows.unsqueeze(1)))
        sums = (1e-3 * decoder.topics).index_add(0, start.clusters, vectors)  # One may be empty.
        decoder.topics.copy_(sums)
        decoder.move_words_to_topics(start.word_counts)
        decoder.word_logits.copy_((start.word_counts.sum(1) + 1).log())

    def finish(self) -> None:
        assert self.training_vectors is not None
        self.head.log_crowding = self.head.nearness(self.training_vectors).logsumexp(0)
        self.training_vectors = None

    @torch.no_grad()
    def encode(self, batch: Bags) -> Tensor:
        """The sentence vectors, or else the direction of the sum of each text's word vectors."""
        if self.has_sentence_vectors:
            assert batch.embeddings is not None
            return batch.embeddings
        return F.normalize(batch.pool(self.word_vectors).to(self.word_vectors.dtype))

    def document_transport(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        r"""The costs and the plan :math:`\pi^*`, ``(N, K)``. Topics have learned masses."""
        cost = squared_distances(vectors, self.head.decoder.topics)
        texts, topics = uniform_mass(vectors), self.topic_logits.softmax(0)
        return cost, transport_plan(cost, texts, topics, self.document_epsilon, self.sinkhorn_steps)

    def forward(self, batch: Bags) -> dict[str, Tensor]:
        document_cost, document_plan = self.document_transport(self.encode(batch))
        word_cost, word_plan = self.head.decoder.word_transport()
        return {
            "reconstruction": self.reconstruction_loss(document_plan, word_plan, batch),
            "document_transport": (document_cost * document_plan).sum(),
            "word_transport": (word_cost * word_plan).sum(),
        }

    def reconstruction_loss(self, document_plan: Tensor, word_plan: Tensor, bags: Bags) -> Tensor:
        r""":math:`-x^\top \log(\beta \theta)`, with :math:`\theta = N \pi^*, \beta = K \phi^*`."""
        theta = (bags.size * document_plan).index_select(0, bags.document)
        beta = (self.num_topics * word_plan).index_select(0, bags.word)
        return -(bags.weight * ((theta * beta).sum(1) + 1e-20).log()).sum() / bags.size
