"""People code whole rows. This gives a row's codes to the passages that speak of them."""

import numpy as np

from topicgraph.models.distilled.codes.coding import Coded, Coding
from topicgraph.support.matrices import membership, unit

_SPOKEN_FOR = 0.1  # A passage that has a code already must be this much nearer, to get another.


def among_passages(
    coding: Coding,
    coded: Coded,
    centers: np.ndarray,
    vectors: np.ndarray,
    rows: np.ndarray,
    own: np.ndarray,
) -> Coded:
    """A passage keeps its ``own`` part if its row has that code. A code that is then left without
    a passage takes the likeliest one.

    Args:
        centers: Each part's direction.
        vectors, rows: Each passage's vector and row.
    """
    if coding.classes is None:  # Names alone say nothing against any passage.
        return Coded(own, own[:, None] == np.arange(len(centers)), coded.is_taught[rows])
    topics = np.append(coding.classes.of_parts, -1)
    given = coding.classes.marks(coded.marks)
    given[:, -1] = False
    is_kept = given[rows, topics[own]]
    parts = np.where(is_kept | (topics[own] < 0), own, -1)
    marks = (parts[:, None] == np.arange(len(centers))) & is_kept[:, None]
    given[rows[is_kept], topics[own[is_kept]]] = False

    likeness = vectors @ _directions(coding, centers).T - _SPOKEN_FOR * is_kept[:, None]
    starts = np.searchsorted(rows, np.arange(len(given) + 1))
    for row, part in np.argwhere(coded.marks & given[:, topics[:-1]]).tolist():
        if starts[row] < starts[row + 1]:
            passage = starts[row] + likeness[starts[row] : starts[row + 1], part].argmax()
            if not marks[passage].any():
                parts[passage] = part
            marks[passage, part] = True
    return Coded(parts, marks, coded.is_taught[rows])


def of_rows(own: np.ndarray, rows: np.ndarray, num_rows: int, num_parts: int) -> np.ndarray:
    """Rows by parts: those that any of a row's passages has."""
    return (membership(rows, num_rows).T @ membership(own, num_parts)).toarray() > 0


def _directions(coding: Coding, centers: np.ndarray) -> np.ndarray:
    """Each part's centre, and what sets the rows with its code apart from the others."""
    vectors = coding.rows.vectors.astype(np.float32)
    return unit(centers + unit(coding.rows.codes.T @ (vectors - vectors.mean(0))))
