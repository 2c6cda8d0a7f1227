"""Biterm graphs as the GraphBTM authors' code counts them, multiplied without listing an edge.

That code counts a pair once for every position of the window that holds it. With a row of ``M``
for the word counts of each position, a document's graph is so ``M.T @ M``, and a product with it
is two running sums along the text: work for each token, where there are thirty edges a token.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from topicgraph.graphs.bags import Documents
from topicgraph.graphs.biterm import check_window, checked_reach, sample_nodes


@dataclass
class WindowGraphs:
    """A batch of graphs whose adjacency ``A`` is ``M.T @ M`` less a sparse excess.

    Attributes:
        n_id: Each node's word.
        batch: Each node's graph.
        ptr: Graph ``g`` has the nodes ``ptr[g]:ptr[g + 1]``.
        node: Each token's node.
        texts: For each graph and each of its documents: the first token, the window's length, and
            the number of its positions.
        excess: A row of two nodes and a count for each entry that ``M.T @ M`` overcounts.
        excess_ptr: Graph ``g`` has the rows ``excess_ptr[g]:excess_ptr[g + 1]`` of those.
        start: The first token of each position of the window, that is of each row of ``M``.
        stop: The token after its last.
    """

    n_id: Tensor
    batch: Tensor
    ptr: Tensor
    node: Tensor
    texts: Tensor
    excess: Tensor
    excess_ptr: Tensor
    start: Tensor
    stop: Tensor

    @property
    def num_graphs(self) -> int:
        return len(self.texts)

    @cached_property
    def degree(self) -> Tensor:
        """Each node's row sum."""
        return self.gather(torch.ones_like(self.n_id, dtype=torch.double).unsqueeze(1)).squeeze(1)

    @cached_property
    def scale(self) -> Tensor:
        """The diagonal of :math:`D^{-1/2}`, but 0 for a node without an edge."""
        return (self.degree + 1).rsqrt() * (self.degree > 0)

    def gather(self, x: Tensor) -> Tensor:
        """:math:`A X`. The sums run over the whole batch, and so need float64."""
        # A row a channel: CUDA scans the last dimension in parallel, and any other in one block.
        channels = x.double().t()
        before = F.pad(channels.index_select(1, self.node).cumsum(1), (1, 0))
        inside = before.index_select(1, self.stop) - before.index_select(1, self.start)
        steps = torch.zeros_like(before).index_add(1, self.start, inside)
        steps = steps.index_add(1, self.stop, -inside)
        covering = steps.cumsum(1)[:, :-1]
        out = before.new_zeros(channels.shape).index_add(1, self.node, covering)
        row, col, count = self.excess.t()
        out = out.index_add(1, row, -count * channels.index_select(1, col))
        return out.t().contiguous().to(x.dtype)

    def smooth(self, x: Tensor) -> Tensor:
        """:math:`D^{-1/2} (A + I) D^{-1/2} X`."""
        scale = self.scale.to(x.dtype).unsqueeze(1)
        return scale * (self.gather(scale * x) + scale * x)


def window_graphs(
    documents: Documents, rows: Tensor, window: int, max_length: int | None = None
) -> WindowGraphs:
    """One graph for each mini-corpus, that is each row of ``rows``.

    As in the authors' code, the window stops one place short of a longer document's end, a word
    paired with itself counts once, and a pair in several documents has the last one's count.
    """
    from topicgraph.graphs.window_loops import find_excess  # numba is slow to import.

    check_window(window)
    n_id, batch, node, document = sample_nodes(documents, rows, max_length)
    ptr = torch.searchsorted(batch, torch.arange(len(rows) + 1, device=rows.device))
    offsets = torch.searchsorted(document, torch.arange(rows.numel() + 1, device=rows.device))
    reach = checked_reach(documents, len(node), window, max_length)

    # The excess is found on the host. A GPU waits for each copy, so there is one in each direction.
    host_ptr, host_node, host_offsets = _to_host(ptr, node, offsets)
    texts = _texts(host_offsets, window)
    samples = texts.reshape(*rows.shape, 3)
    room = np.empty((2 * reach * len(node) + len(n_id), 3), np.int32)
    ends = find_excess(room, host_ptr, host_node, samples, np.bincount(host_node))
    found = _to_device(rows.device, samples, room[: ends[-1]], ends, *_windows(texts))
    return WindowGraphs(n_id, batch, ptr, node, *found)


def _texts(offsets: np.ndarray, window: int) -> np.ndarray:
    """A row a document: its first token, its window's length, and the number of positions."""
    lengths = np.diff(offsets)
    positions = np.maximum(lengths - window, 1) * (lengths > 0)
    return np.stack([offsets[:-1], np.minimum(lengths, window), positions], 1)


def _windows(texts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The tokens at which each position of the window starts and stops."""
    first, length, positions = texts.T
    earlier = positions.cumsum() - positions
    start = np.repeat(first - earlier, positions) + np.arange(positions.sum())
    return start, start + np.repeat(length, positions)


def _to_host(*vectors: Tensor) -> list[np.ndarray]:
    cuts = np.cumsum([len(vector) for vector in vectors[:-1]])
    return np.split(torch.cat(vectors).numpy(force=True), cuts)


def _to_device(device: torch.device, *arrays: np.ndarray) -> list[Tensor]:
    joined = torch.from_numpy(np.concatenate([array.ravel() for array in arrays])).to(device)
    parts = joined.split([array.size for array in arrays])
    return [part.view(array.shape) for part, array in zip(parts, arrays, strict=True)]
