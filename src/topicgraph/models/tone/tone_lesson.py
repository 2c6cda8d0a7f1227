"""How tone is taught, from a primer and the user's own texts. See docs/scores.md.

A sentence encoder knows what a sentence means but is poor at negation, and a list of words is the
reverse. Each makes up for the other in labelling a sample, and the student learns from the result.
No score is used: an effect of tone on the score would then be circular.
"""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import yaml
from scipy import sparse
from scipy.sparse.linalg import lsqr

from topicgraph.models.tone.tone_reader import Cues, ToneReader, word_keys
from topicgraph.text.strings import encodable, text_hash
from topicgraph.text.tokens.scanner import Scan
from topicgraph.vectors.teacher import Teacher

_SENTENCES = 20_000  # are looked at, for their words
_TAUGHT = 4_000  # of those are labelled
_TAUGHT_CHARACTERS = 300_000  # or fewer, if they are long
_LONGEST_SENTENCE = 300  # characters
_WORDS_ASKED = 3_000
_SHORT = 4  # letters; a longer word that two languages share tends to mean the same
_LISTED = 2.0  # the first weight of a plain word of praise
_NEGATION = -0.5  # the first weight of a negation: "does not open" needs no word of blame
_FAINT = 0.2  # A teacher finds this much tone in any word.
_PRIMER_PENALTY = 20.0
_SAMPLE_PENALTY = 5.0
_STUDENT_PENALTY = 0.5


@dataclass(frozen=True, eq=False)
class Primer:
    """English sentences with their tones (1, -1 or 0), and English words with theirs."""

    sentences: list[str]
    tones: np.ndarray
    words: dict[str, float]


@cache
def primer() -> Primer:
    parts = yaml.safe_load(Path(__file__).with_name("primer.yaml").read_bytes())
    pairs = [side for line in parts["pairs"].splitlines() for side in line.split(" | ")]
    neutral = parts["neutral"].splitlines()
    tones = np.append(np.tile([1.0, -1.0], len(pairs) // 2), np.zeros(len(neutral)))
    words = {word: tone for tone, listed in parts["words"].items() for word in listed.split()}
    return Primer(pairs + neutral, tones, words)


def teach_tone(
    texts: Sequence[str], languages: Sequence[str], teacher: Teacher | None
) -> ToneReader:
    """A reader of tone for texts like these. Only English can do without a ``teacher``."""
    cues = Cues.of(languages)
    sentences = _sentences(texts)
    lengths = np.cumsum([len(sentence) for sentence in sentences[:_TAUGHT]])
    taught = sentences[: np.count_nonzero(lengths <= _TAUGHT_CHARACTERS)]
    judge = _Judge(teacher) if teacher else None

    first = dict.fromkeys(cues.negations, _NEGATION)
    if judge and list(languages) != ["en"]:
        first = judge.of_words(_words_to_ask(cues.scan(sentences))) | first
    # Elsewhere English words mislead: "Bad" is a German bathroom, and "pain" French bread.
    if has_english := "en" in languages:
        first |= {word: _LISTED * tone for word, tone in primer().words.items()}
    examples = primer().sentences if has_english else []

    # The examples count twice, so that all their cues recur.
    _, found, _ = cues.find(cues.scan(taught + 2 * examples))
    found, counts = np.unique(found, return_counts=True)
    keys = np.union1d(found[counts > 1], word_keys(list(first)))
    prior = np.zeros(len(keys))
    prior[np.searchsorted(keys, word_keys(list(first)))] = list(first.values())

    features = cues.features(cues.scan(taught + examples), keys)
    labels = _labels(taught, features[: len(taught)], prior, judge)
    targets = np.append(labels, primer().tones[: len(examples)])
    importance = np.append(_evened(labels), np.ones(len(examples)))
    weights = prior + _ridge(features, targets - features @ prior, importance, _STUDENT_PENALTY)
    return ToneReader(cues, keys, weights.astype(np.float32))


def _labels(
    sentences: list[str], features: sparse.csr_array, prior: np.ndarray, judge: "_Judge | None"
) -> np.ndarray:
    """The sentences' tones, by their words' first weights and by the teacher."""
    by_words = features @ prior
    if judge is None or not sentences:
        return np.tanh(by_words)
    by_teacher = judge.of_sentences(sentences, by_words)
    # To a teacher "not bad" is bad, so the words count for more where a strong one is negated.
    is_turned = features.minimum(0) @ (np.abs(prior) > _LISTED / 2) < 0
    return np.tanh(
        np.where(is_turned, 0.5 * by_teacher + by_words, 1.3 * by_teacher + by_words / 2)
    )


class _Judge:
    """A teacher, with the direction from the primer's complaints to its praise."""

    def __init__(self, teacher: Teacher) -> None:
        self._teacher = teacher
        vectors, tones = teacher.encode(primer().sentences), primer().tones
        self._center = vectors.mean(0)
        centered = vectors - self._center
        direction = _ridge(centered, tones, np.ones(len(tones)), _PRIMER_PENALTY)
        # The penalty shrinks it, and plain praise should still come to 1.
        self._direction = direction * (tones @ tones) / (centered @ direction @ tones)

    def of_words(self, words: list[str]) -> dict[str, float]:
        if not words:
            return {}
        tones = self._tones(self._teacher.encode(words))
        tones -= np.median(tones)
        clear = np.sign(tones) * np.maximum(np.abs(tones) - _FAINT, 0)
        return dict(zip(words, (_LISTED * clear).tolist(), strict=True))

    def of_sentences(self, sentences: list[str], by_words: np.ndarray) -> np.ndarray:
        """The primer is on other subjects, so its direction is corrected on these sentences."""
        vectors = self._teacher.encode(sentences)
        by_primer = self._tones(vectors)
        guesses = np.tanh(by_primer + by_words)
        importance = _evened(guesses)
        centered = vectors - np.average(vectors, 0, importance)
        errors = guesses - by_primer
        level = np.average(errors, weights=importance)
        correction = _ridge(centered, errors - level, importance, _SAMPLE_PENALTY)
        return by_primer + level + centered @ correction

    def _tones(self, vectors: np.ndarray) -> np.ndarray:
        return (vectors - self._center) @ self._direction


def _sentences(texts: Sequence[str]) -> list[str]:
    """A sample of different sentences, in an order that does not depend on that of the texts."""
    from icu4py.breakers import SentenceBreaker

    def order(text: str) -> tuple[int, str]:
        return text_hash(text), text

    found: set[str] = set()
    for text in heapq.nsmallest(_SENTENCES, set(texts), order):
        parts = SentenceBreaker(encodable(text[: 20 * _LONGEST_SENTENCE]), "en")
        found.update(part.strip()[:_LONGEST_SENTENCE] for part in parts)
        if len(found) >= _SENTENCES:
            break
    return sorted(found - {""}, key=order)


def _words_to_ask(scanned: Scan) -> list[str]:
    """The commonest, but for short ones that a teacher would take for English when alone."""
    counts = np.bincount(scanned.corpus.token_ids, minlength=len(scanned.words))
    commonest = np.argsort(-counts, kind="stable")[:_WORDS_ASKED]
    words = (scanned.words[index] for index in commonest)
    return [w for w in words if w.isalpha() and (len(w) > _SHORT or w not in primer().words)]


def _evened(tones: np.ndarray) -> np.ndarray:
    """Weights that make both sides count alike. Else, in happy reviews, "the room" is praise."""
    share = np.clip(np.count_nonzero(tones > 0) / max(len(tones), 1), 0.1, 0.9)
    return np.where(tones > 0, 0.5 / share, 0.5 / (1 - share))


def _ridge(
    x: np.ndarray | sparse.csr_array, y: np.ndarray, importance: np.ndarray, penalty: float
) -> np.ndarray:
    """The ``w`` with the least ``importance @ (x w - y)^2 + penalty |w|^2``."""
    root = np.sqrt(importance)
    return lsqr(sparse.diags_array(root) @ x, root * y, damp=penalty**0.5)[0]
