"""The student that tells praise from complaint: a weight for each word and pair of words."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from scipy import sparse

from topicgraph.text.rules import VERSION
from topicgraph.text.terms.grammar import NEGATES_NEXT, NEGATES_PREVIOUS, function_words
from topicgraph.text.terms.lookup import Lookup
from topicgraph.text.tokens.scanner import Scan, scan
from topicgraph.text.tokens.tokenizer import split_for_phrases

_PREFIX = "tone_reader."
_MORE_ENGLISH_NEGATIONS = ("hardly", "barely", "neither", "nor", "none")
_CONJUNCTIONS = ("and", "but")


@dataclass(frozen=True, eq=False)
class Cues:
    """Finds the words and pairs of words in texts. Each is known by a hash, its key.

    Attributes:
        negations: Each negating word, with the roles that say on which side its words stand.
        conjunctions: The words that end a negation, as punctuation does.
        reach: How many words a negation turns.
        negated: What a word counts for when negated: "not great" is milder than "awful".
        paired: What a pair counts for.
        version: That of the tokenizer's rules.
    """

    negations: dict[str, int]
    conjunctions: Sequence[str] = _CONJUNCTIONS
    reach: int = 4
    negated: float = -0.7
    paired: float = 0.7
    version: int = VERSION

    @classmethod
    def of(cls, languages: Sequence[str]) -> Self:
        roles = function_words(languages)
        if "en" in languages:
            roles |= dict.fromkeys(_MORE_ENGLISH_NEGATIONS, NEGATES_NEXT)
        sides = NEGATES_NEXT | NEGATES_PREVIOUS
        return cls({word: role & sides for word, role in roles.items() if role & sides})

    def scan(self, texts: Sequence[str]) -> Scan:
        return scan(texts, partial(split_for_phrases, version=self.version))

    def find(self, scanned: Scan) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each cue in the texts: the text's row, the cue's key, and what it counts for."""
        corpus = scanned.corpus
        rows = np.repeat(np.arange(len(corpus)), corpus.lengths)
        keys = word_keys(scanned.words)[corpus.token_ids]
        # Between a sum, which a long text would saturate, and a mean, in which one word is lost.
        sizes = 1 / np.sqrt(corpus.lengths[rows] + 2)

        is_first = corpus.positions() == 0
        is_first[scanned.breaks[scanned.breaks < len(rows)]] = True
        seconds = np.flatnonzero(~is_first)
        pair_keys = keys[seconds - 1] << np.uint64(32) | keys[seconds]
        signs = np.where(self._is_negated(scanned, is_first), self.negated, 1)
        return (
            np.concatenate([rows, rows[seconds]]),
            np.concatenate([keys, pair_keys]),
            np.concatenate([sizes * signs, sizes[seconds] * self.paired]),
        )

    def features(self, scanned: Scan, known: np.ndarray) -> sparse.csr_array:
        """The texts by the sorted keys that are ``known``."""
        rows, keys, values = self.find(scanned)
        is_known, columns = Lookup(known).find(keys)
        entries = (values[is_known], (rows[is_known], columns[is_known]))
        return sparse.csr_array(entries, shape=(len(scanned.corpus), len(known)))

    def _is_negated(self, scanned: Scan, is_first: np.ndarray) -> np.ndarray:
        """For each word. ``is_first`` marks those that start a text or follow punctuation."""
        tokens = scanned.corpus.token_ids
        roles = np.array([self.negations.get(word, 0) for word in scanned.words], int)[tokens]
        is_conjunction = np.array([word in self.conjunctions for word in scanned.words], bool)
        starts_clause = is_first | is_conjunction[tokens]
        clauses = np.cumsum(starts_clause)
        looks_ahead = roles & NEGATES_NEXT > 0
        # One that may stand on either side looks back only from the end: "gefällt mir nicht".
        looks_back = (roles & NEGATES_PREVIOUS > 0) & (~looks_ahead | np.roll(starts_clause, -1))

        is_negated = np.zeros(len(tokens), bool)
        for step in range(1, self.reach + 1):
            is_same_clause = clauses[step:] == clauses[:-step]
            is_negated[step:] |= is_same_clause & looks_ahead[:-step]
            is_negated[:-step] |= is_same_clause & looks_back[step:]
        return is_negated & (roles == 0)


@dataclass(frozen=True, eq=False)
class ToneReader:
    """Gives texts a tone, with no teacher. ``teach_tone`` makes one.

    Attributes:
        keys: Those of the cues that have a weight, sorted.
    """

    cues: Cues
    keys: np.ndarray
    weights: np.ndarray

    def read(self, texts: Sequence[str]) -> np.ndarray:
        """Each text's tone, from -1 for a plain complaint to 1 for plain praise."""
        features = self.cues.features(self.cues.scan(texts), self.keys)
        return np.tanh(features @ self.weights).astype(np.float32)

    def state(self) -> dict[str, Any]:
        cues = vars(self.cues) | {"conjunctions": list(self.cues.conjunctions)}
        parts = {"cues": cues, "keys": self.keys, "weights": self.weights}
        return {_PREFIX + name: part for name, part in parts.items()}

    @classmethod
    def take_from(cls, state: dict[str, Any]) -> tuple[Self | None, dict[str, Any]]:
        """The reader in a model's whole state, if there is one, and the rest of that state."""
        rest = {name: part for name, part in state.items() if not name.startswith(_PREFIX)}
        if len(rest) == len(state):
            return None, rest
        cues = Cues(**state[_PREFIX + "cues"])
        return cls(cues, state[_PREFIX + "keys"], state[_PREFIX + "weights"]), rest


def word_keys(words: Sequence[str]) -> np.ndarray:
    """32 bits for each word, so that a pair's key is its words' keys side by side."""
    return np.array([zlib.crc32(word.encode(errors="replace")) for word in words], np.uint64)
