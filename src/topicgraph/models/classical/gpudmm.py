"""The Dirichlet multinomial mixture with a generalised Pólya urn (Li et al. 2016)."""

from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import sparse

from topicgraph.discovery.neighbors import nearest_neighbors
from topicgraph.errors import TopicGraphError
from topicgraph.models.classical.dmm import DMM
from topicgraph.support.checks import Count, Positive, Probability
from topicgraph.topics.ranking import Ranking
from topicgraph.training.data import TrainingData
from topicgraph.wording import hint

# Sums of multiples of this are exact, so a count that is taken back returns to zero.
_GRAIN = 2.0**-20


class GPUDMM(DMM):
    """A word also counts a little for similar words. docs/models/baselines.md has the options."""

    def __init__(
        self,
        ranking: Ranking = "cohesion",
        alpha: Positive | None = None,
        beta: Positive = 0.01,
        promotion: Annotated[float, Field(ge=0, le=1)] = 0.1,
        semantic_threshold: Probability | None = None,
        max_similar: Count = 20,
    ) -> None:
        super().__init__(ranking, alpha, beta)
        self.promotion = promotion
        self.semantic_threshold = semantic_threshold
        self.max_similar = max_similar

    def urn(self, data: TrainingData) -> sparse.csr_array:
        """``promotion`` for each similar word, unless there are too many to be specific."""
        if (vectors := data.word_vectors()) is None:
            raise TopicGraphError(
                hint(
                    "{model=gpudmm} needs word vectors: set word_vectors to minilm, glove, "
                    "corpus or a file. Without them it is {model=dmm}."
                )
            )
        cosines = nearest_neighbors(vectors, self.max_similar + 1)
        threshold = self.semantic_threshold
        if threshold is None:  # Each kind of vector has its own range of cosines.
            closest = np.sort(cosines.data)[::-1]
            threshold = closest[len(vectors) :].max(initial=0)
        similar = cosines > threshold
        is_specific = similar.sum(1) <= self.max_similar
        amounts = is_specific * (round(self.promotion / _GRAIN) * _GRAIN)
        return sparse.csr_array(sparse.diags_array(amounts) @ similar)
