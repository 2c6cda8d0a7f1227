"""The graph convolution that both encoders are made of."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch_geometric.nn import GCNConv
from torch_geometric.typing import Adj, OptTensor

from topicgraph.nn.adjacency import Adjacency, csr_product, prepare_adjacency


class _Product(torch.autograd.Function):
    """``A @ x``, whose gradient takes a ready transpose where autograd would sort out a new one."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, transpose: Callable[[], Tensor], x: Tensor) -> Tensor:
        ctx.matrix, ctx.transpose = matrix, transpose
        return csr_product(matrix, x)

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> tuple[None, None, Tensor]:
        return None, None, _Product.apply(ctx.transpose(), lambda: ctx.matrix, grads[0])


class SparseGCNConv(GCNConv):
    r"""``GCNConv`` as the papers have it: the bias is inside, and a self-loop always gains 1.

    .. math:: X' = D^{-1/2} (A + I) D^{-1/2} (X W + b)

    Shapes:
        - **input:** node features :math:`(|V|, F_{in})` or ``None`` for the identity matrix, edge
          indices :math:`(2, |E|)`, a sparse ``adj_t`` or an :class:`Adjacency`, edge weights
          :math:`(|E|)` *(optional)*, each node's row of the identity :math:`(|V|)` *(optional)*
        - **output:** node features :math:`(|V|, F_{out})`
    """

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        bias: bool = True,
        symmetric: bool = False,
        normalize: bool = True,
    ) -> None:
        with warnings.catch_warnings():  # PyG's inspector calls `typing` as before Python 3.13.
            warnings.filterwarnings("ignore", "Failing to pass a value to the 'type_params'")
            super().__init__(in_channels, out_channels, normalize=normalize, bias=bias)
        self.symmetric = symmetric

    def forward(
        self, x: OptTensor, edge_index: Adj, edge_weight: OptTensor = None, n_id: OptTensor = None
    ) -> Tensor:
        if torch.jit.is_scripting():
            assert isinstance(edge_index, Tensor), "A scripted layer takes edge_index."
            return _scripted_smooth(self.project(x, n_id), edge_index, edge_weight, self.normalize)
        else:
            return self._convolve(x, edge_index, edge_weight, n_id)

    def _convolve(
        self, x: OptTensor, edge_index: Adj | Adjacency, edge_weight: OptTensor, n_id: OptTensor
    ) -> Tensor:
        if isinstance(x, tuple):
            raise ValueError("Like GCNConv, this layer takes no bipartite graph. Try SAGEConv.")
        nodes = self.node_rows(x, n_id)
        explains = bool(self.explain)
        adjacency = prepare_adjacency(edge_index, edge_weight, nodes, self.normalize, explains)
        if x is not None and self.bias is None and self.in_channels < self.out_channels:
            return self.lin(self.smooth(x, adjacency))  # The sparse product on the narrow side.
        return self.smooth(self.project(x, n_id), adjacency)

    def node_rows(self, x: OptTensor, n_id: OptTensor) -> Tensor:
        """``x``, or without it each node's row of :math:`W`."""
        if x is None:
            rows = self.lin.weight.t()
            return rows if n_id is None else rows.index_select(0, n_id)
        return x

    def project(self, x: OptTensor, n_id: OptTensor) -> Tensor:
        """:math:`X W + b`."""
        h = self.node_rows(None, n_id) if x is None else self.lin(x)
        return h if self.bias is None else h + self.bias

    def smooth(self, x: Tensor, adjacency: Adjacency) -> Tensor:
        r""":math:`\hat{A} X`. Scaling the nodes is cheaper than scaling the edges."""
        if adjacency.degree is None:
            x = self.gather(x, adjacency)
        else:
            scale = adjacency.degree.rsqrt()
            x = scale * x
            x = (self.gather(x, adjacency) + x).mul_(scale)
        return x.to(self.lin.weight.dtype)  # The sums are in full precision even in a half layer.

    def gather(self, x: Tensor, adjacency: Adjacency) -> Tensor:
        """:math:`A X`."""
        # propagate_type: (x: Tensor, edge_weight: OptTensor, adjacency: Adjacency)
        return self.propagate(
            adjacency.edges, x=x, edge_weight=adjacency.weight, adjacency=adjacency
        )

    def message_and_aggregate(self, adj_t: Tensor, x: Tensor, adjacency: Adjacency) -> Tensor:
        return _Product.apply(adj_t, (lambda: adj_t) if self.symmetric else adjacency.transpose, x)


def _scripted_smooth(
    x: Tensor, edge_index: Tensor, edge_weight: OptTensor, normalize: bool
) -> Tensor:
    """:meth:`SparseGCNConv.smooth` in the subset of Python that TorchScript compiles."""
    source, target = edge_index[0], edge_index[1]
    weight = x.new_ones(source.size(0)) if edge_weight is None else edge_weight.to(x.dtype)
    weight = weight.unsqueeze(1)
    if not normalize:
        return torch.zeros_like(x).index_add(0, target, weight * x.index_select(0, source))
    if not bool((weight >= 0).all()):
        raise ValueError("An edge has a negative weight, so the graph cannot be normalised.")
    scale = x.new_ones(x.size(0), 1).index_add(0, target, weight).rsqrt()
    x = scale * x
    return scale * x.index_add(0, target, weight * x.index_select(0, source))


def is_explained(encoder: torch.nn.Module) -> bool:
    """Whether an explainer has put a mask on the edges of one of these layers."""
    return any(getattr(layer, "explain", None) for layer in encoder.children())


def convolve(
    conv: torch.nn.Module, x: Tensor, prepared: Adjacency | None, given: tuple[Adj, OptTensor]
) -> Tensor:
    """Call an encoder's layer. One that a user has swapped in gets the graph as it was given."""
    if isinstance(conv, SparseGCNConv) and prepared is not None:
        return conv(x, prepared)
    graph, edge_weight = given
    edge_index = graph
    if isinstance(graph, Adjacency):
        edge_index, edge_weight = graph.edges, graph.weight
    if edge_weight is None or "edge_weight" not in inspect.signature(conv.forward).parameters:
        return conv(x, edge_index)
    return conv(x, edge_index, edge_weight=edge_weight)
