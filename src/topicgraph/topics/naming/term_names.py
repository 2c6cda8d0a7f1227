"""Names and top terms for topics, from nothing but their term counts.

A topic's best term is the one in many of its texts and few of the others'. If much of that term's
use is in a phrase, the phrase takes its place. More terms follow while they add enough, and until
the name differs from every other.
"""

import difflib
import itertools
import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from topicgraph.text.strings import one_line
from topicgraph.topics.naming.polarity import with_dissent
from topicgraph.topics.naming.term_table import (
    CHANCE,
    IS_HAN,
    Counts,
    Term,
    TermTable,
    TopicTerms,
    term_weight,
    word_roots,
)

MAX_LENGTH, MAX_TERMS = 40, 3
UNNAMED = "other"
# A further term needs this share of the first's score: after one word, after two, after more.
NEXT_TERM = 0.13, 0.5, 0.85
# It needs less if another name has all of this one's words.
DISTINGUISHING_TERM = 0.08
# Two terms become the phrase of both, if it holds this share of the rarer one's texts.
JOINED_SHARE = 0.15
# A phrase with less of a word's texts would name the topic after a corner of it.
_LEAST_SHARE = 0.06
# So would one whose other word has less of its score: "lower taxes", where most say only "taxes".
PARTNER_SCORE = 0.1
_TOP_TERMS = 30
# A topic is leftovers if none of its five best terms is in a fifth of its texts, and their
# shares, less what chance and other topics explain, come to under 30%.
_LEFTOVERS_BEST, _LEFTOVERS_TERMS, _LEFTOVERS_COVERED = 0.2, 5, 0.3

_PREDICATE = re.compile(r"not \w+|\w{3,}[^e]ed|pending|missing|stolen|broken|lost|stuck")


def term_scores(
    counts: Counts,
    sizes: Sequence[float] | np.ndarray,
    vocabulary: Sequence[str] | None = None,
    partner_score: float = PARTNER_SCORE,
) -> np.ndarray:
    """How well each term stands for each topic, as ``[topics, terms]``; 0 if the topic lacks it.

    Args:
        counts: How many of each topic's texts hold each term.
        sizes: Each topic's number of texts.
        vocabulary: With it, the best terms of a topic have no word in common, phrases stand for
            their words, and filler ranks low.
        partner_score: See ``PARTNER_SCORE``.
    """
    table = TermTable(counts, sizes)
    scores = np.zeros(table.counts.shape, np.float32)
    for k, row in enumerate(scores):
        columns, _, values, _ = table.row(k)
        row[columns] = values
        if vocabulary is not None:
            topic = table.topic(k, vocabulary)
            top = _first_name(topic, partner_score)
            top += itertools.islice(topic.distinct(top.copy()), _TOP_TERMS)
            if top:
                # Strictly falling, and above all other terms.
                falling = np.minimum.accumulate([term.score for term in top])
                falling *= 1 - 1e-5 * np.arange(len(top))
                row *= 0.5 * falling[-1] / row.max()
                row[[term.column for term in top]] = falling
    return scores


def name_topics(
    counts: Counts,
    sizes: Sequence[float] | np.ndarray,
    vocabulary: Sequence[str],
    taken: Iterable[str] = (),
) -> list[str]:
    """A name for each topic, unlike the others and those ``taken``. See ``term_scores``."""
    table = TermTable(counts, sizes)
    topics = [table.topic(k, vocabulary) for k in range(len(table.sizes))]
    names = [_first_name(topic) for topic in topics]
    plain = [_identity(_text(name)) for name in names]
    used = set(map(_identity, taken))

    # "exchange rate" says too little beside "wrong exchange rate", or beside itself.
    rivals = {}
    for k, roots in enumerate(plain):
        siblings = [other for other, theirs in enumerate(plain) if other != k and roots <= theirs]
        if siblings or roots in used:
            rivals[k] = table.against(k, topics[k], siblings)
    final = {k: _text(name) for k, name in enumerate(names) if k not in rivals}
    used |= {plain[k] for k in final}
    # The topic with the least to add goes first, and may keep its plain name.
    for k in sorted(rivals, key=lambda k: _best_addition(names[k], rivals[k])):
        options = _other_names(names[k], rivals[k], topics[k])
        final[k] = next(name for name in options if _identity(name) not in used)
        used.add(_identity(final[k]))
    for k, topic in enumerate(topics):
        name = f"{UNNAMED}: {final[k]}" if is_leftovers(topic) else with_dissent(final[k], topic)
        if _identity(name) not in used:
            final[k] = name
            used.add(_identity(name))
    return [final[k] for k in range(len(topics))]


def is_leftovers(topic: TopicTerms) -> bool:
    """Whether a topic's texts share so little that any name would cover few of them.

    Paraphrases have no term in most of their texts either, but a handful of terms cover them.
    """
    best = topic.unlike(_LEFTOVERS_TERMS)
    covered = 0.0
    for term in best:
        weight = term_weight(term.text) ** 0.5
        if term.share * weight >= _LEFTOVERS_BEST:
            return False
        beyond_chance = term.share * (1 - CHANCE / term.texts) - term.elsewhere
        covered += max(beyond_chance, 0) * weight
    return bool(best) and covered < _LEFTOVERS_COVERED


def _first_name(topic: TopicTerms, partner_score: float = PARTNER_SCORE) -> list[Term]:
    name = list(itertools.islice(topic.distinct(), 1))
    if name and _length(name[0].text) == 1:
        name = _as_phrase(name, topic, partner_score)
    for term in topic.distinct(name.copy()):
        longer = _join(topic, name, term)
        if len(longer) > len(name) and term_weight(term.text) < 1:
            continue
        length = sum(_length(shown.text) for shown in name)
        needed = NEXT_TERM[min(length, 3) - 1]
        if length > 1 and "," not in _text(longer):  # It still reads as one phrase.
            needed /= 2
        if term.score < needed * name[0].score:
            break
        if len(longer) <= MAX_TERMS and _fits(longer):
            name = longer
    return name


def _join(topic: TopicTerms, name: list[Term], term: Term) -> list[Term]:
    """``name`` and ``term``, as one phrase if the texts have it."""
    for i, shown in enumerate(name):
        both, rarer = shown.roots | term.roots, min(shown.share, term.share)
        for phrase in topic.terms:
            if phrase.roots == both and phrase.share >= JOINED_SHARE * rarer:
                joined = [*name[:i], phrase._replace(score=shown.score), *name[i + 1 :]]
                return joined if _fits(joined) else [*name, term]
    return [*name, term]


def _as_phrase(name: list[Term], topic: TopicTerms, partner_score: float) -> list[Term]:
    """A word joined with one of the next best terms: "lost bag" says more than "bag, luggage"."""
    following = list(itertools.islice(topic.distinct(name), 4))
    for term in following:
        phrase, *rest = _join(topic, name, term)
        needed = max(following[0].score / 3, partner_score * name[0].score)
        is_good = term.score >= needed and term_weight(term.text) == 1
        if is_good and not rest and phrase.share >= _LEAST_SHARE * name[0].share:
            return [phrase] if _fits([phrase]) else name
        if any(root.startswith("¬") for root in term.roots):  # No phrase is worth a negation.
            break
    return name


def _best_addition(name: list[Term], rival: TopicTerms) -> float:
    return next((term.score / name[0].score for term in rival.distinct(name)), 0.0)


def _other_names(name: list[Term], rival: TopicTerms, topic: TopicTerms) -> Iterator[str]:
    """Ever less attractive names for a topic whose first one is not its own."""
    if name and _best_addition(name, rival) < DISTINGUISHING_TERM:
        yield _text(name)
    for source in (rival, topic):
        for kept in range(min(len(name), MAX_TERMS - 1), 0, -1):
            for term in source.distinct(name):
                if _fits(longer := _join(topic, name[:kept], term)):
                    yield _text(longer)
    yield _text(name)
    for number in itertools.count(2):  # Only topics with the same terms, or none, come to this.
        yield f"{_text(name)} ({number})"


def _fits(name: list[Term]) -> bool:
    words = [word for term in name for word in term.text.split()]
    return (
        len(set(words)) == len(words)
        and len(", ".join(term.text for term in name)) <= MAX_LENGTH
        and not any(_echoes(a.text, b.text) for a, b in itertools.permutations(name, 2))
    )


def _echoes(term: str, other: str) -> bool:
    """Whether a term is a part or a misspelling of another: "bag" and "baggage"."""
    part = re.sub("[ -]", "", term)
    if len(part) < 3 and part.isascii():
        return False
    words = other.replace("-", "").split()
    is_part = any(word.startswith(part) or word.endswith(part) for word in words)
    return is_part or bool(difflib.get_close_matches(part, words, cutoff=0.9))


def _text(name: list[Term]) -> str:
    """The terms in a row. What is said of something comes after it: "staff not helpful"."""
    subjects = [term for term in name if not _PREDICATE.fullmatch(term.text)]
    predicates = [term for term in name if _PREDICATE.fullmatch(term.text)]
    texts = [term.text for term in subjects + predicates]
    # Shares that add up to more than all must be of the same texts.
    if len(subjects) == 1 and predicates and subjects[0].share + predicates[0].share > 1:
        texts[:2] = [" ".join(texts[:2])]
    return one_line(", ".join(texts), MAX_LENGTH) or UNNAMED


def _length(text: str) -> int:
    """A term's number of words, which for an unspaced script is a guess."""
    return max(len(text) // 2, 1) if IS_HAN.match(text) else max(len(word_roots(text)), 1)


def _identity(name: str) -> frozenset[str]:
    """What names that read alike have in common: their words, and whether one is negated."""
    return frozenset(part for root in word_roots(name) for part in root.rpartition("¬") if part)
