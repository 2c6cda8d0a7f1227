"""GraphBTM's graphs: words joined by how often they fall in one window."""

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Batch, Data

from topicgraph.discovery.limits import check_edges
from topicgraph.graphs.bags import Documents
from topicgraph.graphs.convert import WordIds, as_corpus
from topicgraph.wording import hint


def check_window(window: int) -> None:
    if window < 2:
        raise ValueError(f"window must be at least 2 words, not {window}.")


def sample_nodes(
    documents: Documents, rows: Tensor, max_length: int | None
) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """A node for each distinct word of each row of ``rows``.

    Returns each node's word and graph, and each token's node and document.
    """
    num_words = max(documents.corpus.num_words, 1)
    word, document, position = documents.tokens(rows.flatten())
    if max_length is not None and documents.longest > max_length:
        kept = (position < max_length).nonzero().squeeze(1)
        word, document = word[kept], document[kept]
    graph_word, node = (document // rows.size(1) * num_words + word).unique(return_inverse=True)
    return graph_word % num_words, graph_word // num_words, node, document


def checked_reach(documents: Documents, tokens: int, window: int, max_length: int | None) -> int:
    """How many later tokens one token can pair with, unless all those pairs would be too many."""
    reach = max(min(window, documents.longest, max_length or window) - 1, 1)
    fix = hint(
        "Lower {trainer.batch_size}, {model.sample_size}, {model.window} or {model.max_length}."
    )
    check_edges(2 * reach * tokens, "One batch of biterm graphs", fix)
    return reach


def biterm_batch(
    documents: Documents, rows: Tensor, window: int, max_length: int | None = None
) -> Batch:
    """One graph for each mini-corpus, that is each row of ``rows``, built on their device.

    Equal to ``Batch.from_data_list`` of their :func:`biterm_graph`, without the loop.
    """
    check_window(window)
    n_id, batch, node, document = sample_nodes(documents, rows, max_length)
    reach = checked_reach(documents, len(node), window, max_length)
    edge_index, edge_weight = _count_pairs(node, document, len(n_id), reach)
    ptr = torch.searchsorted(batch, torch.arange(len(rows) + 1, device=rows.device))
    graphs = Batch(
        n_id=n_id,
        edge_index=edge_index,
        edge_weight=edge_weight,
        num_nodes=len(n_id),
        batch=batch,
        ptr=ptr,
    )
    # What from_data_list would have noted, so that PyG can take the batch apart again.
    edge_ptr = torch.searchsorted(edge_index[0], ptr)
    graphs._num_graphs = len(rows)
    graphs._slice_dict = {"n_id": ptr, "edge_index": edge_ptr, "edge_weight": edge_ptr}
    graphs._inc_dict = {"n_id": None, "edge_index": ptr[:-1], "edge_weight": None}
    return graphs


def _count_pairs(
    node: Tensor, document: Tensor, num_nodes: int, reach: int
) -> tuple[Tensor, Tensor]:
    """Count the tokens of one document at most ``reach`` apart, as sorted edges between nodes."""
    if not len(node):
        return node.new_empty(2, 0), node.new_empty(0, dtype=torch.float32)

    # An edge is one integer, so that counting is one sort; narrow integers sort faster.
    bits = num_nodes.bit_length()
    dtype = torch.int32 if 2 * bits <= 30 else torch.int64
    node, document = node.to(dtype), document.to(dtype)

    def following(values: Tensor) -> Tensor:
        return F.pad(values[1:], (0, reach), value=-1).unfold(0, reach, 1)

    first, second = node.unsqueeze(1), following(node)
    keys = torch.stack([first << bits | second, second << bits | first])
    # Pairs that span two documents get a key that sorts last. The last token always makes one.
    keys.masked_fill_(following(document) != document.unsqueeze(1), num_nodes << bits)
    keys, counts = keys.flatten().unique(return_counts=True)
    keys = keys[:-1]
    return torch.stack([keys >> bits, keys & (1 << bits) - 1]).long(), counts[:-1].float()


def biterm_graph(documents: WordIds, *, window: int = 30) -> Data:
    """GraphBTM's graph of one mini-corpus, over only the words present.

    Two tokens of a document that are fewer than ``window`` places apart are a biterm, and add 1 to
    their edge in each direction. A word repeated within the window so gains a self-loop of 2.

    Args:
        documents: The mini-corpus, as sequences of word ids. For one document, ``[document]``.
        window: The window's length in words.

    Returns:
        ``n_id`` (each node's word, ascending), ``edge_index``, ``edge_weight`` and ``num_nodes``.
    """
    corpus = as_corpus(documents)
    if not len(corpus):
        corpus = as_corpus([[]])
    graph = biterm_batch(Documents(corpus), torch.arange(len(corpus)).unsqueeze(0), window)
    return Data(
        n_id=graph.n_id,
        edge_index=graph.edge_index,
        edge_weight=graph.edge_weight,
        num_nodes=len(graph.n_id),
    )
