"""Words of judgement and their opposites. Praise and blame are worded alike, so share topics."""

import re

from topicgraph.text.terms.grammar import NEGATIONS
from topicgraph.topics.naming.term_table import Term, TopicTerms, word_roots

# One scale a line. The words on either side of | are opposites, and so is a word's negation.
_SCALES = """
    good great excellent amazing awesome best perfect nice fantastic wonderful love loved \
        | bad terrible awful worst horrible poor useless hate hated dislike
    happy satisfied pleased | unhappy dissatisfied disappointed
    helpful friendly polite | unhelpful unfriendly rude
    fast quick | slow
    easy | difficult
    reliable | unreliable
    clean | dirty
    cheap | expensive overpriced
    quiet | noisy loud
    comfortable | uncomfortable
    recommend |
    works working |
    gut gute toll super | schlecht schlechte schrecklich
    freundlich | unfreundlich
    zufrieden | unzufrieden
    bueno buena buen excelente | malo mala mal pésimo
    bon bonne | mauvais mauvaise nul
    buono ottimo | cattivo pessimo
    bom boa ótimo | ruim péssimo
    хорошо хороший отлично | плохо плохой ужасно
    很好 好评 不错 满意 | 不好 差评 很差 不满意
"""
_SIDES = [[side.split() for side in line.split("|")] for line in _SCALES.strip().splitlines()]
_SCALE_OF = {word: sides for pair in _SIDES for sides in (pair, pair[::-1]) for word in sides[0]}
_SIDE_OF = {word: 1 - 2 * side for pair in _SIDES for side in (0, 1) for word in pair[side]}
# "Nothing excellent service" answers a question, and lacks its comma.
_ANSWERS = ("no ", "nothing ")
# The texts that disagree must be this many, this share of those that agree, and this many times as
# common as in other topics.
_FEWEST, _LEAST_SHARE, _LEAST_LIFT = 2, 0.02, 2


def side_of(term: str) -> int:
    """1 for a word of praise and -1 for one of blame; the other way round if it is negated."""
    *before, word = term.split()
    if word not in _SIDE_OF or (before and not NEGATIONS.issuperset(before)):
        return 0
    return -_SIDE_OF[word] if before else _SIDE_OF[word]


def with_dissent(name: str, topic: TopicTerms) -> str:
    """``name``, and what some of the topic's texts say against it: "good/bad"."""
    for word in re.finditer(r"[^\s,]+", name):
        if dissent := _dissent(word[0], word_roots(name), topic):
            if " " in dissent.text:
                return f"{name} / {dissent.text}"
            return f"{name[: word.end()]}/{dissent.text}{name[word.end() :]}"
    return name


def _dissent(word: str, name: frozenset[str], topic: TopicTerms) -> Term | None:
    """The commonest term that opposes a ``word`` of a name, unless the name has one such."""
    if word not in _SCALE_OF or not word_roots(word) <= name:  # The name may negate it.
        return None
    agreeing, opposed = (set(map(word_roots, side)) for side in _SCALE_OF[word])
    opposed |= {frozenset("¬" + root for root in roots) for roots in agreeing}
    if any(roots <= name for roots in opposed):
        return None
    against = [
        term
        for term in topic.terms
        if term.roots in opposed and term.share >= _LEAST_LIFT * term.elsewhere
        if not term.text.startswith(_ANSWERS)
    ]
    agreed = sum(term.texts for term in topic.terms if term.roots in agreeing)
    if round(sum(term.texts for term in against)) < max(_FEWEST, _LEAST_SHARE * agreed):
        return None
    return max(against, key=lambda term: term.texts)
