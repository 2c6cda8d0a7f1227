"""Sentence vectors: the user's, checked, or computed from the texts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.strings import as_text
from topicgraph.vectors.sentences import SentenceEncoder
from topicgraph.wording import Route, hint


def sentence_vectors(
    docs: Sequence[Any], given: Any, encoder: SentenceEncoder | None
) -> np.ndarray | None:
    """A row of length one for each document. Vectors that are given save encoding the texts."""
    if given is None:
        return None if encoder is None else encoder.encode([as_text(doc) for doc in docs])
    vectors = checked_vectors(docs, given)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))
    return vectors * (1 / np.maximum(lengths, 1e-30)).astype(np.float32)[:, None]


def checked_vectors(docs: Sequence[Any], given: Any) -> np.ndarray:
    """The user's vectors as a matrix, with a finite row for each document."""
    if hasattr(given, "detach"):  # a torch tensor
        given = given.detach().float().cpu()
    try:
        # A pandas column may hold a vector in each cell.
        is_column = getattr(given, "dtype", None) == np.dtype(object)
        vectors = np.asarray(np.asarray(given).tolist() if is_column else given, np.float32)
    except (TypeError, ValueError):
        raise TopicGraphError("embeddings must be a dense matrix of numbers.") from None
    if vectors.ndim != 2 or len(vectors) != len(docs) or not vectors.shape[1]:
        raise TopicGraphError(
            f"embeddings has the shape {vectors.shape}, but there are {len(docs):,} documents. "
            "Pass one row for each document, empty ones included."
        )
    if len(broken := np.flatnonzero(~np.isfinite(vectors).all(1))):
        raise TopicGraphError(f"Row {broken[0]} of embeddings holds NaN or infinity: replace it.")
    return vectors


def check_channels(vectors: np.ndarray | None, expected: int) -> None:
    """The model needs vectors like those that it was fitted with."""
    found = 0 if vectors is None else vectors.shape[1]
    if found == expected:
        return
    if not expected:
        raise TopicGraphError("This model was fitted without embeddings: leave them out.")
    instead = f", not {found}" if found else ""
    raise TopicGraphError(
        f"This model was fitted with sentence vectors of {expected} values{instead}. Pass vectors ",
        Route("from the same encoder as embeddings=", "from the same encoder through Python"),
        hint(", or fit with {sentence_encoder} so that they are computed."),
    )
