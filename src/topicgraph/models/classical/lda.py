"""Latent Dirichlet allocation (Blei et al. 2003), by Gibbs sampling or through scikit-learn."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
from scipy.special import digamma

from topicgraph.errors import TopicGraphError
from topicgraph.metrics.likelihood import log_likelihood
from topicgraph.models.classical.sampler import Sampler, proportions
from topicgraph.support.checks import Natural, Positive
from topicgraph.text.corpus import Corpus
from topicgraph.topics.ranking import Ranking
from topicgraph.training.data import Inputs, TrainingData
from topicgraph.wording import hint

_FOLD_IN_ROUNDS = 30
_SCORED_DOCUMENTS = 500  # To score them all would double the cost of a variational sweep.


class LDA(Sampler):
    """Every word has its own topic. docs/models/baselines.md describes the options."""

    def __init__(
        self,
        ranking: Ranking = "cohesion",
        alpha: Positive = 0.1,
        beta: Positive = 0.01,
        inference: Literal["gibbs", "variational"] = "gibbs",
        alpha_every: Natural = 10,
    ) -> None:
        super().__init__(ranking, alpha, beta)
        self.inference = inference
        self.alpha_every = alpha_every
        self.default_sweeps = 1000 if inference == "gibbs" else 100

    def sweep(
        self, data: TrainingData, num_topics: int, alpha: float, seed: int, sweeps: int
    ) -> Iterator[float]:
        corpus = data.corpus.select(np.flatnonzero(data.corpus.lengths))
        method = self._gibbs if self.inference == "gibbs" else self._variational
        return method(corpus, num_topics, alpha, seed, sweeps)

    def infer(self, inputs: Inputs) -> np.ndarray:
        from topicgraph.models.classical.kernels import fold_in

        counts = inputs.corpus.counts
        arrays = (counts.indptr, counts.indices, counts.data)
        return proportions(fold_in(arrays, self.word_topic(), self.prior, _FOLD_IN_ROUNDS))

    def _gibbs(
        self, corpus: Corpus, num_topics: int, alpha: float, seed: int, sweeps: int
    ) -> Iterator[float]:
        from topicgraph.models.classical.kernels import sweep_words

        rng = np.random.default_rng(seed)
        tokens = (np.arange(len(corpus)).repeat(corpus.lengths), corpus.token_ids)
        topics = rng.integers(num_topics, size=len(corpus.token_ids))
        counts = np.zeros((len(corpus), num_topics), np.int32)
        self.word_counts = np.zeros((corpus.num_words, num_topics))
        np.add.at(counts, (tokens[0], topics), 1)
        np.add.at(self.word_counts, (tokens[1], topics), 1)
        self.prior, totals = np.full(num_topics, alpha, float), self.word_counts.sum(0)
        for done in range(1, sweeps + 1):
            sweep_words(
                rng, tokens, topics, self.word_counts, totals, counts, self.prior, self.beta
            )
            if self.alpha_every and done % self.alpha_every == 0:
                self.prior = likelier_prior(counts, self.prior)
            yield self.collapsed_loss(counts, self.prior)

    def _variational(
        self, corpus: Corpus, num_topics: int, alpha: float, seed: int, sweeps: int
    ) -> Iterator[float]:
        from sklearn.decomposition import LatentDirichletAllocation

        if max(alpha, self.beta) > 1:
            raise TopicGraphError(
                hint(
                    "{model.inference=variational} needs a {model.alpha} and a {model.beta} "
                    "of at most 1."
                )
            )
        counts = corpus.counts.astype(float)
        model = LatentDirichletAllocation(
            num_topics,
            doc_topic_prior=alpha,
            topic_word_prior=self.beta,
            random_state=seed,
            max_iter=0,
            # With these three, partial_fit is one step of batch EM.
            learning_decay=0,
            batch_size=len(corpus),
            total_samples=len(corpus),
        ).fit(counts)
        sample = counts[:: -(-len(corpus) // _SCORED_DOCUMENTS)]
        for _ in range(sweeps):
            theta = model.partial_fit(counts).transform(sample)
            topic_word = proportions(model.components_)
            yield -log_likelihood(theta, topic_word, sample) / sample.sum()
        self.word_counts = np.ascontiguousarray((model.components_.T - self.beta).clip(min=0))
        self.prior = np.full(num_topics, alpha)


def likelier_prior(counts: np.ndarray, prior: np.ndarray, steps: int = 10) -> np.ndarray:
    """Minka's fixed-point steps towards the Dirichlet that best explains the rows of ``counts``."""
    rows, topics = counts.nonzero()
    drawn, lengths = counts[rows, topics], counts.sum(1)
    for _ in range(steps):
        gains = digamma(drawn + prior[topics]) - digamma(prior)[topics]
        total = (digamma(lengths + prior.sum()) - digamma(prior.sum())).sum()
        # A topic without words must stay possible.
        prior = np.maximum(prior * np.bincount(topics, gains, len(prior)) / total, 1e-5)
    return prior
