"""The graph convolution that both encoders are made of."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch_geometric.nn import GCNConv
from torch_geometric.typing import OptTensor  # noqa: F401  (PyG resolves propagate_type with it)

from topicgraph.nn.adjacency import Adjacency, csr_product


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
    r"""``GCNConv`` on a prepared :class:`Adjacency`, with the bias inside as the papers have it.

    .. math:: X' = D^{-1/2} (A + I) D^{-1/2} (X W + b)
    """

    def __init__(self, in_channels: int, out_channels: int, bias: bool, symmetric: bool) -> None:
        super().__init__(in_channels, out_channels, normalize=False, bias=bias)
        self.symmetric = symmetric

    def forward(self, x: Tensor | None, adjacency: Adjacency) -> Tensor:
        """``x=None`` stands for the identity matrix."""
        if x is not None and self.bias is None and self.in_channels < self.out_channels:
            return self.lin(self.smooth(x, adjacency))  # The sparse product on the narrow side.
        h = self.lin.weight.t() if x is None else self.lin(x)
        return self.smooth(h if self.bias is None else h + self.bias, adjacency)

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
