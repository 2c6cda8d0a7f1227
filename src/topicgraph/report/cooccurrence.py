"""How the topics' words meet in the documents: the evidence for the health check and the page."""

import numpy as np
from scipy import sparse

from topicgraph.report.result import Result
from topicgraph.report.tables import WORDS_SHOWN

MAX_TOKENS = 2_000_000  # A sample of this size is as telling as the whole corpus.


def sample(result: Result) -> tuple[sparse.csr_array, np.ndarray]:
    """Which words each of a fixed sample of documents has, and the documents' topics."""
    presence = result.corpus.presence
    if presence.nnz <= MAX_TOKENS:
        return presence, result.assignments
    kept = np.random.default_rng(0).random(len(result.corpus)) < MAX_TOKENS / presence.nnz
    return presence[np.flatnonzero(kept)], result.assignments[kept]


def topic_lift(result: Result) -> np.ndarray:
    """``[K, K]``: how many times more often than by chance two topics' top words share a document.

    Only pairs of different words count, so the diagonal measures a topic's coherence. It is NaN
    where chance predicts no pair at all.
    """
    presence, _ = sample(result)
    top = _indicator([ids[:WORDS_SHOWN] for ids in result.top_word_ids], presence.shape[1])
    lengths = np.diff(presence.indptr)
    # Each word of a document shares one unit among the others, so long documents do not rule.
    weights = (lengths > 1) / np.maximum(lengths - 1, 1)
    hits = presence @ top.T
    observed = _weighted_gram(hits.T, weights) - _weighted_gram(top, weights @ presence)
    degrees = (lengths > 1).astype(float) @ presence
    mass = top @ degrees
    expected = (np.outer(mass, mass) - _weighted_gram(top, degrees**2)) / max(degrees.sum(), 1)
    lift = np.full_like(expected, np.nan)
    return np.divide(np.maximum(observed, 0), expected, out=lift, where=expected > 1e-9)


def topic_keywords(result: Result) -> sparse.csr_array:
    """``[K, V]``: 1 for a word that is in 30% of a topic's documents and is 3% of their words.

    The second limit keeps out everyday words, which any long document has.
    """
    presence, assignments = sample(result)
    rows = np.flatnonzero(assignments >= 0)
    shape = (result.num_topics, len(assignments))
    members = sparse.csr_array((np.ones(len(rows)), (assignments[rows], rows)), shape=shape)
    usage = members @ presence
    # In a tiny topic every word would pass, so a keyword also needs five documents.
    least = np.maximum(0.3 * members.sum(axis=1), 0.03 * usage.sum(axis=1)).clip(min=5)
    usage.data = (usage.data >= np.repeat(least, np.diff(usage.indptr))).astype(float)
    return usage


def cosine(rows: sparse.csr_array | np.ndarray) -> np.ndarray:
    """The cosine of every pair of rows; 0 for a row of zeros."""
    product = rows @ rows.T
    product = product if isinstance(product, np.ndarray) else product.toarray()
    norms = np.sqrt(np.maximum(product.diagonal(), 1e-30))
    return product / np.outer(norms, norms)


def _indicator(word_ids: list[list[int]], num_words: int) -> sparse.csr_array:
    offsets = np.cumsum([0, *map(len, word_ids)])
    columns = np.array([word for ids in word_ids for word in ids], int)
    return sparse.csr_array((np.ones(len(columns)), columns, offsets), (len(word_ids), num_words))


def _weighted_gram(rows: sparse.csr_array, weights: np.ndarray) -> np.ndarray:
    return (rows.multiply(weights).tocsr() @ rows.T).toarray()
