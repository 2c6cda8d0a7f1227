"""How the topics' words meet in the documents: the evidence for the health check and the page."""

import numpy as np
from scipy import sparse

from topicgraph.analysis.result import Result
from topicgraph.support.matrices import row_blocks

WORDS_SHOWN = 10
MAX_TOKENS = 500_000  # A sample of this size bounds the time and memory, and tells as much.


def sample(result: Result) -> tuple[sparse.csr_array, np.ndarray]:
    """Which words each of a fixed sample of documents has, and the documents' topics."""
    presence = result.corpus.presence
    if presence.nnz <= MAX_TOKENS:
        return presence, result.assignments
    kept = np.random.default_rng(0).random(len(result.corpus)) < MAX_TOKENS / presence.nnz
    return presence[np.flatnonzero(kept)], result.assignments[kept]


def lift(result: Result, word_weights: np.ndarray) -> np.ndarray:
    """``[K, K]``: how many times more often than by chance two topics' words share a document.

    ``word_weights`` is ``[K, V]``. Only pairs of different words count, so the diagonal measures
    coherence. The lift is NaN where chance predicts no pair at all.
    """
    presence, _ = sample(result)
    word_weights = word_weights.astype(np.float32, copy=False)
    lengths = np.diff(presence.indptr)
    # Each word of a document shares one unit among the others, so long documents do not rule.
    shares = (lengths > 1) / np.maximum(lengths - 1, 1)
    by_word = np.ascontiguousarray(word_weights.T)
    observed = -_gram(by_word, shares @ presence)
    for rows in row_blocks(len(shares)):
        observed += _gram(presence[rows] @ by_word, shares[rows])
    degrees = (lengths > 1).astype(float) @ presence
    pairs = np.outer(word_weights @ degrees, word_weights @ degrees)
    expected = pairs - _gram(by_word, degrees**2)
    ratio = np.full_like(expected, np.nan)
    return np.divide(observed * degrees.sum(), expected, out=ratio, where=expected > 1e-4 * pairs)


def top_word_lift(result: Result) -> np.ndarray:
    """``[K]``: the lift among the words that the tables show for each topic."""
    shown = np.zeros(result.topic_word.shape, np.float32)
    for topic, word_ids in enumerate(result.top_word_ids):
        shown[topic, word_ids[:WORDS_SHOWN]] = 1
    return lift(result, shown).diagonal()


def topic_keywords(result: Result) -> sparse.csr_array:
    """``[K, V]``: 1 for a word that is in 30% of a topic's documents and is 3% of their words.

    The second limit keeps out everyday words, which any long document has.
    """
    presence, assignments = sample(result)
    member = members(assignments, result.num_topics)
    usage = member @ presence
    # In a tiny topic every word would pass, so a keyword also needs five documents.
    least = np.maximum(0.3 * member.sum(axis=1), 0.03 * usage.sum(axis=1)).clip(min=5)
    usage.data = (usage.data >= np.repeat(least, np.diff(usage.indptr))).astype(float)
    return usage


def members(assignments: np.ndarray, num_topics: int) -> sparse.csr_array:
    """``[K, N]``: 1 where a document is in a topic."""
    rows = np.flatnonzero(assignments >= 0)
    shape = (num_topics, len(assignments))
    return sparse.csr_array((np.ones(len(rows)), (assignments[rows], rows)), shape=shape)


def cosine(rows: sparse.csr_array | np.ndarray) -> np.ndarray:
    """The cosine of every pair of rows; 0 for a row of zeros."""
    product = rows @ rows.T
    product = product if isinstance(product, np.ndarray) else product.toarray()
    norms = np.sqrt(np.maximum(product.diagonal(), 1e-30))
    return product / np.outer(norms, norms)


def _gram(rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    scaled = rows * np.sqrt(weights, dtype=np.float32)[:, None]
    return scaled.T @ scaled
