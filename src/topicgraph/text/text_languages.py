"""The language of each text, among those of its corpus: by script, and then by its words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy import sparse

from topicgraph.text.corpus import Corpus
from topicgraph.text.stop_words import built_in_stop_words
from topicgraph.text.tokens.scanner import scan
from topicgraph.text.tokens.tokenizer import split_piece

UNKNOWN = ""
MINORITY = 0.03  # of the texts; fewer in another language are strays
_LETTER = re.compile(r"[^\W\d_]")
_CHARACTERS_READ = 400
_KANA = ("hiragana", "katakana")


def text_languages(texts: Sequence[str], languages: Sequence[str]) -> np.ndarray:
    """For each text, one of ``languages``; else its script, such as "tamil"; else ``UNKNOWN``.

    The texts teach each other their words, so pass many at once.
    """
    scanned = scan([text[:_CHARACTERS_READ] for text in texts], split_piece)
    return document_languages(scanned.corpus, scanned.words, languages)


def language_shares(found: np.ndarray) -> dict[str, float]:
    """The share of each of some texts' known languages, the commonest first."""
    counts = Counter(found[found != UNKNOWN].tolist())
    return {language: count / counts.total() for language, count in counts.most_common()}


def is_english(texts: Sequence[str], languages: Sequence[str], shares: dict[str, float]) -> bool:
    """Whether no other language was found or named, and nearly all is in English's letters."""
    step = len(texts) // 500 + 1
    letters = _LETTER.findall("".join(text[:200] for text in texts[::step]))
    foreign_letters = sum(not letter.isascii() for letter in letters)
    foreign_texts = sum(share for name, share in shares.items() if name not in ("en", "latin"))
    return (
        set(languages) <= {"en"}
        and foreign_letters <= 0.01 * len(letters)
        and foreign_texts < MINORITY
    )


def document_languages(
    corpus: Corpus, words: Sequence[str], languages: Sequence[str]
) -> np.ndarray:
    """``text_languages`` for documents that are indices into ``words``, stop words included."""
    scripts = document_scripts(corpus, words)
    found = scripts.copy()
    for script in set(scripts.tolist()):
        rows = np.flatnonzero(scripts == script)
        codes = [code for code in languages if language_script(code) == script]
        if len(codes) > 1:
            choices = _choose(corpus.presence[rows], words, codes)
            found[rows] = np.array([*codes, UNKNOWN], object)[choices]
        elif codes:
            found[rows] = codes[0]
    return found


def document_scripts(corpus: Corpus, words: Sequence[str]) -> np.ndarray:
    """The script of most of each document's words, or ``UNKNOWN`` if it has no letter."""
    of_word = ["cjk" if script in _KANA else script for script in map(_script, words)]
    scripts, columns = np.unique([UNKNOWN, *of_word], return_inverse=True)
    counts = corpus.presence @ np.eye(len(scripts), dtype=np.float32)[columns[1:]]
    counts[:, 0] = 0
    # Texts in every script hold names and codes in Latin letters.
    counts[:, scripts == "latin"] /= 2
    return scripts.astype(object)[counts.argmax(axis=1)]


@cache
def language_script(code: str) -> str:
    """The script that a language is written in. Chinese and Japanese share one, "cjk"."""
    script = Counter(map(_script, built_in_stop_words(code))).most_common(1)[0][0]
    return "cjk" if script in _KANA else script


def marks_language(word: str, code: str) -> bool:
    """Whether a word is a language's stop word, or in letters that only it uses."""
    return word in built_in_stop_words(code) or (code == "ja" and _script(word) in _KANA)


def _script(word: str) -> str:
    if not word[:1].isalpha():
        return UNKNOWN
    if word[0].isascii():
        return "latin"
    return unicodedata.name(word[0], " ").replace("-", " ").split(" ")[0].lower()


def _choose(presence: sparse.csr_array, words: Sequence[str], codes: list[str]) -> np.ndarray:
    """Each document's index into ``codes``, or -1.

    Stop words label most documents, and those label the other words, which settle the rest.
    """
    is_marker = np.array([[marks_language(word, code) for code in codes] for word in words])
    first = _winners(presence @ is_marker.astype(np.float32))
    labelled = (first[:, None] == np.arange(len(codes))).astype(np.float32)
    uses = presence.T @ labelled
    votes = uses / (uses.sum(axis=1, keepdims=True) + 1)
    # A word of one document would only vouch for the label that it has from it.
    votes[uses.sum(axis=1) < 2] = 0
    return _winners(presence @ (votes + is_marker / 2))


def _winners(scores: np.ndarray) -> np.ndarray:
    """Each row's highest column, or -1 on a tie."""
    ranked = np.sort(scores, axis=1)
    return np.where(ranked[:, -1] > ranked[:, -2], scores.argmax(axis=1), -1)
