"""DWGTM's WCG-Encoder."""

import warnings

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric import EdgeIndex
from torch_geometric.typing import Adj, OptTensor, SparseTensor

from topicgraph.nn.adjacency import Adjacency, prepare_adjacency
from topicgraph.nn.conv import SparseGCNConv, convolve, is_explained


class WordGraphEncoder(torch.nn.Module):
    r"""Word features from a word graph: Eq. 1-2 of `"Extracting Topics with Simultaneous Word
    Co-occurrence and Semantic Correlation Graphs" <https://aclanthology.org/2021.findings-emnlp.2>`_.

    .. math::
        Z = \tanh(\hat{A} \tanh(\hat{A} X W_1) W_2), \quad \hat{A} = D^{-1/2} (A + I) D^{-1/2}

    ``conv1`` and ``conv2`` may be replaced by any of PyG's layers of the same widths.

    Args:
        in_channels: The size of each node's input; the number of words if ``x`` is ``None``.
        hidden_channels: The size of the first layer's output.
        out_channels: The size of each word's features.
        normalize: Set to ``False`` if the graph is already :math:`\hat{A}`, as from
            :func:`gcn_adjacency`.
        symmetric: Promise that the graph is undirected, for a faster backward pass. On a directed
            graph the gradients would be wrong.

    Shapes:
        - **input:** node features :math:`(|V|, F_{in})` or ``None`` for the identity matrix, edge
          indices :math:`(2, |E|)` or a sparse ``adj_t``, edge weights :math:`(|E|)` *(optional)*,
          each node's word ``n_id`` :math:`(|V|)` *(optional; needed for a relabelled subgraph if
          x is None)*
        - **output:** word features :math:`(|V|, F_{out})`
    """

    def __init__(
        self,
        in_channels: int,
        hidden_channels: int,
        out_channels: int,
        *,
        normalize: bool = True,
        symmetric: bool = False,
    ) -> None:
        super().__init__()
        self.in_channels = in_channels
        self.hidden_channels = hidden_channels
        self.out_channels = out_channels
        self.normalize = normalize
        options = {"bias": False, "symmetric": symmetric, "normalize": normalize}
        self.conv1 = SparseGCNConv(in_channels, hidden_channels, **options)
        self.conv2 = SparseGCNConv(hidden_channels, out_channels, **options)

    def reset_parameters(self) -> None:
        self.conv1.reset_parameters()
        self.conv2.reset_parameters()

    def forward(
        self, x: OptTensor, edge_index: Adj, edge_weight: OptTensor = None, n_id: OptTensor = None
    ) -> Tensor:
        if torch.jit.is_scripting():
            h = self.conv1(x, edge_index, edge_weight, n_id).tanh()
            return self.conv2(h, edge_index, edge_weight).tanh()
        else:
            return self._encode(x, (edge_index, edge_weight), n_id)

    def _encode(self, x: OptTensor, given: tuple[Adj, OptTensor], n_id: OptTensor) -> Tensor:
        # to_hetero traces with placeholders, and gives each layer's copies their own edges.
        is_traced = isinstance(given[0], torch.fx.Proxy)
        adjacency = None if is_traced else self._prepare(x, given, n_id)
        if isinstance(self.conv1, SparseGCNConv):
            graph = given if adjacency is None else (adjacency,)
            h = self.conv1(x, *graph, n_id=n_id)
        else:
            h = convolve(self.conv1, self._one_hot(n_id) if x is None else x, adjacency, given)
        return convolve(self.conv2, h.tanh(), adjacency, given).tanh()

    def _prepare(self, x: OptTensor, given: tuple[Adj, OptTensor], n_id: OptTensor) -> Adjacency:
        """The graph for both layers, checked against the number of nodes."""
        if x is None:
            num_nodes = self.in_channels if n_id is None else n_id.size(0)
            nodes = next(self.parameters()).new_empty(num_nodes)
        elif n_id is None or n_id.size(0) == x.size(0):
            nodes = x
        else:
            raise ValueError(f"x has {len(x)} rows, for {len(n_id)} nodes. Pass x[n_id].")
        adjacency = prepare_adjacency(*given, nodes, self.normalize, is_explained(self))
        if x is None and n_id is None and _may_be_subgraph(given[0], self.in_channels):
            warnings.warn(
                f"The edges stop short of the last of the {self.in_channels} words, and node i is "
                "taken for word i. For a relabelled subgraph that is wrong: pass its n_id. For the "
                f"whole graph, n_id=torch.arange({self.in_channels}) ends this warning.",
                stacklevel=6,  # The caller's line, past Module.__call__.
            )
        return adjacency

    def _one_hot(self, n_id: OptTensor) -> Tensor:
        like = next(self.parameters())
        if n_id is None:
            return torch.eye(self.in_channels, dtype=like.dtype, device=like.device)
        return F.one_hot(n_id.long(), self.in_channels).to(like.dtype)

    def __repr__(self) -> str:
        sizes = f"{self.in_channels}, {self.hidden_channels}, {self.out_channels}"
        return f"{type(self).__name__}({sizes})"


def _may_be_subgraph(edge_index: Adj | Adjacency, num_words: int) -> bool:
    """Whether the graph has fewer nodes than there are words, as far as it shows its size."""
    if torch.compiler.is_compiling() or isinstance(edge_index, Adjacency):
        return False
    if isinstance(edge_index, SparseTensor) or edge_index.layout != torch.strided:
        return bool(edge_index.size(0) < num_words)
    if isinstance(edge_index, EdgeIndex) and edge_index.num_rows == num_words:
        return False
    return not (edge_index == num_words - 1).any()
