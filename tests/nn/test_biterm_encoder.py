import pytest
import torch
from torch_geometric.data import Batch, Data

import dense
from graph_formats import GRAPHS, NUM_NODES, every_format, every_graph, graph
from topicgraph.nn import BitermGraphEncoder

NUM_WORDS = 9
WORDS = torch.tensor([7, 0, 3, 8, 2, 5])


def dense_output(encoder, n_id, edge_index, weight, **options):
    a = dense.adjacency(n_id[edge_index], weight, NUM_WORDS)
    return dense.biterm_features(encoder, a, torch.isin(torch.arange(NUM_WORDS), n_id), **options)


@every_graph
@every_format
@pytest.mark.parametrize("learned_edges", [False, True])
def test_outputs_and_gradients_match_the_dense_equations(name, convert, learned_edges):
    edge_index, weight = graph(name)
    encoder = dense.randomized(BitermGraphEncoder(NUM_WORDS, 5))
    inputs = [*encoder.parameters(), *([weight.requires_grad_()] if learned_edges else [])]

    actual = encoder(WORDS, *convert(edge_index, weight, NUM_NODES))
    expected = dense_output(encoder, WORDS, edge_index, weight).unsqueeze(0)
    dense.assert_same_with_gradients(actual, expected, inputs)


@pytest.mark.parametrize("hidden", [5, (5, 3), (3, 12)])
@pytest.mark.parametrize("residual", [False, True])
@pytest.mark.parametrize("scale_input", [False, True])
@pytest.mark.parametrize(("name", "symmetric"), [("directed", False), ("undirected", True)])
def test_every_option_matches_the_dense_equations(hidden, residual, scale_input, name, symmetric):
    options = {"residual": residual, "scale_input": scale_input}
    encoder = BitermGraphEncoder(NUM_WORDS, hidden, symmetric=symmetric, **options)
    parameters = list(dense.randomized(encoder).parameters())

    expected = dense_output(encoder, WORDS, *graph(name), **options)
    dense.assert_same_with_gradients(encoder(WORDS, *graph(name))[0], expected, parameters)


@every_format
def test_each_graph_of_a_batch_gets_its_own_row(convert):
    encoder = dense.randomized(BitermGraphEncoder(NUM_WORDS, 5))
    parts = [(torch.randperm(NUM_WORDS)[:NUM_NODES], *graph(name)) for name in GRAPHS]
    parts.insert(2, (WORDS[:0], *graph("no edges")))
    batch = Batch.from_data_list(
        [Data(n_id=n, edge_index=e, edge_weight=w, num_nodes=len(n)) for n, e, w in parts]
    )

    edges = convert(batch.edge_index, batch.edge_weight, batch.num_nodes)
    actual = encoder(batch.n_id, *edges, batch.batch)
    expected = torch.stack([dense_output(encoder, *part) for part in parts])
    dense.assert_same_with_gradients(actual, expected, list(encoder.parameters()))


def test_absent_words_are_exactly_zero_and_present_ones_positive():
    out = dense.randomized(BitermGraphEncoder(NUM_WORDS, 5))(WORDS, *graph("directed"))
    assert out[0].nonzero().flatten().tolist() == sorted(WORDS.tolist())
    assert (out >= 0).all()


def test_batch_size_keeps_the_rows_of_trailing_empty_graphs():
    encoder = BitermGraphEncoder(NUM_WORDS, 5)
    out = encoder(WORDS, *graph("directed"), torch.zeros_like(WORDS), batch_size=3)
    assert out.any(1).tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("batch", "batch_size", "rows"), [(None, None, 1), (WORDS[:0], None, 0), (WORDS[:0], 2, 2)]
)
def test_graphs_without_words_give_zeros_that_can_be_trained_on(batch, batch_size, rows):
    encoder = BitermGraphEncoder(NUM_WORDS, 5)
    out = encoder(WORDS[:0], *graph("no edges"), batch, batch_size)
    out.sum().backward()
    assert torch.equal(out, torch.zeros(rows, NUM_WORDS))
    assert not encoder.conv1.lin.weight.grad.any()


def test_one_word_documents_are_told_apart():
    encoder = dense.randomized(BitermGraphEncoder(NUM_WORDS, 8))
    values = encoder(WORDS, *graph("no edges"), torch.arange(len(WORDS))).sum(1)
    assert len(values.unique()) == len(WORDS)


def test_dropout_acts_in_training_only():
    plain = dense.randomized(BitermGraphEncoder(NUM_WORDS, 5))
    noisy = dense.randomized(BitermGraphEncoder(NUM_WORDS, 5, dropout=0.5))
    arguments = (WORDS, *graph("directed"))
    assert not torch.equal(noisy(*arguments), plain(*arguments))
    assert torch.equal(noisy.eval()(*arguments), plain(*arguments))


def test_dropout_zeroes_its_share_of_whole_nodes_and_keeps_the_mean():
    dropped = BitermGraphEncoder(NUM_WORDS, 5, dropout=0.6)._drop(torch.ones(100_000, 2))
    assert torch.equal(dropped[:, 0], dropped[:, 1])
    assert (dropped == 0).float().mean() == pytest.approx(0.6, abs=0.01)
    assert dropped.mean() == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("dropout", [-0.1, 1.0])
def test_an_impossible_dropout_is_refused(dropout):
    with pytest.raises(ValueError, match="dropout"):
        BitermGraphEncoder(NUM_WORDS, 5, dropout=dropout)


@pytest.mark.parametrize("word", [-1, NUM_WORDS])
def test_a_word_outside_the_vocabulary_is_refused(word):
    with pytest.raises(IndexError):
        BitermGraphEncoder(NUM_WORDS, 5)(torch.tensor([word]), *graph("no edges"))
