"""How a term is shown: the commonest of its spellings, without the words that add nothing."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
import regex

from topicgraph.text.terms import grammar as g
from topicgraph.text.terms.spans import Spans, joined
from topicgraph.text.tokens.tokenizer import UNSPACED

MAX_WORDS = 4
_SPACE_IN_UNSPACED = regex.compile(rf"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")
# "card not working" is a better heading than "card doesn't work", and that than "card not work".
_NOT_PARTICIPLE = re.compile(r"\b(?:not|never) \w+(?:ing|ed|en)\b")
_BARE_NOT = re.compile(r"\bnot ")
_PREFERENCE = 5


def spell(
    spans: Spans, token_ids: np.ndarray, words: Sequence[str], is_english: bool
) -> dict[int, str]:
    """The spelling of each key of ``spans``, unless all that it has are too long."""
    variants = joined(spans.keys, (spans.unsaid >= 0).astype(np.uint64))
    for step in range(int((spans.last - spans.first).max(initial=0)) + 1):
        tokens = token_ids[np.minimum(spans.first + step, spans.last)]
        variants = joined(variants, tokens.astype(np.uint64))
    _, rows, counts = np.unique(variants, return_index=True, return_counts=True)
    spans, ids = spans[rows], token_ids.tolist()

    votes: dict[int, Counter[str]] = defaultdict(Counter)
    columns = (spans.keys, spans.first, spans.last, spans.unsaid, counts)
    for key, first, last, unsaid, count in zip(*(c.tolist() for c in columns), strict=True):
        typed = [words[i] for i in ids[first : last + 1]]
        if unsaid >= 0:
            typed.insert(unsaid - first, "not")
        shown = _shortened(typed) if is_english else typed
        if len(shown) <= MAX_WORDS:
            votes[key][" ".join(shown)] += count
    return {key: _unspaced(_winner(counted)) for key, counted in votes.items()}


def spelling_weight(spelling: str) -> int:
    """What one use of a spelling counts. Turkish capitals lose the difference of "ı" and "i"."""
    return _PREFERENCE if "ı" in spelling else 1


def _shortened(typed: list[str]) -> list[str]:
    """English as in a heading: "card is still not working" is "card not working"."""
    if "able" in typed[1:-1]:
        typed = ["can't" if word in g.ENGLISH_NEGATIONS else word for word in typed]
    shown: list[str] = []
    for word in typed[:-1]:
        follows_negation = bool(shown) and shown[-1] in g.ENGLISH_NEGATIONS
        if follows_negation and word == "have":
            shown[-1] = "no"
        elif not (word in g.SILENT or (follows_negation and word in g.SILENT_AFTER_NEGATION)):
            shown.append(g.ENGLISH_NEGATIONS.get(word, word))
    return [*shown, typed[-1]]


def _winner(votes: Counter[str]) -> str:
    def rank(spelling: str) -> tuple[float, int, str]:
        weight = float(votes[spelling] * spelling_weight(spelling))
        if _NOT_PARTICIPLE.search(spelling):
            weight *= _PREFERENCE
        elif _BARE_NOT.search(spelling):
            weight /= 2
        return -weight, len(spelling), spelling

    return min(votes, key=rank) if len(votes) > 1 else next(iter(votes))


def _unspaced(spelling: str) -> str:
    return spelling if spelling.isascii() else _SPACE_IN_UNSPACED.sub("", spelling)
