"""The terms of topics that are clusters of texts: for each, how many of its texts hold them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy import sparse

from topicgraph.support.matrices import membership
from topicgraph.text.corpus import Corpus
from topicgraph.topics.naming.neutral import NeutralTerms
from topicgraph.topics.naming.parent_names import is_kin, name_parents
from topicgraph.topics.naming.term_names import PARTNER_SCORE, name_topics, term_scores

_BACKGROUND = 0.05  # of a topic's words come from the whole corpus, so that none is impossible
_FEWEST_TO_NAME = 3  # texts in the main language; a topic with fewer is named from all of its own


@dataclass(frozen=True, eq=False)
class TermCounts:
    """Counts add up, so topics can be merged, split and added without their texts.

    Attributes:
        counts: For each of the model's parts and each term, the texts that hold it.
        sizes: Each part's number of texts.
        main: If the texts mix languages, the counts of those in the language that names topics.
        partner_score: Of ``naming``. A saved model keeps its own, and so its top words.
        neutral_in: The texts' languages, if names are to neither praise nor blame.
    """

    ranking = "counts"

    counts: sparse.csr_array
    sizes: np.ndarray
    vocabulary: list[str]
    background: float = _BACKGROUND
    main: "TermCounts | None" = None
    partner_score: float = PARTNER_SCORE
    neutral_in: Sequence[str] | None = None

    @classmethod
    def count(
        cls,
        corpus: Corpus,
        parts: np.ndarray,
        number: int,
        vocabulary: list[str],
        in_main_language: np.ndarray | None = None,
    ) -> Self:
        """Count the terms of ``number`` parts. ``parts`` has each text's, or -1."""
        main = None
        if in_main_language is not None:
            main = cls.count(corpus, np.where(in_main_language, parts, -1), number, vocabulary)
        members = membership(parts, number)
        counts = sparse.csr_array(members.T @ corpus.presence)
        return cls(counts, members.sum(0).astype(float), vocabulary, main=main)

    def joined(self, other: Self, emptied: np.ndarray | None = None, weight: float = 1) -> Self:
        """These parts and then ``other``'s, whose vocabulary may go on beyond ours.

        Each new text counts ``weight`` times; or, if the new parts replace some ``emptied`` ones,
        so often that they have as many texts.
        """
        scale = np.append(np.ones(len(self.sizes)), np.full(len(other.sizes), weight))
        if emptied is not None:
            scale[emptied] = 0
            scale[len(self.sizes) :] = max(self.sizes[emptied].sum(), 1) / other.sizes.sum()
        main = self.main and self.main._stacked(other.main or other, scale)
        return replace(self._stacked(other, scale), main=main)

    def state(self) -> dict[str, Any]:
        arrays = (self.counts.data, self.counts.indices, self.counts.indptr)
        lists = [array.tolist() for array in arrays]
        state = {"counts": lists, "sizes": self.sizes.tolist(), "background": self.background}
        state |= {"partner_score": self.partner_score, "neutral_in": self.neutral_in}
        return state | {"main": self.main.state()} if self.main else state

    @classmethod
    def restore(cls, state: dict[str, Any], vocabulary: list[str]) -> Self:
        shape = (len(state["sizes"]), len(vocabulary))
        counts = sparse.csr_array(tuple(state["counts"]), shape, np.float32)
        main = cls.restore(state["main"], vocabulary) if "main" in state else None
        sizes = np.array(state["sizes"], float)
        naming = state["partner_score"], state.get("neutral_in")
        return cls(counts, sizes, vocabulary, state["background"], main, *naming)

    @property
    def shares(self) -> np.ndarray:
        return self.sizes / self.sizes.sum()

    def topic_word(self, mapping: np.ndarray) -> np.ndarray:
        counts = self._of_topics(mapping)[0].toarray().astype(float)
        corpus = self.counts.sum(0).astype(float) + 0.01
        mass = self.background / (1 - self.background) * np.maximum(counts.sum(1), 1)
        counts += np.outer(mass, corpus / corpus.sum())
        return counts / counts.sum(1, keepdims=True)

    def scores(self, mapping: np.ndarray) -> np.ndarray:
        counts, sizes = self._for_names(mapping)._of_topics(mapping)
        return term_scores(counts, sizes, self.vocabulary, self.partner_score)

    def names(self, mapping: np.ndarray, vocabulary: list[str], fixed: dict[int, str]) -> list[str]:
        """A name for each topic; one that is not ``fixed`` is unlike all the others."""
        counts, sizes = self._for_names(mapping)._of_topics(mapping)
        counts, vocabulary = self._naming_terms(counts, vocabulary)
        names = name_topics(counts, sizes, vocabulary, fixed.values())
        return [fixed.get(topic, name) for topic, name in enumerate(names)]

    def parent_names(self, mapping: np.ndarray, vocabulary: list[str]) -> list[str]:
        """A name for each parent that covers its parts. ``mapping`` has each part's parent."""
        parts = self._for_names(np.arange(len(mapping)))
        counts, vocabulary = self._naming_terms(parts.counts, vocabulary)
        return name_parents(counts, parts.sizes, vocabulary, mapping)

    def is_kin(self, mapping: np.ndarray, topic: int, others: list[int]) -> bool:
        """Whether what a topic is mainly about is also spoken of in some ``others``."""
        return is_kin(*self._of_topics(mapping), self.vocabulary, topic, others)

    def _naming_terms(
        self, counts: sparse.csr_array, vocabulary: list[str]
    ) -> tuple[sparse.csr_array, list[str]]:
        if self.neutral_in is None:
            return counts, vocabulary
        neutral = NeutralTerms.of(counts, vocabulary, self.neutral_in)
        return neutral.for_names(), neutral.vocabulary

    def _stacked(self, other: "TermCounts", scale: np.ndarray) -> Self:
        """These parts and then ``other``'s, each times its ``scale``."""
        counts = self.counts.copy()
        counts.resize(len(self.sizes), len(other.vocabulary))
        both = sparse.diags_array(scale.astype(np.float32)) @ sparse.vstack([counts, other.counts])
        sizes = np.append(self.sizes, other.sizes) * scale
        return replace(self, counts=both.tocsr(), sizes=sizes, vocabulary=other.vocabulary)

    def _for_names(self, mapping: np.ndarray) -> Self:
        """Only the texts in the main language, for each topic that has enough of them."""
        if self.main is None:
            return self
        has_enough = self.main._of_topics(mapping)[1] >= _FEWEST_TO_NAME
        rows = np.arange(len(self.sizes)) + len(self.sizes) * has_enough[mapping]
        counts = sparse.vstack([self.counts, self.main.counts], "csr")[rows]
        sizes = np.append(self.sizes, self.main.sizes)[rows]
        return replace(self, counts=counts, sizes=sizes, main=None)

    def _of_topics(self, mapping: np.ndarray) -> tuple[sparse.csr_array, np.ndarray]:
        members = membership(mapping, mapping.max() + 1)
        return sparse.csr_array(members.T @ self.counts), self.sizes @ members
