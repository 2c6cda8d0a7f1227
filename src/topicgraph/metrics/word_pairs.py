"""Whether a corpus's words keep any company, which is the least that themes need."""

import numpy as np
from scipy import sparse
from scipy.special import pdtrc

from topicgraph.text.corpus import Corpus

_TEXTS, _WORDS = 1_000, 20
_SURPRISE = 0.01
_SHUFFLES = 3
_FEWEST_BY_CHANCE = 15


def companionship(words: Corpus) -> float | None:
    """The pairs of words that meet surprisingly often, over those that do once they are shuffled.

    It is about 1 for texts of random words, and ``None`` where too few words meet to tell.
    """
    presence = words.select(np.arange(min(len(words), _TEXTS)), _WORDS).presence
    rng = np.random.default_rng(0)
    shuffled = (
        Corpus(rng.permutation(presence.indices), presence.indptr, words.num_words).presence
        for _ in range(_SHUFFLES)
    )
    by_chance = float(np.mean(list(map(_surprising_pairs, shuffled))))
    if by_chance < _FEWEST_BY_CHANCE:
        return None
    return round(_surprising_pairs(presence) / by_chance, 4)


def _surprising_pairs(presence: sparse.csr_array) -> int:
    together = sparse.triu(presence.T @ presence, 1, "coo")
    recurs = together.data > 1
    lengths = presence.sum(1)
    shares = presence.sum(0) / max(presence.nnz, 1)
    expected = (
        shares[together.row[recurs]] * shares[together.col[recurs]] * (lengths @ (lengths - 1))
    )
    return int((pdtrc(together.data[recurs] - 1, expected) < _SURPRISE).sum())
