"""Time one propagation, forward and backward, on our path and on PyG's optional extensions.

    python benchmarks/sparse_backends.py

It needs torch-sparse and torch-scatter; .ci/sparse makes an environment that has them.
"""

import statistics
import time
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Batch, Data
from torch_geometric.typing import Adj

from topicgraph.graphs import biterm_graph, cooccurrence_graph
from topicgraph.nn.adjacency import prepare_adjacency
from topicgraph.nn.conv import SparseGCNConv

CHANNELS = 100
ROUNDS = 9
BASE = "Ours, CSR, symmetric"


def zipf_documents(count: int, length: int, num_words: int) -> np.ndarray:
    frequency = 1 / np.arange(10, num_words + 10)
    rng = np.random.default_rng(0)
    return rng.choice(num_words, (count, length), p=frequency / frequency.sum())


def word_graphs() -> dict[str, Data]:
    mini_corpora = zipf_documents(300, 70, 2000).reshape(100, 3, -1)
    return {
        "Co-occurrence, small": cooccurrence_graph(zipf_documents(4000, 4, 1000)),
        "Co-occurrence, large": cooccurrence_graph(zipf_documents(12_000, 8, 5000)),
        "100 biterm graphs": Batch.from_data_list(list(map(biterm_graph, mini_corpora))),
    }


def backends(graph: Data, x: Tensor) -> dict[str, Callable[[], Tensor]]:
    """Ways to compute ``A @ x``. Ours include the conversion that an encoder does once a call."""
    import torch_scatter
    import torch_sparse

    (source, target), weight, size = graph.edge_index, graph.edge_weight, len(x)
    csr = prepare_adjacency(graph.edge_index, weight, x).edges
    adj_t = torch_sparse.SparseTensor(target, col=source, value=weight, sparse_sizes=(size, size))

    def ours(edges: Adj, symmetric: bool = False) -> Callable[[], Tensor]:
        conv = SparseGCNConv(1, 1, bias=False, symmetric=symmetric)
        return lambda: conv.gather(x, prepare_adjacency(edges, weight, x, normalize=False))

    def scatter() -> Tensor:
        messages = x.index_select(0, source) * weight.unsqueeze(1)
        return torch_scatter.scatter_add(messages, target, 0, dim_size=size)

    return {
        BASE: ours(csr, symmetric=True),
        "Ours, CSR": ours(csr),
        "torch.sparse.mm, CSR": lambda: torch.sparse.mm(csr, x),
        "Ours, SparseTensor": ours(adj_t),
        "torch-sparse, SparseTensor": lambda: torch_sparse.matmul(adj_t, x),
        "Ours, edge_index": ours(graph.edge_index),
        "torch-scatter, edge_index": scatter,
    }


def measure(graph: Data) -> dict[str, float]:
    """Each backend's median CPU seconds. They take turns, so that a busy spell slows all alike."""
    generator = torch.Generator().manual_seed(0)
    x, direction = torch.rand(2, graph.num_nodes, CHANNELS, generator=generator)
    products = backends(graph, x.requires_grad_())

    def step(name: str) -> tuple[Tensor, Tensor]:
        out = products[name]()
        return out, torch.autograd.grad(out, x, direction)[0]

    for name in products:
        torch.testing.assert_close(step(name), step(BASE), rtol=1e-3, atol=1e-3)
    seconds: dict[str, list[float]] = {name: [] for name in products}
    for name in ROUNDS * list(products):
        start = time.process_time()
        step(name)
        seconds[name].append(time.process_time() - start)
    return {name: statistics.median(times) for name, times in seconds.items()}


def main() -> None:
    torch.set_num_threads(1)
    graphs = word_graphs()
    columns = [measure(graph) for graph in graphs.values()]
    rows = [
        ["", *graphs],
        ["---"] * (len(graphs) + 1),
        ["Nodes; edges", *(f"{g.num_nodes:,}; {g.num_edges:,}" for g in graphs.values())],
    ]
    for name in columns[0]:
        cells = (f"{1000 * c[name]:.1f} ms ({c[name] / c[BASE]:.1f}x)" for c in columns)
        rows.append([name, *cells])
    print(f"torch {torch.__version__}, one thread, {CHANNELS} channels\n")
    for row in rows:
        print(f"| {' | '.join(row)} |")


if __name__ == "__main__":
    main()
