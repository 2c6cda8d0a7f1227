from unittest import mock

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import dense
from topicgraph import TopicGraphError
from topicgraph.discovery import limits, neighbors
from topicgraph.graphs import semantic_graph


@st.composite
def vectors(draw):
    """Random rows, which have no ties, and some of zeros."""
    known = draw(st.lists(st.sampled_from([True, True, True, False]), min_size=1, max_size=20))
    rng = np.random.default_rng(draw(st.integers(0, 1000)))
    return torch.from_numpy(rng.normal(size=(len(known), 3))) * torch.tensor(known).unsqueeze(1)


def build_in_blocks(rows, vectors, **options):
    with mock.patch.object(neighbors, "_BLOCK_CELLS", rows * len(vectors)):
        graph = semantic_graph(vectors, **options)
    assert graph.is_coalesced()
    assert graph.is_undirected()
    assert (graph.edge_weight > 0).all()
    return dense.matrix_of(graph)


@given(vectors(), st.sampled_from([0, 0.3, 0.8, 1]), st.integers(1, 25))
def test_a_threshold_keeps_the_cosines_above_it(vectors, threshold, rows):
    cosine = dense.cosines(vectors).fill_diagonal_(0)
    actual = build_in_blocks(rows, vectors, threshold=threshold)
    torch.testing.assert_close(actual, cosine * (cosine > threshold), rtol=0, atol=1e-6)


@given(vectors(), st.integers(1, 25), st.integers(1, 25))
def test_by_default_a_pair_is_joined_if_either_is_among_the_others_nearest(vectors, k, rows):
    cosine = dense.cosines(vectors).fill_diagonal_(0).clamp(min=0)
    near = cosine.argsort(descending=True).argsort() < k
    actual = build_in_blocks(rows, vectors, num_neighbors=k)
    torch.testing.assert_close(actual, cosine * (near | near.T), rtol=0, atol=1e-6)


def test_no_cosine_is_above_one_even_for_equal_vectors():
    twins = np.random.default_rng(0).normal(size=(50, 30)).repeat(2, axis=0)
    assert semantic_graph(twins, threshold=1).num_edges == 0
    assert semantic_graph(twins).edge_weight.max() == 1


@pytest.mark.parametrize(
    "convert",
    [
        np.float16,
        np.int64,
        lambda rows: np.array(rows)[:, ::-1],
        lambda rows: np.broadcast_to(rows, (3, 2)),
        lambda rows: torch.tensor(rows).float().requires_grad_(),
    ],
)
def test_vectors_may_be_any_array_or_tensor(convert):
    graph = semantic_graph(convert([[3, 4], [4, 3], [-1, -1]]))
    assert graph.edge_index.tolist() == [[0, 1], [1, 0]]
    assert graph.edge_weight.tolist() == pytest.approx([0.96, 0.96])


@pytest.mark.parametrize(
    ("vectors", "options", "message"),
    [
        (np.ones(3), {}, "matrix"),
        (np.ones((0, 3)), {}, "matrix"),
        (np.array([[1.0], [np.nan]]), {}, "finite"),
        (np.eye(2), {"threshold": -0.1}, "between 0 and 1"),
        (np.eye(2), {"threshold": 60}, "between 0 and 1"),
        (np.eye(2), {"num_neighbors": 0}, "at least 1"),
    ],
)
def test_impossible_arguments_are_refused(vectors, options, message):
    with pytest.raises(ValueError, match=message):
        semantic_graph(vectors, **options)


def test_a_huge_graph_is_refused_from_its_first_rows():
    with pytest.raises(
        TopicGraphError, match=r"399,980,000 edges.*model_options\['semantic_threshold'"
    ):
        semantic_graph(np.ones((20_000, 2)), threshold=0.5)


def test_too_many_neighbours_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_EDGES", 100)
    assert semantic_graph(np.ones((5, 2)), num_neighbors=1000).num_edges == 20
    with pytest.raises(TopicGraphError, match=r"model_options\['semantic_neighbors'"):
        semantic_graph(np.ones((20, 2)), num_neighbors=10)
