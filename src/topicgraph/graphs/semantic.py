"""Words joined by the similarity of their pretrained vectors."""

import numpy as np
from scipy import sparse
from torch import Tensor
from torch_geometric.data import Data

from topicgraph.discovery.limits import check_edges
from topicgraph.discovery.neighbors import nearest_neighbors, similarity_blocks
from topicgraph.graphs.convert import to_data
from topicgraph.wording import hint


def semantic_graph(
    vectors: Tensor | np.ndarray, *, threshold: float | None = None, num_neighbors: int = 5
) -> Data:
    r"""DWGTM's :math:`\mathcal{G}^s` (Eq. 13): edges weighted by the cosine of two words' vectors.

    Args:
        vectors: One row a word. A row of zeros is a word without a vector, and gets no edge.
        threshold: Join every pair whose cosine is above this, as the paper does. A good value
            depends on the vectors, so by default each word is joined to its nearest instead.
        num_neighbors: How many nearest words, if there is no threshold.

    Returns:
        ``edge_index`` (both directions, sorted, no self-loops), ``edge_weight`` and ``num_nodes``.
    """
    if isinstance(vectors, Tensor):
        vectors = vectors.detach().float().cpu().numpy()
    vectors = np.asarray(vectors, np.float32)
    if vectors.ndim != 2 or not len(vectors) or not np.isfinite(vectors).all():
        raise ValueError("vectors must be a matrix of finite numbers, with one row a word.")
    if threshold is not None and not 0 <= threshold <= 1:
        raise ValueError(f"threshold is a cosine between 0 and 1, not {threshold}.")
    if num_neighbors < 1:
        raise ValueError(f"num_neighbors must be at least 1, not {num_neighbors}.")
    if threshold is None:
        edges = len(vectors) * min(2 * num_neighbors, len(vectors) - 1)
        check_edges(edges, "The semantic graph", hint("Lower {model.semantic_neighbors}."))
        matrix = nearest_neighbors(vectors, num_neighbors)
        matrix.data.clip(max=1, out=matrix.data)
    else:
        matrix = _pairs_above(vectors, threshold)
    return to_data(matrix.maximum(matrix.T).tocsr())


def _pairs_above(vectors: np.ndarray, threshold: float) -> sparse.csr_array:
    blocks, rows, edges = [], 0, 0
    for block in similarity_blocks(vectors):
        block.clip(max=1, out=block)  # Rounding can put equal vectors above it.
        blocks.append(sparse.csr_array(np.where(block > threshold, block, 0)))
        rows, edges = rows + len(block), edges + blocks[-1].nnz
        if rows >= 1000:  # Enough rows to tell the whole graph's size from.
            fix = hint("Raise {model.semantic_threshold}, or lower {text.max_words}.")
            check_edges(edges * len(vectors) / rows, "The semantic graph", fix)
    return sparse.vstack(blocks, format="csr")
