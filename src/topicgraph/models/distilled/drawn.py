"""The different texts that are clustered, and the topics of those that are whole texts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from topicgraph.discovery.near_copies import near_copies
from topicgraph.discovery.recipe import cluster_vectors
from topicgraph.discovery.thresholds import DiscoveryOptions
from topicgraph.models.distilled.opposites import part_dissent, word_tones
from topicgraph.models.distilled.refrains import stock_answers
from topicgraph.text.in_bulk import text_hashes
from topicgraph.training.data import TrainingData


@dataclass(frozen=True, eq=False)
class Drawn:
    """The texts at some ``rows`` of the ``data``.

    Attributes:
        copies: How many rows each stands for.
        tones: The teacher's, for the first texts, if it could tell.
    """

    data: TrainingData
    rows: np.ndarray
    vectors: np.ndarray
    copies: np.ndarray
    tones: np.ndarray | None
    options: DiscoveryOptions
    seed: int

    def clusters(self, count: int | None) -> np.ndarray:
        keys = text_hashes([self.data.texts[row] for row in self.rows.tolist()])
        return cluster_vectors(self.vectors, count, self.seed, self.options, keys=keys)

    def without_near_copies(self, count: int | None) -> Self:
        """Enough are left for ``count`` topics."""
        terms = self.data.corpus.presence[self.rows]
        firsts = near_copies(self.vectors, terms, self.options.min_size * (count or 0))
        kept = np.unique(firsts)
        if len(kept) == len(firsts):
            return self
        copies = np.bincount(firsts, self.copies, len(firsts)).astype(int)
        return replace(self, copies=copies).select(kept)

    def topics(self, count: int | None) -> np.ndarray:
        """The clusters, without what would be lost in one or take its name."""
        clusters = self.clusters(count)
        if count is None and self.tones is not None:
            clusters = part_dissent(
                clusters, self.tones, word_tones(self.data, self.rows), self.copies
            )
        has_room = count is None
        stock = stock_answers(clusters, self.vectors, self.data, self.rows, self.copies, has_room)
        if count is not None and (stock >= 0).any():
            others = np.flatnonzero(stock < 0)
            if (left := count - stock.max() - 1) < count / 2:
                return clusters
            clusters[others] = self.select(others).clusters(left)
        return np.where(stock < 0, clusters, clusters[stock < 0].max() + 1 + stock)

    def select(self, kept: np.ndarray) -> Self:
        """``kept`` is in order."""
        return replace(
            self,
            rows=self.rows[kept],
            vectors=self.vectors[kept],
            copies=self.copies[kept],
            tones=None if self.tones is None else self.tones[kept[kept < len(self.tones)]],
        )
