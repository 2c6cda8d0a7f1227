"""Which languages a corpus is in, told from the stop words that its documents use."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
from scipy import sparse

from topicgraph.text.corpus import Corpus
from topicgraph.text.languages import CODES
from topicgraph.text.stop_words import built_in_stop_words
from topicgraph.text.text_languages import (
    document_languages,
    document_scripts,
    language_script,
    marks_language,
)

MIN_SHARE_OF_DOCUMENTS = 0.03
# English comes first unless another language has more documents by this factor.
_TIE = 1.1
# Where lists tie, as related languages do on short texts, the widely written one wins.
_CANDIDATES = list(dict.fromkeys(["en", "es", "fr", "de", "pt", "it", "nl", "ru", "zh", *CODES]))


def detect_stop_words(sample: Corpus, words: Sequence[str]) -> tuple[list[str], set[str]]:
    """The languages of ``sample``, most common first, and the stop words to use for them."""
    used, token_ids = np.unique(sample.token_ids, return_inverse=True)
    sample = Corpus(token_ids, sample.offsets, len(used))
    presence, words = sample.presence, [words[i] for i in used]
    lists = [built_in_stop_words(code) for code in _CANDIDATES]
    places = {word: place for place, word in enumerate(words)}
    listed = np.zeros((len(words), len(lists)), bool)
    for language, stop in enumerate(lists):
        listed[[places[word] for word in stop if word in places], language] = True
    documents = _documents_by_language(presence, listed, words)
    documents |= _documents_by_script(sample, words, documents)
    if not documents:
        return ["en"], set(built_in_stop_words("en"))

    # "war" and "tag" are German stop words, but stay where English documents use them more.
    lead = np.zeros(len(words))
    for language, rows in documents.items():
        lead += np.where(listed[:, language], 1, -1) * presence[rows].sum(axis=0)
    false_friends = {words[i] for i in np.flatnonzero(lead < -1)}
    stop_words = set().union(*(lists[language] for language in documents))
    codes = [_CANDIDATES[language] for language in documents]
    return _commonest_first(codes, sample, words), stop_words - false_friends


def _commonest_first(codes: list[str], sample: Corpus, words: Sequence[str]) -> list[str]:
    if len(codes) == 1:
        return codes
    counts = Counter(document_languages(sample, words, codes).tolist())
    return sorted(codes, key=lambda code: -counts[code] * (_TIE if code == "en" else 1))


def _documents_by_script(
    sample: Corpus, words: Sequence[str], found: Collection[int]
) -> dict[int, np.ndarray]:
    """A language for each common script that none of those ``found`` is written in."""
    scripts, more = document_scripts(sample, words), {}
    explained = {language_script(_CANDIDATES[language]) for language in found}
    for script in sorted(set(scripts.tolist()) - explained):
        rows = np.flatnonzero(scripts == script)
        if len(rows) < MIN_SHARE_OF_DOCUMENTS * len(scripts):
            continue
        # Terse texts in Latin letters match some list or other by chance.
        codes = ["en"] if script == "latin" else _written_in(script)
        used = [words[i] for i in np.unique(sample.select(rows).token_ids)]
        hits = [sum(marks_language(word, code) for word in used) for code in codes]
        if codes:
            more[_CANDIDATES.index(codes[np.argmax(hits)])] = rows
    return more


def _written_in(script: str) -> list[str]:
    return [code for code in _CANDIDATES if language_script(code) == script]


def _documents_by_language(
    presence: sparse.csr_array, listed: np.ndarray, words: Sequence[str]
) -> dict[int, np.ndarray]:
    """Take the language that explains the most documents, set those aside, and repeat."""
    weight = np.array([_evidence(word) for word in words])
    hits = presence @ (listed * weight[:, None])
    # Another list can match a stray word or two of any text, but not a sixth of its words.
    enough = np.maximum(2, np.minimum(presence.sum(axis=1) / 6, 10))
    votes = (hits >= enough[:, None]) & (hits >= 0.75 * hits.max(axis=1, keepdims=True))
    votes[:, 0] |= (hits[:, 0] >= 1) & (hits[:, 0] == hits.max(axis=1))
    found: dict[int, np.ndarray] = {}
    while votes.any():
        language = int((votes * hits).sum(axis=0).argmax())
        rows = np.flatnonzero(votes[:, language])
        # A theme can repeat a few words that a list happens to hold; a language uses many.
        explained = listed[:, [0, *found]].any(axis=1)
        new = listed[:, language] & ~explained & (presence[rows].sum(axis=0) > 0)
        is_varied = language == 0 or weight[new].sum() >= min(2 + np.sqrt(len(rows)) / 2, 12)
        # Short texts hold too few stop words to vote, so those that lean its way count too.
        leaning = int((hits[:, language] > hits[:, [0, *found]].max(axis=1)).sum())
        size = max(len(rows), min(leaning, 2 * len(rows)))
        if is_varied and size >= MIN_SHARE_OF_DOCUMENTS * len(votes):
            found[language] = rows
            votes[rows] = False
        votes[:, language] = False
    return found


def _evidence(word: str) -> float:
    """Lone Latin letters are in most lists; a word in another script is in few."""
    if word[0] >= "\u0370":
        return 2
    return 1 if len(word) > 1 else 0
