"""Names for groups of topics: the few terms that between them cover the group's topics.

A term covers a topic as far as it scores like the topic's own best term, against the texts
outside the group.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from topicgraph.topics.naming.term_names import UNNAMED, is_leftovers
from topicgraph.topics.naming.term_table import Counts, Term, TermTable, TopicTerms, term_weight

MAX_LENGTH, MAX_TERMS = 50, 4
# Ends a name that leaves a topic out.
MORE = "…"
# A term covers a topic with the first share of the score of the topic's best term, and with the
# second so well that no other term is sought for it.
COVERED, _WELL_COVERED = 0.35, 0.6
_LEFTOVERS_WEIGHT = 0.3
# A topic is kin to others if they hold half of its best terms, by score, each in this share.
_KIN_TERMS, _KIN_SHARE = 3, 0.05


def name_parents(
    counts: Counts, sizes: np.ndarray, vocabulary: Sequence[str], parents: np.ndarray
) -> list[str]:
    """A name for each parent. ``parents`` has each topic's, or -1. See ``term_scores``."""
    table, names = TermTable(counts, sizes), []
    for parent in range(parents.max() + 1):
        kin = np.flatnonzero(parents == parent).tolist()
        children = [table.topic(k, vocabulary, kin) for k in kin]
        weights = np.sqrt(table.sizes[kin])
        weights *= [_LEFTOVERS_WEIGHT if is_leftovers(child) else 1 for child in children]
        names.append(_covering_name(children, weights))
    return names


def is_kin(
    counts: Counts, sizes: np.ndarray, vocabulary: Sequence[str], topic: int, others: list[int]
) -> bool:
    """Whether what a topic is mainly about is also spoken of in some ``others``."""
    table = TermTable(counts, sizes)
    theirs = [table.topic(k, vocabulary, [topic, *others]) for k in others]
    spoken = {
        word for one in theirs for t in one.terms if t.share >= _KIN_SHARE for word in t.words
    }
    best = table.topic(topic, vocabulary, others).unlike(_KIN_TERMS)
    shared = sum(term.score for term in best if term.words <= spoken)
    return 2 * shared >= sum(term.score for term in best)


def _covering_name(children: list[TopicTerms], weights: np.ndarray) -> str:
    """Add the term that covers most of what is not yet covered, for as long as there is room."""
    cover: dict[int, np.ndarray] = defaultdict(lambda: np.zeros(len(children)))
    most: dict[int, float] = defaultdict(float)
    terms: dict[int, tuple[Term, TopicTerms]] = {}
    for k, child in enumerate(children):
        for term in child.terms:
            if term_weight(term.text) == 1 or term is child.terms[0]:
                cover[term.column][k] = part = term.score / child.terms[0].score
                if part >= most[term.column]:
                    most[term.column], terms[term.column] = part, (term, child)
    useful = {column: row for column, row in cover.items() if most[column] >= COVERED}
    covered = np.array([0.0 if child.terms else 1.0 for child in children])
    name: list[Term] = []
    while len(name) < MAX_TERMS and (is_open := covered < _WELL_COVERED).any():
        said = {word for term in name for word in term.words}
        room = MAX_LENGTH - sum(len(term.text) + 2 for term in name)
        gains = {
            column: weights @ ((row - covered).clip(min=0) * is_open)
            for column, row in useful.items()
            if said.isdisjoint(terms[column][0].words)
            and len(terms[column][0].text) <= room
            and (row[is_open] >= covered[is_open] + COVERED).any()
        }
        if not gains:
            break
        column = max(gains, key=gains.__getitem__)
        term, child = terms[column]
        phrase = child.grown(term, said)
        is_as_wide = (cover.get(phrase.column, 0) >= COVERED / 2) | (cover[column] < COVERED)
        name.append(phrase if is_as_wide.all() and len(phrase.text) <= room else term)
        covered = np.maximum(covered, cover[column])
    texts = [term.text for term in name] or [UNNAMED]
    return ", ".join(texts + [MORE] * bool(name and covered.min() < COVERED))
