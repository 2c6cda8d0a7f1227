import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch_geometric.data import Batch
from torch_geometric.loader import DataLoader

import dense
from topicgraph import TopicGraphError
from topicgraph.discovery import limits
from topicgraph.graphs import BitermGraphDataset, biterm_graph, cooccurrence_graph
from topicgraph.graphs.bags import Documents
from topicgraph.graphs.biterm import biterm_batch
from topicgraph.text.corpus import Corpus

NUM_WORDS = 8
documents = st.lists(st.integers(0, NUM_WORDS - 1), max_size=12)
windows = st.integers(2, 15)


@given(st.lists(documents, max_size=4), windows)
def test_counts_match_a_brute_force_count(mini_corpus, window):
    graph = biterm_graph(mini_corpus, window=window)
    counts = dense.adjacency(graph.n_id[graph.edge_index], graph.edge_weight.double(), NUM_WORDS)

    assert torch.equal(counts, dense.biterm_counts(mini_corpus, NUM_WORDS, window))
    assert graph.n_id.tolist() == sorted(set().union(*mini_corpus))
    assert graph.validate()
    assert graph.is_coalesced()
    assert (graph.edge_weight > 0).all()


@given(st.data(), st.lists(documents, min_size=1, max_size=6), windows)
def test_a_batch_equals_pygs_batch_of_single_graphs(data, corpus, window):
    sample_size = data.draw(st.integers(1, 3))
    max_length = data.draw(st.none() | st.integers(1, 13))
    sample = st.lists(st.integers(0, len(corpus) - 1), min_size=sample_size, max_size=sample_size)
    rows = data.draw(st.lists(sample, min_size=1, max_size=4))

    stored = Documents(Corpus.from_lists(corpus))
    actual = biterm_batch(stored, torch.tensor(rows), window, max_length)
    expected = Batch.from_data_list(
        [biterm_graph([corpus[d][:max_length] for d in row], window=window) for row in rows]
    )
    for key in ("n_id", "edge_index", "edge_weight", "num_nodes", "batch", "ptr"):
        torch.testing.assert_close(actual[key], expected[key], rtol=0, atol=0)
    assert actual.num_graphs == len(rows)
    for ours, theirs in zip(actual.to_data_list(), expected.to_data_list(), strict=True):
        for key in ("n_id", "edge_index", "edge_weight", "num_nodes"):
            torch.testing.assert_close(getattr(ours, key), theirs[key], rtol=0, atol=0)
    assert torch.equal(actual[0].edge_index, expected[0].edge_index)


@pytest.mark.parametrize("num_nodes", [2**15 - 1, 2**15, 2**16 + 1])
def test_edges_are_right_on_both_sides_of_the_switch_to_wide_integers(num_nodes):
    graph = biterm_graph([range(num_nodes)], window=2)
    source, target = graph.edge_index
    assert graph.num_edges == 2 * (num_nodes - 1)
    assert graph.is_coalesced()
    assert ((source - target).abs() == 1).all()


def test_a_repeated_word_has_a_self_loop_of_two():
    graph = biterm_graph([[4, 4]])
    assert (graph.edge_index.tolist(), graph.edge_weight.tolist()) == ([[0], [0]], [2])


@pytest.mark.parametrize("convert", [np.array, torch.tensor, iter, lambda d: map(tuple, d)])
def test_documents_may_be_arrays_tensors_or_iterators(convert):
    lists = [[3, 1, 3], [1, 2, 0]]
    expected = biterm_graph(lists).to_dict()
    torch.testing.assert_close(biterm_graph(convert(lists)).to_dict(), expected)


@pytest.mark.parametrize("build", [biterm_graph, cooccurrence_graph, BitermGraphDataset])
@pytest.mark.parametrize(
    "bad", [[0, 1], ["some text"], [["a", "b"]], [[0.5]], [[-1]], [[2**40]], [[[0], []]], None]
)
def test_anything_but_word_ids_is_refused(build, bad):
    with pytest.raises(TopicGraphError, match="Pass word ids"):
        build(bad)


@pytest.mark.parametrize("build", [biterm_graph, BitermGraphDataset])
def test_a_window_must_hold_a_pair(build):
    with pytest.raises(ValueError, match="window must be at least 2"):
        build([[0, 1]], window=1)


def test_too_many_biterms_are_refused_with_the_settings_to_lower(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EDGES", 100)
    assert biterm_graph([range(20)], window=3).num_edges == 74
    with pytest.raises(TopicGraphError, match=r"limit is 100 edges.*model_options\['window'"):
        biterm_graph([range(20)], window=10)


def test_a_window_longer_than_every_document_costs_nothing():
    assert biterm_graph([[0, 1, 2]], window=10**12).num_edges == 6


def test_the_dataset_holds_each_documents_graph_and_target():
    corpus = [[0, 1, 2], [], [5], [2, 2, 7]]
    dataset = BitermGraphDataset(corpus, [1, 0, 2, 1], window=2)
    for graph, document in zip(dataset, corpus, strict=True):
        del graph.y
        torch.testing.assert_close(graph.to_dict(), biterm_graph([document], window=2).to_dict())

    batch = next(iter(DataLoader(dataset[[3, 1, 2]], batch_size=3)))
    assert batch.y.tolist() == [1, 0, 2]
    assert batch.n_id.tolist() == [2, 7, 5]
    assert batch.batch.tolist() == [0, 0, 2]
    assert dataset[-1].n_id.tolist() == [2, 7]
    assert dataset.num_classes == 3


def test_the_dataset_batches_vector_targets_as_rows():
    y = torch.eye(2)
    assert torch.equal(next(iter(DataLoader(BitermGraphDataset([[0], [1]], y), 2))).y, y)


def test_the_dataset_needs_one_target_a_document():
    with pytest.raises(ValueError, match="1 rows, for 2 documents"):
        BitermGraphDataset([[0], [1]], [0])
