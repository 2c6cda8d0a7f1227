import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import dense
from topicgraph import TopicGraphError
from topicgraph.discovery import limits
from topicgraph.discovery.word_graph import max_edges
from topicgraph.graphs import cooccurrence_graph
from topicgraph.text.corpus import Corpus

NUM_WORDS = 8
corpora = st.lists(st.lists(st.integers(0, NUM_WORDS - 1), max_size=6), max_size=10)


@given(corpora)
def test_an_edge_counts_the_documents_that_hold_both_words(corpus):
    graph = cooccurrence_graph(corpus, NUM_WORDS)
    assert torch.equal(dense.matrix_of(graph), dense.cooccurrence_counts(corpus, NUM_WORDS))
    assert graph.is_coalesced()
    assert (graph.edge_weight > 0).all()


@given(corpora)
def test_ppmi_keeps_exactly_the_pairs_that_meet_more_often_than_by_chance(corpus):
    counts = dense.cooccurrence_counts(corpus, NUM_WORDS)
    ratio = counts * counts.sum() / torch.outer(counts.sum(1), counts.sum(1))
    expected = torch.where(ratio > 1, ratio.log(), 0)

    actual = dense.matrix_of(cooccurrence_graph(corpus, NUM_WORDS, weighting="ppmi"))
    torch.testing.assert_close(actual, expected, rtol=0, atol=1e-6)
    assert torch.equal(actual > 0, expected > 0)
    assert torch.equal(actual, actual.T)


@given(corpora)
def test_the_estimate_of_the_edges_is_never_too_low(corpus):
    assert max_edges(Corpus.from_lists(corpus)) >= cooccurrence_graph(corpus).num_edges


@pytest.mark.parametrize("weighting", ["count", "ppmi"])
@pytest.mark.parametrize(("corpus", "num_nodes"), [([], 0), ([[]], 0), ([[4]], 5)])
def test_the_vocabulary_ends_at_the_largest_id_by_default(corpus, num_nodes, weighting):
    graph = cooccurrence_graph(corpus, weighting=weighting)
    assert (graph.num_nodes, graph.edge_index.shape) == (num_nodes, (2, 0))


def test_a_word_outside_the_vocabulary_is_refused():
    with pytest.raises(TopicGraphError, match="between 0 and 2"):
        cooccurrence_graph([[0, 3]], 3)


def test_an_unknown_weighting_is_refused():
    with pytest.raises(ValueError, match="'count' or 'ppmi'"):
        cooccurrence_graph([[0, 1]], weighting="pmi")


def test_a_huge_graph_is_refused_before_it_is_built():
    with pytest.raises(TopicGraphError, match=r"10,000,000,000 edges.* GB.*max_words"):
        cooccurrence_graph([range(100_000)])


def test_repeated_documents_do_not_count_against_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EDGES", 100)
    assert cooccurrence_graph(1000 * [range(10)]).num_edges == 90
