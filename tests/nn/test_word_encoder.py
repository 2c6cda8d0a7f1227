import pytest
import torch
from torch_geometric.nn import GCNConv
from torch_geometric.typing import SparseTensor
from torch_geometric.utils import k_hop_subgraph

import dense
from graph_formats import NUM_NODES, every_format, every_graph, graph, needs_torch_sparse
from topicgraph.nn import WordGraphEncoder, gcn_adjacency

# Some of the whole graphs end in words without an edge.
pytestmark = pytest.mark.filterwarnings("ignore:The edges stop short")


@every_graph
@every_format
@pytest.mark.parametrize("learned_edges", [False, True])
@pytest.mark.parametrize("channels", [None, (3, 5, 2), (5, 2, 4)])
def test_outputs_and_gradients_match_the_dense_equations(name, convert, learned_edges, channels):
    edge_index, weight = graph(name)
    encoder = dense.randomized(WordGraphEncoder(*channels or (NUM_NODES, 4, 3)))
    inputs, x = list(encoder.parameters()), None
    if channels:
        x = torch.randn(NUM_NODES, channels[0], dtype=torch.double, requires_grad=True)
        inputs.append(x)
    if learned_edges:
        inputs.append(weight.requires_grad_())

    actual = encoder(x, *convert(edge_index, weight, NUM_NODES))
    expected = dense.word_features(encoder, dense.adjacency(edge_index, weight, NUM_NODES), x)
    dense.assert_same_with_gradients(actual, expected, inputs)


@every_format
@pytest.mark.parametrize(("name", "symmetric"), [("directed", False), ("undirected", True)])
@pytest.mark.parametrize("learned_edges", [False, True])
def test_shortcuts_change_nothing_where_they_hold(convert, name, symmetric, learned_edges):
    edge_index, weight = graph(name)
    a = dense.adjacency(edge_index, weight.requires_grad_(learned_edges), NUM_NODES)
    a_hat = dense.normalized(a)
    target, source = a_hat.nonzero().t()
    edges = convert(torch.stack([source, target]), a_hat[target, source], NUM_NODES)
    encoder = WordGraphEncoder(NUM_NODES, 4, 3, normalize=False, symmetric=symmetric)
    inputs = [*dense.randomized(encoder).parameters(), *([weight] if learned_edges else [])]

    dense.assert_same_with_gradients(encoder(None, *edges), dense.word_features(encoder, a), inputs)


def test_symmetric_is_wrong_on_a_directed_graph_in_its_gradients_only():
    safe = dense.randomized(WordGraphEncoder(NUM_NODES, 4, 3))
    fast = dense.randomized(WordGraphEncoder(NUM_NODES, 4, 3, symmetric=True))
    outputs = [encoder(None, *graph("directed")) for encoder in (safe, fast)]
    sum(outputs).sum().backward()

    torch.testing.assert_close(*outputs)
    assert not torch.allclose(safe.conv1.lin.weight.grad, fast.conv1.lin.weight.grad)


@pytest.mark.parametrize(("name", "symmetric"), [("directed", False), ("undirected", True)])
def test_second_derivatives_match_finite_differences(name, symmetric):
    encoder = dense.randomized(WordGraphEncoder(2, 3, 2, symmetric=symmetric))
    x = torch.randn(NUM_NODES, 2, dtype=torch.double, requires_grad=True)
    assert torch.autograd.gradgradcheck(lambda x: encoder(x, *graph(name)), x)


@pytest.mark.parametrize("name", ["undirected", "directed"])
def test_without_self_loops_it_is_two_of_pygs_layers(name):
    encoder = dense.randomized(WordGraphEncoder(3, 4, 2))
    x = h = torch.randn(NUM_NODES, 3, dtype=torch.double)
    for ours in (encoder.conv1, encoder.conv2):
        theirs = GCNConv(ours.in_channels, ours.out_channels, bias=False).double()
        theirs.load_state_dict(ours.state_dict())
        h = theirs(h, *graph(name)).tanh()
    torch.testing.assert_close(encoder(x, *graph(name)), h)


@pytest.mark.parametrize("dtype", [None, torch.long, torch.bool])
def test_weights_default_to_one_and_need_not_be_floats(dtype):
    edge_index, weight = graph("duplicates")
    ones = None if dtype is None else torch.ones_like(weight, dtype=dtype)
    encoder = dense.randomized(WordGraphEncoder(NUM_NODES, 4, 3))
    a = dense.adjacency(edge_index, torch.ones_like(weight), NUM_NODES)

    torch.testing.assert_close(encoder(None, edge_index, ones), dense.word_features(encoder, a))
    adj_t = gcn_adjacency(edge_index, ones, NUM_NODES)
    torch.testing.assert_close(adj_t.to_dense(), dense.normalized(a).float())


@pytest.mark.parametrize("size", [pytest.param(n, marks=needs_torch_sparse) for n in (None, 6)])
def test_a_sparse_tensor_needs_neither_weights_nor_a_size(size):
    edge_index, weight = graph("isolated ends")
    adj_t = SparseTensor.from_edge_index(edge_index.flip(0), sparse_sizes=(size, size))
    encoder = dense.randomized(WordGraphEncoder(NUM_NODES, 4, 3))
    a = dense.adjacency(edge_index, torch.ones_like(weight), NUM_NODES)
    expected = dense.word_features(encoder, a)
    dense.assert_same_with_gradients(encoder(None, adj_t), expected, list(encoder.parameters()))


@every_format
def test_a_graph_without_nodes_gives_no_rows(convert):
    encoder = dense.randomized(WordGraphEncoder(3, 4, 2))
    z = encoder(torch.empty(0, 3, dtype=torch.double), *convert(*graph("no edges"), 0))
    z.sum().backward()
    assert z.shape == (0, 2)
    assert not encoder.conv1.lin.weight.grad.any()


@every_graph
@every_format
def test_gcn_adjacency_is_the_papers_normalisation(name, convert):
    edge_index, weight = graph(name)
    adj_t = gcn_adjacency(*convert(edge_index, weight, NUM_NODES), NUM_NODES)
    expected = dense.normalized(dense.adjacency(edge_index, weight, NUM_NODES))
    assert adj_t.layout == torch.sparse_csr
    torch.testing.assert_close(adj_t.to_dense(), expected)


@pytest.mark.parametrize(
    ("edge_index", "edge_weight", "error", "message"),
    [
        (torch.tensor([[0], [3]]), None, IndexError, "node 3"),
        (torch.tensor([[3], [0]]), None, IndexError, "node 3"),
        (torch.tensor([[-1], [1]]), None, IndexError, "node -1"),
        (torch.ones(3, 3), None, ValueError, "sparse adjacency"),
        (torch.tensor([[0.5], [1.0]]), None, ValueError, "integers"),
        (torch.tensor([[0, 1], [1, 2], [2, 0]]), None, ValueError, "two rows"),
        (torch.tensor([[0, 1], [1, 2]]), torch.ones(3), ValueError, "2 edges"),
        (torch.eye(4).to_sparse_coo(), None, IndexError, "node 3"),
    ],
)
def test_a_malformed_graph_is_refused(edge_index, edge_weight, error, message):
    with pytest.raises(error, match=message):
        WordGraphEncoder(3, 4, 2)(None, edge_index, edge_weight)
    with pytest.raises(error, match=message):
        gcn_adjacency(edge_index, edge_weight, 3)


def test_a_csr_matrix_of_another_size_is_refused():
    with pytest.raises(ValueError, match=r"\(4, 4\), for 3 nodes"):
        WordGraphEncoder(3, 4, 2)(None, torch.eye(4).to_sparse_csr())


@every_format
@pytest.mark.parametrize("swapped", [False, True])
def test_n_id_names_the_words_of_a_subgraph(convert, swapped):
    encoder, n_id = dense.randomized(WordGraphEncoder(9, 4, 3)), torch.tensor([7, 0, 3, 8, 2, 5])
    x, edges = torch.eye(9, dtype=torch.double)[n_id], graph("directed")
    if swapped:
        encoder.conv1 = GCNConv(9, 4, bias=False).double()
    given = convert(*edges, NUM_NODES)
    if swapped and given[1] is not None:
        given = edges  # PyG's own layer takes only 64-bit indices.
    expected = dense.word_features(encoder, dense.adjacency(*edges, NUM_NODES), x)
    actual = encoder(None, *given, n_id=n_id)
    dense.assert_same_with_gradients(actual, expected, list(encoder.parameters()))
    torch.testing.assert_close(encoder(x, *given, n_id=n_id), actual)


def test_a_words_neighbourhood_gives_the_features_that_it_has_in_the_whole_graph():
    edge_index = torch.stack([torch.arange(11), torch.arange(1, 12)])
    edge_index = torch.cat([edge_index, edge_index.flip(0)], 1)
    encoder = dense.randomized(WordGraphEncoder(12, 4, 3))
    # Two hops bring the features, and the third brings the degrees of the second.
    n_id, edges, place, _ = k_hop_subgraph(7, 3, edge_index, relabel_nodes=True)
    torch.testing.assert_close(
        encoder(None, edges, n_id=n_id)[place[0]], encoder(None, edge_index)[7]
    )


@every_format
def test_a_subgraph_without_n_id_does_not_pass_in_silence(convert):
    encoder, edges = WordGraphEncoder(9, 4, 3), convert(*graph("directed"), NUM_NODES)
    if getattr(edges[0], "layout", None) == torch.sparse_csr:
        with pytest.raises(ValueError, match="for 9 nodes"):
            encoder(None, *edges)
    else:
        with pytest.warns(UserWarning, match="pass its n_id") as caught:
            encoder(None, *edges)
        assert [item.filename for item in caught if "n_id" in str(item.message)] == [__file__]


@pytest.mark.filterwarnings("error:The edges stop short")
@every_format
def test_a_whole_graph_gets_no_warning(convert):
    encoder = WordGraphEncoder(NUM_NODES, 4, 3)
    encoder(None, *convert(*graph("directed"), NUM_NODES))
    encoder(None, *convert(*graph("isolated ends"), NUM_NODES), n_id=torch.arange(NUM_NODES))


@pytest.mark.parametrize(
    ("x", "n_id", "error", "message"),
    [
        (torch.ones(9, 9), range(6), ValueError, r"9 rows, for 6 nodes\. Pass x\[n_id\]"),
        (None, range(5), IndexError, "node 5, of 5"),
        (None, range(4, 10), IndexError, "out of range"),
        (None, range(-1, 5), IndexError, "out of range"),
    ],
)
def test_an_n_id_that_does_not_fit_is_refused(x, n_id, error, message):
    with pytest.raises(error, match=message):
        WordGraphEncoder(9, 4, 3)(x, *graph("directed"), n_id=torch.tensor(n_id))
