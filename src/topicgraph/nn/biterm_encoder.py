"""GraphBTM's encoder."""

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.typing import Adj

from topicgraph.nn.adjacency import Adjacency, edge_entries, prepare_adjacency
from topicgraph.nn.conv import SparseGCNConv, convolve, is_explained


class BitermGraphEncoder(torch.nn.Module):
    r"""One value a word from each biterm graph: Eq. 7 of `"GraphBTM: Graph Enhanced Autoencoded
    Variational Inference for Biterm Topic Model" <https://aclanthology.org/D18-1495>`_.

    .. math::
        H_1 &= \mathrm{relu}(\hat{A} (X W_1 + b_1)) \\
        H_2 &= \mathrm{relu}(\hat{A} (H_1 W_2 + b_2)) + H_1 \\
        h &= \mathrm{softplus}(\hat{A} (H_2 W_3 + b_3))

    A node's input :math:`X` is its row of :math:`A + I`, with a column for each word of the
    vocabulary. That matrix is never formed: :math:`X W_1` needs only the rows of the words present.
    ``conv1`` to ``conv3`` may be replaced by any of PyG's layers of the same widths; in place of
    the first, such a layer does get that matrix.

    Args:
        num_words: The size of the vocabulary.
        hidden_channels: The width of both hidden layers, or a pair of widths.
        dropout: The probability of ignoring a node in a hidden layer, in training.
        residual: Whether to add :math:`H_1` to the second layer; through a linear map, if their
            widths differ.
        scale_input: Whether to divide each node's input by its degree.
        symmetric: Promise that the graph is undirected, for a faster backward pass. On a directed
            graph the gradients would be wrong.

    Shapes:
        - **input:** each node's word :math:`(|V|)` or :math:`(|V|, 1)`, edge indices
          :math:`(2, |E|)` or a sparse ``adj_t``, edge weights :math:`(|E|)` *(optional)*, batch
          vector :math:`(|V|)` *(optional)*, the number of graphs *(optional; needed if the last
          ones have no node)*
        - **output:** :math:`(\text{graphs}, \text{num\_words})`, 0 for absent words
    """

    def __init__(
        self,
        num_words: int,
        hidden_channels: int | tuple[int, int],
        *,
        dropout: float = 0.0,
        residual: bool = True,
        scale_input: bool = True,
        symmetric: bool = False,
    ) -> None:
        super().__init__()
        if not 0 <= dropout < 1:
            raise ValueError(f"dropout must be at least 0 and below 1, not {dropout}.")
        self.num_words = num_words
        self.hidden_channels = hidden_channels
        self.dropout = dropout
        self.residual = residual
        self.scale_input = scale_input
        first, second = (
            (hidden_channels,) * 2 if isinstance(hidden_channels, int) else hidden_channels
        )
        self.conv1 = SparseGCNConv(num_words, first, bias=True, symmetric=symmetric)
        self.conv2 = SparseGCNConv(first, second, bias=True, symmetric=symmetric)
        self.conv3 = SparseGCNConv(second, 1, bias=True, symmetric=symmetric)
        projects = residual and first != second
        self.shortcut = torch.nn.Linear(first, second, bias=False) if projects else None

    def reset_parameters(self) -> None:
        for layer in (self.conv1, self.conv2, self.conv3, self.shortcut):
            if layer is not None:
                layer.reset_parameters()

    def forward(
        self,
        n_id: Tensor,
        edge_index: Adj | Adjacency,
        edge_weight: Tensor | None = None,
        batch: Tensor | None = None,
        batch_size: int | None = None,
    ) -> Tensor:
        if n_id.dim() == 2 and n_id.size(1) == 1:  # PyG's explainers take only a matrix of nodes.
            n_id = n_id.squeeze(1)
        values = self.node_values(n_id, edge_index, edge_weight)
        if batch is None:
            batch, batch_size = torch.zeros_like(n_id), 1
        elif batch_size is None:
            batch_size = int(batch.max()) + 1 if batch.numel() else 0
        out = values.new_zeros(batch_size * self.num_words)
        return out.index_add(0, batch * self.num_words + n_id, values).view(-1, self.num_words)

    def node_values(
        self, n_id: Tensor, edge_index: Adj | Adjacency, edge_weight: Tensor | None = None
    ) -> Tensor:
        """:math:`h` for each node, :math:`(|V|)`, before it is spread over the vocabulary."""
        given = (edge_index, edge_weight)
        nodes = next(self.parameters()).new_empty(n_id.size(0))
        adjacency = prepare_adjacency(*given, nodes, keep_edges=is_explained(self))
        h1 = self._drop(self._first_layer(n_id, adjacency, given).relu())
        h2 = convolve(self.conv2, h1, adjacency, given).relu()
        if self.residual:
            h2 = h2 + (h1 if self.shortcut is None else self.shortcut(h1))
        # A ReLU on this single unit can die for every node at once, and never recovers.
        return F.softplus(convolve(self.conv3, self._drop(h2), adjacency, given)).squeeze(1)

    def _first_layer(
        self, n_id: Tensor, adjacency: Adjacency, given: tuple[Adj, Tensor | None]
    ) -> Tensor:
        if not isinstance(self.conv1, SparseGCNConv):
            (row, col), weight = edge_entries(adjacency.edges, adjacency.weight, n_id.size(0))
            x = F.one_hot(n_id, self.num_words).to(next(self.parameters()).dtype)
            weight = x.new_ones(()) if weight is None else weight.to(x)
            x = x.index_put((row, n_id[col]), weight, accumulate=True)
            x = x / x.sum(1, keepdim=True) if self.scale_input else x
            return convolve(self.conv1, x, adjacency, given)
        rows = self.conv1.lin.weight.t().contiguous().index_select(0, n_id)
        h = self.conv1.gather(rows, adjacency) + rows
        if self.scale_input:
            h = h / adjacency.degree
        return self.conv1.smooth(h + self.conv1.bias, adjacency)

    def _drop(self, h: Tensor) -> Tensor:
        if not self.training or self.dropout == 0:
            return h
        return h * F.dropout(h.new_ones(h.size(0), 1), self.dropout)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.num_words}, {self.hidden_channels})"
