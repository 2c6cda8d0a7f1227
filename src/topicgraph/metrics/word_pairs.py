"""Whether a corpus's words keep any company, as they do in any language and in any theme."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.special import pdtrc

from topicgraph.text.corpus import Corpus

_TEXTS, _WORDS = 1_000, 20
_SURPRISING = 0.01
_SHUFFLES = 3
_FEWEST_BY_CHANCE = 40  # pairs


def companionship(texts: Sequence[str]) -> float | None:
    """How surprising the meetings of the texts' words are, over those of the same words shuffled.

    It is about 1 for texts of random words, and ``None`` where too few words meet to tell.
    """
    ids: dict[str, int] = {}
    starts = (text.lower().split()[:_WORDS] for text in texts[:_TEXTS])
    documents = [[ids.setdefault(word, len(ids)) for word in start] for start in starts]
    presence = Corpus.from_lists(documents).presence
    rng = np.random.default_rng(0)
    by_chance = np.concatenate([_surprises(_shuffled(presence, rng)) for _ in range(_SHUFFLES)])
    if len(by_chance) < _SHUFFLES * _FEWEST_BY_CHANCE:
        return None
    return round(float(_SHUFFLES * _surprises(presence).sum() / by_chance.sum()), 4)


def _shuffled(presence: sparse.csr_array, rng: np.random.Generator) -> sparse.csr_array:
    return Corpus(rng.permutation(presence.indices), presence.indptr, presence.shape[1]).presence


def _surprises(presence: sparse.csr_array) -> np.ndarray:
    """For each pair that meets surprisingly often, the logarithm of how much more than that."""
    together = sparse.triu(presence.T @ presence, 1, "coo")
    recurs = together.data > 1
    lengths = presence.sum(1, dtype=float)
    shares = presence.sum(0) / lengths.sum()
    pairs = lengths @ (lengths - 1)
    expected = pairs * shares[together.row[recurs]] * shares[together.col[recurs]]
    chances = pdtrc(together.data[recurs] - 1, expected).clip(min=1e-300)
    return np.log(_SURPRISING / chances[chances < _SURPRISING])
