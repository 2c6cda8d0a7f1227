"""Which languages a corpus is in, told from the stop words that its documents use."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from topicgraph.text.corpus import Corpus
from topicgraph.text.languages import CODES
from topicgraph.text.stop_words import built_in_stop_words

MIN_SHARE_OF_DOCUMENTS = 0.03
# Where lists tie, as related languages do on short texts, the widely written one wins.
_CANDIDATES = list(dict.fromkeys(["en", "es", "fr", "de", "pt", "it", "nl", "ru", "zh", *CODES]))


def detect_stop_words(sample: Corpus, words: Sequence[str]) -> tuple[list[str], set[str]]:
    """The languages of ``sample``, most common first, and the stop words to use for them."""
    used = np.unique(sample.token_ids)
    presence, words = sample.presence[:, used], [words[i] for i in used]
    lists = [built_in_stop_words(code) for code in _CANDIDATES]
    listed = np.array([[word in stop for stop in lists] for word in words], bool)
    listed = listed.reshape(len(words), len(lists))
    documents = _documents_by_language(presence, listed, words)
    if not documents:
        return ["en"], set(built_in_stop_words("en"))

    # "war" and "tag" are German stop words, but stay where English documents use them more.
    lead = np.zeros(len(words))
    for language, rows in documents.items():
        lead += np.where(listed[:, language], 1, -1) * presence[rows].sum(axis=0)
    false_friends = {words[i] for i in np.flatnonzero(lead < -1)}
    stop_words = set().union(*(lists[language] for language in documents))
    return [_CANDIDATES[language] for language in documents], stop_words - false_friends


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
        if is_varied and len(rows) >= MIN_SHARE_OF_DOCUMENTS * len(votes):
            found[language] = rows
            votes[rows] = False
        votes[:, language] = False
    return found


def _evidence(word: str) -> float:
    """Lone Latin letters are in most lists; a word in another script is in few."""
    if word[0] >= "\u0370":
        return 2
    return 1 if len(word) > 1 else 0
