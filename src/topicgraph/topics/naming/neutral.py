"""Themes whatever is said of them: terms that take no side, and clusters with one subject."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from topicgraph.support.matrices import membership
from topicgraph.text.judgements import Judgements, judgements
from topicgraph.text.terms.grammar import NEGATIONS
from topicgraph.topics.naming.term_table import TermTable, term_weight

_EMPHASIS = frozenset(
    {"highly", "definitely", "absolutely", "extremely", "totally", "super", "wärmstens"}
    | {"非常", "有点", "一定", "十分", "特别"}
)
# What is judged should lead a name: "staff, attitude".
_QUALITY_WEIGHT = 0.6
# A topic is of an overall impression if that is this many times as common in it as any other term.
_OVERALL_LEAD = 2
# The shares of a cluster's passages that name its subject, and the quality of it that they judge.
_SUBJECT_SHARE, _QUALITY_SHARE = 0.5, 0.4
_LONE_QUALITY_SHARE = 0.3  # With no subject, many say the same in words that no list has: "busy".
_FEWEST_FOR_A_FACET = 50  # different passages


@dataclass(frozen=True, eq=False)
class NeutralTerms:
    """Topics' counts of terms that neither praise, blame nor deny.

    "Clean", "dirty" and "not clean" all count for "cleanliness", and "not working" for "working".
    "Great location" counts for nothing, since its passages are counted for "location" already.

    Attributes:
        is_quality: Which terms stand for words of judgement.
        is_overall: Which topics are of an overall impression, and of nothing in particular.
    """

    counts: sparse.csr_array
    vocabulary: list[str]
    is_quality: np.ndarray
    is_overall: np.ndarray

    @classmethod
    def of(
        cls, counts: sparse.csr_array, vocabulary: Sequence[str], languages: Sequence[str]
    ) -> Self:
        known = judgements(*languages)
        columns: dict[str, int] = {}
        targets = np.full(len(vocabulary), -1)
        for column in np.unique(counts.indices).tolist():
            if term := _neutral(vocabulary[column], known):
                targets[column] = columns.setdefault(term, len(columns))
        merged = (counts @ membership(targets, len(columns))).toarray()

        is_overall = np.isin(list(columns), known.overall)
        leading = merged[:, ~is_overall].max(1, keepdims=True, initial=0)
        merged[:, is_overall] *= merged[:, is_overall] >= _OVERALL_LEAD * leading
        is_quality = np.isin(list(columns), known.qualities)
        return cls(
            sparse.csr_array(merged), list(columns), is_quality, merged[:, is_overall].any(1)
        )

    def for_names(self) -> sparse.csr_array:
        return self.counts @ sparse.diags_array(np.where(self.is_quality, _QUALITY_WEIGHT, 1))

    def themes(self, sizes: np.ndarray) -> np.ndarray:
        """Each cluster's theme. "Breakfast was lovely" and "breakfast was cold" get one.

        Clusters of one subject stay apart only as large facets of it: the size of the rooms, and
        their cleanliness.
        """
        table = TermTable(self.counts, sizes)
        facets = defaultdict[str | int, dict[int, str]](dict)
        for cluster, size in enumerate(sizes):
            subject = self._commonest(table, cluster, ~self.is_quality, _SUBJECT_SHARE)
            least = _QUALITY_SHARE if subject else _LONE_QUALITY_SHARE
            quality = self._commonest(table, cluster, self.is_quality, least)
            is_facet = subject and size >= _FEWEST_FOR_A_FACET
            if self.is_overall[cluster]:
                facets[-1][cluster] = ""
            else:
                facets[subject or quality or cluster][cluster] = quality if is_facet else ""

        themes, numbers = np.zeros(len(sizes), int), dict[tuple, int]()
        for key, qualities in facets.items():
            has_facets = len(set(qualities.values()) - {""}) > 1
            for cluster, quality in qualities.items():
                themes[cluster] = numbers.setdefault((key, has_facets and quality), len(numbers))
        return themes

    def _commonest(self, table: TermTable, cluster: int, allowed: np.ndarray, least: float) -> str:
        """The ``allowed`` term that most of a cluster's passages hold, if its share is enough.

        Of two that it always has together, the wider one: "breakfast", and not "cold".
        """
        columns, shares, _, _ = table.row(cluster)
        terms = [
            (round(share, 1), table.totals[column], self.vocabulary[column])
            for column, share in zip(columns, shares, strict=True)
            if share >= least and allowed[column] and term_weight(self.vocabulary[column]) == 1
        ]
        return max(terms)[-1] if terms else ""


def _neutral(term: str, known: Judgements) -> str:
    """The term that this one counts for, or ``""``."""
    words = [word for word in term.split() if word not in NEGATIONS]
    affirmed = " ".join(words)
    for spelling in (affirmed, affirmed.removeprefix("不")):
        if (quality := known.quality(spelling)) is not None:
            return quality
    is_denied_phrase = affirmed != term and len(words) > 1
    takes_a_side = is_denied_phrase or known.first_in(term) or not _EMPHASIS.isdisjoint(words)
    return "" if takes_a_side else affirmed
