"""Where the terms of some texts stand, found for all their tokens at once.

A *unit* is a word with what cannot be taken from it: its particle ("top up") and its negation ("not
working"). A phrase is a row of units. Each has a *key*, a hash of its stems that its forms share.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from topicgraph.text.terms import grammar as g

MAX_GAP = 2  # Words between two units of a phrase.
MAX_NEGATION_GAP = 3  # "not been able to log in"
MAX_SUBJECT = 6  # "why hasn't my card top up been verified"
_HEAD = g.TERM | g.OPENS
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_NEGATED = np.uint64(0x5851F42D4C957F2D)


@dataclass(frozen=True)
class Tokens:
    """For each token: its stem's hash, its roles, and the number of its clause."""

    stems: np.ndarray
    roles: np.ndarray
    clauses: np.ndarray

    def having(self, roles: int) -> np.ndarray:
        return (self.roles & roles) != 0

    @cached_property
    def particles(self) -> tuple[np.ndarray, np.ndarray]:
        """The words that a particle follows, and the keys that they would have with it."""
        verbs = np.flatnonzero((self.roles[:-1] != 0) & self.having(g.PARTICLE)[1:])
        verbs = verbs[self.clauses[verbs] == self.clauses[verbs + 1]]
        return verbs, joined(self.stems[verbs], self.stems[verbs + 1])


@dataclass(frozen=True)
class Spans:
    """Terms that run from token ``first`` to token ``last``, both included.

    ``unsaid`` is the token whose negation stands outside the span, as in a question, or -1.
    """

    keys: np.ndarray
    first: np.ndarray
    last: np.ndarray
    unsaid: np.ndarray
    roles: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


def joined(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The keys of pairs."""
    return (left ^ (left >> np.uint64(29))) * _MULTIPLIER + right


def find_units(tokens: Tokens, phrasal_verbs: np.ndarray) -> Spans:
    """The units in reading order. ``phrasal_verbs`` has the keys of the words with a particle."""
    keys, roles = tokens.stems.copy(), tokens.roles.copy()
    first, last = np.arange(len(keys)), np.arange(len(keys))
    verbs, pairs = tokens.particles
    is_phrasal = np.isin(pairs, phrasal_verbs)
    verbs = verbs[is_phrasal]
    keys[verbs], last[verbs] = pairs[is_phrasal], verbs + 1
    roles[verbs] |= g.CONTENT
    roles[verbs + 1] = g.GAP

    tokens = Tokens(keys, roles, tokens.clauses)
    negations, words, is_question = _negations(tokens)
    unsaid = np.full(len(keys), -1)
    unsaid[words[is_question]] = words[is_question]
    np.minimum.at(first, words[~is_question], negations[~is_question])
    np.maximum.at(last, words[~is_question], negations[~is_question])
    for step in range(1, MAX_NEGATION_GAP + 1):  # "no longer working" is not about "longer".
        roles[negations[~is_question & (negations + step < words)] + step] = 0
    keys[words] ^= _NEGATED
    roles[words] |= np.where(roles[words] & g.OPENS, g.CONTENT, g.TERM).astype(roles.dtype)
    return Spans(keys, first, last, unsaid, roles)[np.flatnonzero(roles & _HEAD)]


def find_links(tokens: Tokens, units: Spans) -> np.ndarray:
    """The units that can stand in a phrase with the next one."""
    left, right = units.last[:-1], units.first[1:]
    obstacles = np.cumsum(~tokens.having(g.GAP))
    return np.flatnonzero(
        (right - left - 1 <= MAX_GAP)
        & (obstacles[right - 1] == obstacles[left])
        & (tokens.clauses[left] == tokens.clauses[right])
        & (units.roles[:-1] & units.roles[1:] & g.OPENS != 0)
        & (units.keys[:-1] != units.keys[1:])
    )


def find_phrases(units: Spans, links: np.ndarray) -> Spans:
    """Every three and every two units that are linked."""
    twice = links[:-1][np.diff(links) == 1]
    twice = twice[units.keys[twice] != units.keys[twice + 2]]
    return Spans.concatenate([_rows(units, twice, 3), _rows(units, links, 2)])


def _rows(units: Spans, starts: np.ndarray, length: int) -> Spans:
    starts = starts[units.roles[starts + length - 1] & g.CLOSES != 0]
    keys, unsaid = units.keys[starts], units.unsaid[starts]
    for step in range(1, length):
        keys = joined(keys, units.keys[starts + step])
        unsaid = np.maximum(unsaid, units.unsaid[starts + step])
    roles = np.full(len(starts), g.TERM, units.roles.dtype)
    return Spans(keys, units.first[starts], units.last[starts + length - 1], unsaid, roles)


def _negations(tokens: Tokens) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The negations that have a word, those words, and whether a subject stands between them."""
    at = np.flatnonzero(tokens.having(g.NEGATES_NEXT | g.NEGATES_PREVIOUS))
    # One token more, in a clause of its own, is where a search ends that finds nothing.
    roles, clauses = np.append(tokens.roles, 0), np.append(tokens.clauses, -1)

    def following(is_wanted: np.ndarray, start: np.ndarray) -> np.ndarray:
        wanted = np.append(np.flatnonzero(is_wanted), len(tokens.roles))
        return wanted.take(np.searchsorted(wanted, start, "right"), mode="clip")

    def has(where: np.ndarray, role: int) -> np.ndarray:
        return (roles[where] & role != 0) & (clauses[where] == clauses[at])

    after = following(~tokens.having(g.NEGATION_GAP), at)
    forward = has(at, g.NEGATES_NEXT) & has(after, _HEAD) & (after - at - 1 <= MAX_NEGATION_GAP)

    is_question = has(at - 1, g.WHY) & has(at + 1, g.DETERMINER)
    verb = following(tokens.having(g.VERB) & tokens.having(_HEAD), after)
    subject_end = following(~tokens.having(_HEAD | g.GAP), at)
    asked = is_question & has(verb, g.VERB) & (verb < subject_end) & (verb - at - 1 <= MAX_SUBJECT)

    before = np.maximum(at - 1 - (has(at - 1, g.NEGATION_GAP) & ~has(at - 1, _HEAD)), -1)
    backward = has(at, g.NEGATES_PREVIOUS) & has(before, _HEAD)
    # In "ne fonctionne pas bien", the second word closes the negation that the first opened.
    forward &= ~is_question & ~(backward & np.isin(before, after[forward]))

    found = asked | forward | backward
    words = np.select([asked, forward], [verb, after], before)
    return at[found], words[found], asked[found]
