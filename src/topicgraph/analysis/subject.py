"""The word for the very thing that is reviewed: "hotel" in reviews of hotels."""

import numpy as np
from scipy import sparse

from topicgraph.text.terms.grammar import LINKS

_IN_TEXTS = 2 / 3
_LEAD = 1.25  # over the next commonest term, in passages


def reviewed_thing(
    texts: sparse.csr_array, passages: sparse.csr_array, topics: np.ndarray
) -> int | None:
    """The id of a term that most texts have, and that no one topic has to itself.

    Args:
        texts, passages: Which terms each holds.
        topics: Each passage's, or -1.
    """
    counts = passages.sum(0)
    term = int(counts.argmax())
    is_pervasive = texts[:, [term]].nnz >= _IN_TEXTS * texts.shape[0]
    leads = counts[term] >= _LEAD * np.delete(counts, term).max(initial=0)
    its_topics = topics[passages[:, [term]].nonzero()[0]]
    is_spread = 2 * np.bincount(its_topics + 1).max(initial=0) < len(its_topics)
    return term if is_pervasive and leads and is_spread else None


def is_kind_of(name: str, thing: str) -> bool:
    """True of "hotel" and "star hotel", but not of "parking at hotel"."""
    return f" {name}".endswith(f" {thing}") and LINKS.isdisjoint(name.split())
