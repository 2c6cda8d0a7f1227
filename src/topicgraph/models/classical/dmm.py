"""The Dirichlet multinomial mixture (Yin and Wang 2014)."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topicgraph.models.classical.sampler import Sampler
from topicgraph.support.checks import Positive
from topicgraph.topics.ranking import Ranking
from topicgraph.training.data import Inputs, TrainingData


class DMM(Sampler):
    """Every document has one topic. docs/models/baselines.md describes the options."""

    def __init__(
        self, ranking: Ranking = "cohesion", alpha: Positive | None = None, beta: Positive = 0.01
    ) -> None:
        super().__init__(ranking, alpha, beta)

    def urn(self, data: TrainingData) -> sparse.csr_array:
        """What a word may add to the counts of other words, ``(V, V)``. Here, nothing."""
        return sparse.csr_array((data.corpus.num_words, data.corpus.num_words))

    def sweep(
        self, data: TrainingData, num_topics: int, alpha: float, seed: int, sweeps: int
    ) -> Iterator[float]:
        from topicgraph.models.classical.kernels import sweep_documents

        rng, urn = np.random.default_rng(seed), self.urn(data)
        corpus = data.corpus.select(np.flatnonzero(data.corpus.lengths))
        topics = rng.integers(num_topics, size=len(corpus))
        sizes = np.bincount(topics, minlength=num_topics).astype(float)
        self.word_counts = np.zeros((corpus.num_words, num_topics))
        np.add.at(self.word_counts, (corpus.token_ids, topics.repeat(corpus.lengths)), 1)
        promoted = np.zeros(len(corpus.token_ids), bool)
        for _ in range(sweeps):
            # A word is promoted by p(topic | word) over its largest (Li et al. 2016).
            posterior = self.word_topic() * (sizes + alpha)
            sweep_documents(
                rng,
                (corpus.token_ids, corpus.offsets),
                topics,
                self.word_counts,
                self.word_counts.sum(0),
                sizes,
                alpha,
                self.beta,
                (urn.indptr.astype(int), urn.indices.astype(int), urn.data),
                posterior / posterior.max(1, keepdims=True),
                promoted,
            )
            yield self.collapsed_loss(sizes, alpha)
        self.prior = sizes + alpha

    def infer(self, inputs: Inputs) -> np.ndarray:
        """The probability of each topic, by Bayes' rule."""
        joint = inputs.corpus.counts @ np.log(self.word_topic()) + np.log(self.prior)
        return softmax(joint, 1).astype(np.float32)
