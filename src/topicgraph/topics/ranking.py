"""Which words stand for a topic, given a model's distributions over words."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np

from topicgraph.support.matrices import membership
from topicgraph.text.corpus import Corpus

Ranking = Literal["cohesion", "relevance", "weight"]

_CANDIDATES = 25


@dataclass(frozen=True)
class RankingRules:
    """A saved model keeps its own, so that its top words outlive a change of these.

    Attributes:
        lift_power: How much a word's rarity in other topics counts beside its weight.
        cohesion_power: How much its meeting the topic's other words counts.
        cohesion_floor: Keeps the words that were no candidates in order, behind the others.
    """

    lift_power: float = 2
    cohesion_power: float = 2
    cohesion_floor: float = 1e-3


def relevance(topic_word: np.ndarray, shares: np.ndarray, power: float) -> np.ndarray:
    """A word's probability in a topic, times a power of its lift over the whole corpus."""
    return topic_word * (topic_word / (shares @ topic_word + 1e-30)) ** power


def best(scores: np.ndarray, n: int) -> np.ndarray:
    """The columns of each row's ``n`` highest scores; ties go to the lower column."""
    return np.argsort(-scores, axis=1, kind="stable")[:, :n]


def cohesion(scores: np.ndarray, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Each topic's best words, and for each the share of them that it is joined to in the graph.

    Words that are typical of a topic but never meet its other words describe a corner of it.
    """
    candidates = best(scores, _CANDIDATES)
    by_word = corpus.presence.T.tocsr()
    shares = np.empty(candidates.shape)
    for topic, words in enumerate(candidates):
        holders = by_word[words]
        weights = np.sqrt(scores[topic, words]) + 1e-30
        shares[topic] = ((holders @ holders.T).toarray() > 0) @ weights / weights.sum()
    return candidates, shares.round(6)


@dataclass(frozen=True, eq=False)
class WordWeights:
    """The words of a model's own topics, its *parts*. A ``mapping`` joins parts into topics.

    Attributes:
        distributions: Each part's distribution over the words.
        shares: Each part's mean proportion in the training documents.
        candidates: Each part's most relevant words.
        cohesion: How well each of those was joined to the others in the training documents.
    """

    distributions: np.ndarray
    shares: np.ndarray
    ranking: Ranking
    rules: RankingRules
    candidates: np.ndarray
    cohesion: np.ndarray

    @classmethod
    def learn(
        cls, distributions: np.ndarray, shares: np.ndarray, ranking: Ranking, sample: Corpus
    ) -> Self:
        rules, none = RankingRules(), np.empty((len(shares), 0), int)
        joined: tuple[np.ndarray, np.ndarray] = (none, none)
        if ranking == "cohesion":
            joined = cohesion(relevance(distributions, shares, rules.lift_power), sample)
        return cls(distributions, shares, ranking, rules, *joined)

    def state(self) -> dict[str, Any]:
        """All but what the model itself keeps."""
        arrays = {name: getattr(self, name) for name in ("shares", "candidates", "cohesion")}
        return {**{name: array.tolist() for name, array in arrays.items()}, **vars(self.rules)}

    @classmethod
    def restore(cls, state: dict[str, Any], distributions: np.ndarray, ranking: Ranking) -> Self:
        rules = RankingRules(**{name: state[name] for name in vars(RankingRules())})
        shares, candidates = np.array(state["shares"], float), np.array(state["candidates"], int)
        if shares.shape != distributions.shape[:1] or not np.isfinite(shares).all():
            raise ValueError("a topic's share is not one")
        return cls(distributions, shares, ranking, rules, candidates, np.array(state["cohesion"]))

    def topic_word(self, mapping: np.ndarray) -> np.ndarray:
        """Each topic's distribution: its parts', weighted by their shares."""
        members = membership(mapping, mapping.max() + 1)
        mass = members.T @ (self.distributions * (self.shares[:, None] + 1e-12))
        return mass / mass.sum(1, keepdims=True)

    def scores(self, mapping: np.ndarray) -> np.ndarray:
        """How well each word stands for each topic."""
        topic_word = self.topic_word(mapping)
        if self.ranking == "weight":
            return topic_word
        shares = self.shares @ membership(mapping, len(topic_word))
        scores = relevance(topic_word, shares, self.rules.lift_power)
        if self.ranking == "relevance":
            return scores
        joined, kept = np.full_like(scores, self.rules.cohesion_floor), mapping >= 0
        np.maximum.at(joined, (mapping[kept, None], self.candidates[kept]), self.cohesion[kept])
        return scores * joined**self.rules.cohesion_power

    def names(self, mapping: np.ndarray, vocabulary: list[str], fixed: dict[int, str]) -> list[str]:
        """A name for each topic, from its first three words unless it is ``fixed``."""
        rows = best(self.scores(mapping), 3)
        return [fixed.get(k) or ", ".join(vocabulary[w] for w in row) for k, row in enumerate(rows)]

    def parent_names(self, mapping: np.ndarray, vocabulary: list[str]) -> list[str]:
        return self.names(mapping, vocabulary, {})
