"""Each topic's terms, scored by how well they stand for it. Names are made of these."""

import math
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
import regex
from scipy import sparse

from topicgraph.text.terms.grammar import FILLER, LINKS, NEGATIONS
from topicgraph.text.terms.word_forms import BASE_OF_IRREGULAR
from topicgraph.text.tokens.tokenizer import UNSPACED

Counts: TypeAlias = np.ndarray | sparse.sparray | sparse.spmatrix

# A phrase replaces a term if it holds this share of the term's texts; the lower one applies if the
# word that it adds is as typical of the topic as the term.
PHRASE_SHARES = 0.4, 0.15
FILLER_WEIGHT = 0.25
# A term that is as common in other topics as this is still rare: it bounds the lift.
_RARE = 0.01
# So many texts may share a term by chance.
CHANCE = 1.5
_CANDIDATES = 120
# Between these shares of the other topics' texts, a term fades to a stamp that every row has.
# Among fewer topics it is more likely the subject that they share.
_STAMP_SHARES, _STAMP_WEIGHT, _STAMP_TOPICS = (0.7, 0.9), 0.02, 4

# Fit for a phrase ("easy to use"), but alone they say as little as filler does.
_VAGUE = "use used using time day days people new back issue problem"
_WEAK = FILLER | NEGATIONS | set(_VAGUE.split())
_LIGHT = frozenset({"get", "use"})  # Roots that do not earn a phrase its place: "getting declined".
_WORD = regex.compile(rf"[{UNSPACED}]+|[^\s,;{UNSPACED}]+")
_IS_UNSPACED = regex.compile(rf"[{UNSPACED}]")
IS_HAN = regex.compile(r"\p{Han}")
_ENDING = re.compile(r"(?<=...)(?:ments?|ings?|ed|ful|ly|e?[ns]|[аеиоуыюя][вймх]?)$")
_LOOSE_END = re.compile(r"(?<=..)(?:[aeoy]|ie?|(?<=(.))\1)$")


class Term(NamedTuple):
    """A term in one topic. Its ``words`` are its ``word_roots`` without their negations.

    So many of the topic's ``texts`` have it, which is their ``share``. ``elsewhere`` is that of all
    other texts.
    """

    column: int
    text: str
    roots: frozenset[str]
    words: frozenset[str]
    texts: float
    share: float
    score: float
    elsewhere: float


class TopicTerms:
    """A topic's candidate terms, best first."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.terms = sorted(terms, key=lambda term: -term.score)
        self._phrases = [term for term in self.terms if len(term.roots) > 1]
        self.root_scores = {root: t.score for t in reversed(self.terms) for root in t.roots}

    def distinct(self, shown: Collection[Term] = ()) -> Iterator[Term]:
        """The terms, as phrases where they can be, that repeat no word of those before."""
        words = {word for term in shown for word in term.words}
        for term in self.terms:
            if words.isdisjoint(term.words):
                phrase = self.grown(term, words)
                words |= phrase.words
                yield phrase

    def unlike(self, n: int) -> list[Term]:
        """The ``n`` best terms that share no word, none of them replaced by a phrase."""
        best: list[Term] = []
        for term in self.terms:
            if len(best) < n and all(term.words.isdisjoint(other.words) for other in best):
                best.append(term)
        return best

    def grown(self, term: Term, avoided: Collection[str]) -> Term:
        """The best phrase around ``term``, with the term's score."""
        best, best_margin = term, 0.0
        for phrase in self._phrases:
            if phrase.roots > term.roots and phrase.words.isdisjoint(avoided):
                if phrase.roots - term.roots <= _LIGHT:
                    continue
                added = [self.root_scores[root] for root in phrase.roots - term.roots]
                weights = [math.sqrt(min(score / term.score, 1)) for score in added]
                most, least = PHRASE_SHARES
                needed = most + (least - most) * min(weights)
                needed = min(needed + CHANCE / term.texts, 0.9)
                margin = (phrase.share / term.share) ** 0.7 * (1 + sum(weights))
                if phrase.share >= needed * term.share and margin > best_margin:
                    best, best_margin = phrase, margin
        return best if best is term else best._replace(score=term.score)


class TermTable:
    """The counts of all topics."""

    def __init__(self, counts: Counts, sizes: Sequence[float] | np.ndarray) -> None:
        self.counts = sparse.csr_array(counts, dtype=np.float64, copy=True)
        self.counts.sum_duplicates()
        self.counts.eliminate_zeros()
        self.sizes = np.asarray(sizes, np.float64)
        self.totals = self.counts.sum(axis=0)

    def row(self, k: int, kin: Sequence[int] = ()) -> tuple[np.ndarray, ...]:
        """The terms of topic ``k``, their shares in it, their scores, and their shares elsewhere.

        The topics in ``kin`` do not count as elsewhere.
        """
        kin = sorted({k, *kin})
        row = slice(*self.counts.indptr[k : k + 2])
        columns, counts = self.counts.indices[row], self.counts.data[row]
        size = max(self.sizes[k], counts.max(initial=1e-9))
        others = max(self.sizes.sum() - self.sizes[kin].sum(), 1)
        ours = self.counts[kin].sum(axis=0)[columns] if len(kin) > 1 else counts
        elsewhere = np.maximum(self.totals[columns] - ours, 0) / others
        shares = counts / size
        lift = (shares + _RARE) / (elsewhere + _RARE)
        scores = shares * np.log1p(lift**2)
        if len(self.sizes) >= _STAMP_TOPICS:
            scores *= np.interp(elsewhere, _STAMP_SHARES, (1, _STAMP_WEIGHT))
        # One text's words say little of a topic.
        return columns, shares, scores * counts / (counts + 1), elsewhere

    def topic(self, k: int, vocabulary: Sequence[str], kin: Sequence[int] = ()) -> TopicTerms:
        """The best terms of ``row``."""
        arrays = self.row(k, kin)
        best = np.argsort(-arrays[2], kind="stable")[:_CANDIDATES]
        size, terms = max(self.sizes[k], 1), []
        for column, share, score, elsewhere in zip(
            *(a[best].tolist() for a in arrays), strict=True
        ):
            text = vocabulary[column]
            if (score := score * term_weight(text)) > 0:
                roots, words = word_roots(text), unnegated_roots(text)
                terms.append(
                    Term(column, text, roots, words, share * size, share, score, elsewhere)
                )
        return TopicTerms(terms)

    def against(self, k: int, topic: TopicTerms, siblings: list[int]) -> TopicTerms:
        """``topic``, which is row ``k``, scored by what sets it apart from its ``siblings``."""
        if not siblings:
            return topic
        theirs = self.counts[siblings].sum(axis=0) / max(self.sizes[siblings].sum(), 1e-9)
        return TopicTerms(
            term._replace(score=term.score * (1 - theirs[term.column] / term.share))
            for term in topic.terms
            if term.share > 1.5 * theirs[term.column]
        )


@lru_cache(maxsize=2**16)
def term_weight(text: str) -> float:
    """What a term is worth in a name, whatever the topic."""
    if not any(map(str.isalpha, text)):
        return 0
    is_weak = len(text) == 1 or _WEAK.issuperset(text.lower().split())
    return FILLER_WEIGHT if is_weak else 1


@lru_cache(maxsize=2**16)
def word_roots(text: str) -> frozenset[str]:
    """A term's words, cut so that their forms agree. One that is negated starts with ``¬``."""
    roots: list[str] = []
    negated = False
    for word in _WORD.findall(text.casefold().replace("-", " ")):
        if _IS_UNSPACED.match(word):  # With no spaces to go by, a few characters stand for a word.
            width = 2 if IS_HAN.search(word) else 4
            roots += [word[i : i + width] for i in range(max(len(word) - width, 0) + 1)]
        elif word in NEGATIONS:
            negated = True
        elif word not in LINKS:
            roots.append("¬" * negated + _root(word))
            negated = False
    if negated and roots:
        roots[-1] = "¬" + roots[-1].lstrip("¬")
    return frozenset(roots or _WORD.findall(text.casefold()) or [text])


@lru_cache(maxsize=2**16)
def unnegated_roots(text: str) -> frozenset[str]:
    return frozenset(root.lstrip("¬") for root in word_roots(text))


@lru_cache(maxsize=2**16)
def _root(word: str) -> str:
    if not word.isalpha():
        return word
    return _LOOSE_END.sub("", _ENDING.sub("", BASE_OF_IRREGULAR.get(word, word)))[:6]
