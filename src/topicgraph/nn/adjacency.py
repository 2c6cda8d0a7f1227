"""PyG's three graph formats, brought to the one that multiplies fastest."""

import warnings
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.typing import Adj, SparseTensor
from torch_geometric.utils import coalesce

_WHY_NOT_NEGATIVE = (
    "but normalising takes the root of each node's degree. "
    "Drop the negative edges, or use edge_weight.clamp(min=0)."
)


class Adjacency(NamedTuple):
    """A graph as :class:`SparseGCNConv` takes it.

    Attributes:
        edges: The CSR matrix ``adj_t``. It is ``edge_index`` where CSR would not do: see
            :func:`prepare_adjacency`.
        weight: The weights that go with ``edge_index``.
        degree: The row sums of :math:`A + I`, as a column. ``None`` if already normalised.
        transpose: Gives the CSR matrix's transpose. Only a backward pass on a directed graph asks
            for it, and then it is made once for all layers.
    """

    edges: Tensor
    weight: Tensor | None
    degree: Tensor | None
    transpose: Callable[[], Tensor] | None = None


def csr_matrix(row_ptr: Tensor, col: Tensor, weight: Tensor) -> Tensor:
    """A square CSR tensor over these arrays, without a copy."""
    size = (len(row_ptr) - 1,) * 2
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sparse (CSR tensor support|invariant checks)")
        return torch.sparse_csr_tensor(row_ptr, col, weight, size)


def sorted_to_csr(row: Tensor, col: Tensor, weight: Tensor, num_nodes: int) -> Tensor:
    """The CSR tensor of distinct entries that are sorted by row, then by column."""
    nodes = torch.arange(num_nodes + 1, device=row.device, dtype=row.dtype)
    # cuSPARSE reads the columns as integers of the row pointers' type.
    row_ptr = torch.searchsorted(row.contiguous(), nodes).to(col.dtype)
    return csr_matrix(row_ptr, col.contiguous(), weight)


def _transposed(matrix: Tensor) -> Tensor:
    col = matrix.col_indices()
    row = torch.repeat_interleave(matrix.crow_indices().diff(), output_size=len(col))
    col, order = col.int().sort(stable=True)  # Narrow integers sort faster.
    return sorted_to_csr(col, row[order].int(), matrix.values()[order], len(matrix))


def edge_entries(
    edge_index: Adj, edge_weight: Tensor | None, num_nodes: int
) -> tuple[Tensor, Tensor | None]:
    """The checked (target, source) index and the weights of a graph in any format."""
    if isinstance(edge_index, SparseTensor):
        row, col, weight = edge_index.coo()
        index = torch.stack([row, col])
    elif edge_index.layout != torch.strided:
        entries = edge_index.to_sparse_coo().coalesce()
        index, weight = entries.indices(), entries.values()
    elif edge_index.shape[:-1] != (2,) or edge_index.is_floating_point():
        raise ValueError(
            "edge_index must be two rows of integers or a sparse adjacency, "
            f"not {tuple(edge_index.shape)} of {edge_index.dtype}."
        )
    else:
        index, weight = torch.stack([edge_index[1], edge_index[0]]).long(), edge_weight

    if weight is not None and weight.shape != index.shape[1:]:
        raise ValueError(f"The weights are {tuple(weight.shape)}, for {index.size(1)} edges.")
    _refuse_unknown_nodes(index, num_nodes)
    return index, weight


def _refuse_unknown_nodes(index: Tensor, num_nodes: int) -> None:
    if torch.compiler.is_compiling():  # A compiled graph cannot branch on a tensor's values.
        is_known = (index >= 0) & (index < num_nodes)
        torch._assert_async(is_known.all(), "An edge names a node that the graph does not have.")
    elif index.numel():
        for node in map(int, index.aminmax()):
            if not 0 <= node < num_nodes:
                raise IndexError(f"An edge names node {node}, of {num_nodes} nodes.")


def _stored_csr(edge_index: Adj, num_nodes: int, dtype: torch.dtype) -> Adjacency | None:
    """The CSR arrays that a graph already holds, if any, so that it need not be sorted."""
    if isinstance(edge_index, SparseTensor):
        if edge_index.requires_grad() or edge_index.sizes() != [num_nodes, num_nodes]:
            return None

        def wrap(ptr: Tensor, index: Tensor, weight: Tensor | None) -> Tensor:
            weight = torch.ones_like(index, dtype=dtype) if weight is None else weight.to(dtype)
            return csr_matrix(ptr, index, weight)

        # It remembers its transpose between calls, but our kernel is faster than its own.
        return Adjacency(wrap(*edge_index.csr()), None, None, lambda: wrap(*edge_index.csc()))
    if edge_index.layout != torch.sparse_csr or edge_index.requires_grad:
        return None
    if edge_index.shape != (num_nodes, num_nodes):
        raise ValueError(f"The adjacency is {tuple(edge_index.shape)}, for {num_nodes} nodes.")
    return Adjacency(edge_index.to(dtype), None, None)


def _refuse_negative(weight: Tensor) -> None:
    is_allowed = (weight >= 0).all()
    if torch.compiler.is_compiling():
        torch._assert_async(is_allowed, f"An edge has a negative weight, {_WHY_NOT_NEGATIVE}")
    elif not is_allowed:
        raise ValueError(f"An edge weighs {float(weight.detach().min()):g}, {_WHY_NOT_NEGATIVE}")


def is_transformed() -> bool:
    """Whether this call runs under ``torch.compile``, ``torch.export`` or ``torch.func``."""
    return torch.compiler.is_compiling() or torch._C._are_functorch_transforms_active()


def prepare_adjacency(
    edge_index: Adj | Adjacency,
    edge_weight: Tensor | None,
    like: Tensor,
    normalize: bool = True,
    keep_edges: bool = False,
) -> Adjacency:
    """Convert a graph once for all layers. ``like`` has a row a node, and gives the dtype.

    The result is a CSR matrix, but for three cases that get the list of edges in its given order:
    weights that need gradients, since torch differentiates a CSR matrix through a dense one;
    torch's transforms, which take no sparse tensor; and ``keep_edges``, for a mask on the edges.
    """
    if isinstance(edge_index, Adjacency):
        return edge_index
    num_nodes = like.size(0)
    dtype = torch.promote_types(like.dtype, torch.float32)
    keep_edges = keep_edges or is_transformed()
    stored = None if keep_edges else _stored_csr(edge_index, num_nodes, dtype)
    if stored is not None:
        matrix, transpose = stored.edges, stored.transpose
    else:
        index, weight = edge_entries(edge_index, edge_weight, num_nodes)
        weight = like.new_ones(index.size(1), dtype=dtype) if weight is None else weight.to(dtype)
        if keep_edges or weight.requires_grad:
            return _edge_list(index, weight, num_nodes, normalize)
        (row, col), weight = coalesce(index, weight, num_nodes)
        matrix, transpose = sorted_to_csr(row, col, weight, num_nodes), None
    if normalize:
        _refuse_negative(matrix.values())
    row_sums = 1 + csr_product(matrix, like.new_ones(num_nodes, 1)) if normalize else None
    return Adjacency(matrix, None, row_sums, cache(transpose or (lambda: _transposed(matrix))))


def _edge_list(index: Tensor, weight: Tensor, num_nodes: int, normalize: bool) -> Adjacency:
    if not normalize:
        return Adjacency(index.flip(0), weight, None)
    _refuse_negative(weight)
    degree = weight.new_ones(num_nodes).index_add(0, index[0], weight)
    return Adjacency(index.flip(0), weight, degree.unsqueeze(1))


def csr_product(matrix: Tensor, x: Tensor) -> Tensor:
    """``matrix @ x`` in the matrix's precision, also under autocast."""
    x = x.to(matrix.dtype).contiguous()
    with torch.autocast(x.device.type, enabled=False):
        if not x.is_cpu:
            return matrix @ x
        return sum_rows(x, matrix.crow_indices(), matrix.col_indices(), matrix.values())


def sum_rows(x: Tensor, row_ptr: Tensor, col: Tensor, weight: Tensor) -> Tensor:
    """The product of these CSR arrays with ``x``. On a CPU it is faster than the sparse kernel."""
    return F.embedding_bag(
        col, x, row_ptr, mode="sum", per_sample_weights=weight, include_last_offset=True
    )


def gcn_adjacency(edge_index: Adj, edge_weight: Tensor | None, num_nodes: int) -> Tensor:
    r"""Normalise a fixed graph once, for layers built with ``normalize=False``.

    .. math:: \hat{A} = D^{-1/2} (A + I) D^{-1/2}

    A self-loop of weight :math:`a` becomes :math:`a + 1`, whatever the input's format. The result
    is a constant: no gradient reaches the weights through it.

    Shapes:
        - **input:** edge indices :math:`(2, |E|)` or a sparse ``adj_t``, edge weights
          :math:`(|E|)` *(optional)*
        - **output:** the CSR tensor ``adj_t``, :math:`(|V|, |V|)`
    """
    index, weight = edge_entries(edge_index, edge_weight, num_nodes)
    if weight is None or not weight.is_floating_point():
        weight = torch.ones_like(index[0]).float() if weight is None else weight.float()
    _refuse_negative(weight)
    loops = torch.arange(num_nodes, device=index.device).expand(2, -1)
    weight = torch.cat([weight.detach(), weight.new_ones(num_nodes)])
    (row, col), weight = coalesce(torch.cat([index, loops], 1), weight, num_nodes)
    scale = weight.new_zeros(num_nodes).index_add_(0, row, weight).rsqrt()
    return sorted_to_csr(row, col, scale[row] * weight * scale[col], num_nodes)
