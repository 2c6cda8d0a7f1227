"""What the texts that fit no topic are about.

The model's vocabulary lacks the words of a new theme, so the texts are read afresh.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy.special import bdtrc

from topicgraph.analysis.result import Result, once_per_result
from topicgraph.text.corpus import Corpus
from topicgraph.text.detection import detect_stop_words
from topicgraph.text.stop_words import is_lone_character
from topicgraph.text.strings import as_text
from topicgraph.text.tokens.tokenizer import tokenize

MAX_TEXTS = 3_000  # Of each kind. With the next limit, this bounds the time.
MAX_LENGTH = 1_000
LONGEST_PHRASE = 3
LEVEL = 0.05  # The chance that texts taken at random show any phrase.
RATIO = 5
SAME_TEXTS = 0.7  # A phrase says nothing new if this part of its texts have one that is listed.


@dataclass(frozen=True)
class Phrase:
    """``share`` of the texts that do not fit have it, and ``usual_share`` of those that do.

    ``row`` is a text of middling length that has it.
    """

    text: str
    share: float
    usual_share: float
    row: int


@once_per_result
def rising_phrases(result: Result, n: int = 12) -> list[Phrase]:
    """Up to ``n`` phrases that set apart the texts that do not fit, the commonest first."""
    if not result.misfits.any():
        return []
    odd_rows = _sample(result.misfits)
    odd, usual = _read(result, odd_rows), _read(result, _sample(result.counted >= 0))
    stop_words = _stop_words(odd + usual)
    found, known = _phrases(odd, stop_words), _phrases(usual, stop_words)

    rising = []
    for words, rows in found.items():
        others = len(known.get(words, ()))
        share, usual_share = len(rows) / len(odd), others / max(len(usual), 1)
        if len(rows) >= 3 and share >= RATIO * usual_share:
            chance = bdtrc(len(rows) - 1, len(rows) + others, len(odd) / (len(odd) + len(usual)))
            # With next to no texts that fit, there is nothing to test against.
            if chance < LEVEL / len(found) or len(usual) < len(odd) / 10:
                row = odd_rows[sorted(rows, key=lambda row: len(odd[row]))[len(rows) // 2]]
                rising.append((words, Phrase(" ".join(words), share, usual_share, row)))

    # "insurance plan" goes before "plan" if it is in most of the same texts.
    rising.sort(key=lambda item: (-item[1].share / SAME_TEXTS ** (len(item[0]) - 1), item[0]))
    chosen: dict[Phrase, set[int]] = {}
    for words, phrase in rising:
        rows = found[words]
        if all(len(rows & seen) < SAME_TEXTS * len(rows) for seen in chosen.values()):
            chosen[phrase] = rows
            if len(chosen) == n:
                break
    return sorted(chosen, key=lambda phrase: -phrase.share)


def _sample(chosen: np.ndarray) -> list[int]:
    return np.random.default_rng(0).permutation(np.flatnonzero(chosen))[:MAX_TEXTS].tolist()


def _read(result: Result, rows: list[int]) -> list[list[str]]:
    texts = result.records.texts if result.cleaned is None else result.cleaned
    return [tokenize(as_text(texts[row])[:MAX_LENGTH]) for row in rows]


def _stop_words(texts: list[list[str]]) -> set[str]:
    ids: dict[str, int] = {}
    corpus = Corpus.from_lists([ids.setdefault(word, len(ids)) for word in text] for text in texts)
    return detect_stop_words(corpus, list(ids))[1] | set(filter(is_lone_character, ids))


def _phrases(texts: list[list[str]], stop_words: set[str]) -> dict[tuple[str, ...], set[int]]:
    """The texts that have each phrase. None starts or ends with a stop word."""
    found = defaultdict(set)
    for row, words in enumerate(texts):
        for start, first in enumerate(words):
            if first in stop_words:
                continue
            for end, last in enumerate(words[start : start + LONGEST_PHRASE], start + 1):
                if any(map(str.isdigit, last)):  # It could be someone's card or telephone.
                    break
                if last not in stop_words:
                    found[tuple(words[start:end])].add(row)
    return found
