"""Awkward little graphs, and every format that the layers take them in."""

import pytest
import torch
from torch_geometric import EdgeIndex
from torch_geometric.typing import WITH_TORCH_SPARSE, SparseTensor

NUM_NODES = 6
GRAPHS = {
    "undirected": [(0, 1), (1, 0), (1, 2), (2, 1), (3, 5), (5, 3), (4, 0), (0, 4)],
    "directed": [(5, 0), (0, 1), (1, 2), (0, 2), (2, 3), (4, 3), (3, 4), (0, 5), (1, 5)],
    "self-loops": [(0, 0), (0, 1), (2, 2), (1, 2), (5, 5), (3, 4)],
    "duplicates": [(0, 1), (2, 3), (0, 1), (4, 4), (5, 2), (4, 4), (0, 1)],
    "isolated ends": [(1, 3), (3, 1), (3, 4)],
    "no edges": [],
}


def graph(name):
    """Its ``edge_index`` and weights. An edge and its reverse weigh the same only if undirected."""
    edge_index = torch.tensor(GRAPHS[name], dtype=torch.long).view(-1, 2).t()
    order = edge_index.sum(0) if name == "undirected" else torch.arange(edge_index.size(1))
    return edge_index, 0.3 + 0.4 * order.double()


def _coo(edge_index, weight, size):
    return torch.sparse_coo_tensor(edge_index.flip(0), weight, (size, size), check_invariants=True)


def _csr(edge_index, weight, size):
    return _coo(edge_index, weight, size).coalesce().to_sparse_csr()


def _sparse_tensor(edge_index, weight, size):
    return SparseTensor.from_edge_index(edge_index.flip(0), weight, (size, size))


# Each gives a layer's (edge_index, edge_weight) arguments.
_FORMATS = {
    "edge_index": lambda index, weight, size: (index, weight),
    "int32": lambda index, weight, size: (index.int(), weight),
    "EdgeIndex": lambda index, weight, size: (
        EdgeIndex(index.contiguous(), sparse_size=(size, size)),
        weight,
    ),
    "coo": lambda *graph: (_coo(*graph), None),
    "csr": lambda *graph: (_csr(*graph), None),
}

needs_torch_sparse = [
    pytest.mark.sparse,
    pytest.mark.skipif(not WITH_TORCH_SPARSE, reason="needs torch-sparse: run .ci/sparse"),
]
every_format = pytest.mark.parametrize(
    "convert",
    [
        *(pytest.param(convert, id=name) for name, convert in _FORMATS.items()),
        pytest.param(
            lambda *graph: (_sparse_tensor(*graph), None),
            id="SparseTensor",
            marks=needs_torch_sparse,
        ),
    ],
)
every_graph = pytest.mark.parametrize("name", GRAPHS)
