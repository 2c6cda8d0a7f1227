"""The biterm topic model (Yan et al. 2013)."""

from collections.abc import Iterator

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.models.classical.sampler import Sampler, proportions
from topicgraph.support.checks import AtLeastTwo, Positive
from topicgraph.text.corpus import Corpus
from topicgraph.topics.ranking import Ranking
from topicgraph.training.data import Inputs, TrainingData
from topicgraph.wording import hint

MAX_BITERMS = 200_000_000


class BTM(Sampler):
    """Every pair of nearby words has one topic. docs/models/baselines.md describes the options."""

    def __init__(
        self,
        ranking: Ranking = "cohesion",
        alpha: Positive | None = None,
        beta: Positive = 0.01,
        window: AtLeastTwo = 15,
    ) -> None:
        super().__init__(ranking, alpha, beta)
        self.window = window

    def sweep(
        self, data: TrainingData, num_topics: int, alpha: float, seed: int, sweeps: int
    ) -> Iterator[float]:
        from topicgraph.models.classical.kernels import sweep_biterms

        if (count := np.minimum(data.corpus.positions(), self.window - 1).sum()) > MAX_BITERMS:
            raise TopicGraphError(
                f"The documents have {count:,} biterms, and BTM's limit is {MAX_BITERMS:,}. ",
                hint("Lower {model.window}, or use {model=lda}."),
            )
        rng = np.random.default_rng(seed)
        biterms = np.concatenate([pairs for _, pairs in biterms_by_gap(data.corpus, self.window)])
        topics = rng.integers(num_topics, size=len(biterms), dtype=np.int32)
        sizes = np.bincount(topics, minlength=num_topics).astype(float)
        self.word_counts = np.zeros((data.corpus.num_words, num_topics))
        np.add.at(self.word_counts, (biterms, topics[:, None]), 1)
        for _ in range(sweeps):
            sweep_biterms(rng, biterms, topics, self.word_counts, sizes, alpha, self.beta)
            yield self.collapsed_loss(sizes, alpha)
        self.prior = sizes + alpha

    def infer(self, inputs: Inputs) -> np.ndarray:
        from topicgraph.models.classical.kernels import add_biterm_posteriors

        corpus, word_topic = inputs.corpus, self.word_topic()
        theta = np.zeros((len(corpus), len(self.prior)))
        for documents, biterms in biterms_by_gap(corpus, self.window):
            add_biterm_posteriors(theta, documents, biterms, word_topic, self.prior)
        theta[corpus.lengths < 2] = self.prior
        alone = np.flatnonzero(corpus.lengths == 1)  # One word is no pair, but it is evidence.
        theta[alone] *= word_topic[corpus.token_ids[corpus.offsets[alone]]]
        return proportions(theta)


def biterms_by_gap(corpus: Corpus, window: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each distance within ``window``, the pairs of words: their documents, and ``(B, 2)``."""
    positions, tokens = corpus.positions(), corpus.token_ids
    documents = np.repeat(np.arange(len(corpus)), corpus.lengths)
    for gap in range(1, min(window, corpus.lengths.max(initial=0))):
        ends = np.flatnonzero(positions >= gap)
        yield documents[ends], np.column_stack([tokens[ends - gap], tokens[ends]])
