"""Each step against a dense version of its definition."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.cluster.hierarchy import cut_tree, ward

from topicgraph.discovery import hierarchy
from topicgraph.discovery.features import follow_neighbors
from topicgraph.discovery.neighbors import nearest_neighbors
from topicgraph.fitting.gathering import clarity
from topicgraph.models.distilled import student
from topicgraph.models.distilled.pieces import Pieces
from topicgraph.models.distilled.regions import Regions
from topicgraph.models.protocol import Placement
from topicgraph.support.matrices import gram, multiply, row_maxima, unit
from zoo import nmi

seeds = st.integers(0, 1000)


@given(seeds, st.integers(2, 12))
def test_weighted_ward_is_wards_method_on_repeated_points(seed, size):
    rng = np.random.default_rng(seed)
    points, copies = rng.normal(size=(size, 3)), rng.integers(1, 4, size)
    merges, tree = hierarchy.ward_merges(points, copies), ward(points.repeat(copies, 0))
    for count in range(1, size):
        ours = hierarchy.cut(merges, count).repeat(copies)
        assert nmi(ours, cut_tree(tree, count).ravel()) == pytest.approx(1)


@given(seeds, st.integers(2, 14), st.floats(0, 1))
def test_each_merge_is_the_cheapest_whatever_the_balance(seed, size, balance):
    rng = np.random.default_rng(seed)
    points, sizes = rng.normal(size=(size, 3)), rng.integers(1, 50, size).astype(float)
    groups = {leaf: [leaf] for leaf in range(size)}

    def cost(pair):
        first, second = (groups[branch] for branch in pair)
        here, there = (np.average(points[g], 0, sizes[g]) for g in (first, second))
        factor = 1 / (1 / sizes[first].sum() + 1 / sizes[second].sum())
        return np.square(here - there).sum() * factor**balance

    for kept, gone in hierarchy.ward_merges(points, sizes, balance):
        assert (kept, gone) == min(combinations(groups, 2), key=cost)
        groups[kept] += groups.pop(gone)


@given(seeds)
def test_modularity_follows_the_merges(seed):
    rng = np.random.default_rng(seed)
    links = rng.random((18, 18))
    links, leaves = links + links.T, np.arange(18) % 6
    merges = hierarchy.ward_merges(rng.normal(size=(6, 2)), np.ones(6))
    excess = (links - np.outer(links.sum(1), links.sum(1)) / links.sum()) / links.sum()
    cuts = [hierarchy.cut(merges, count)[leaves] for count in range(1, 7)]
    expected = [excess[cut[:, None] == cut].sum() for cut in cuts]
    found = hierarchy.modularities(merges, leaves, sparse.csr_array(links))
    np.testing.assert_allclose(found, expected, atol=1e-6)


@pytest.mark.parametrize("size", [2, 40, 701])
def test_neighbours_are_the_nearest(size):
    points = unit(np.random.default_rng(0).random((size, 8), np.float32))
    cosines = points @ points.T - 2 * np.eye(size)
    expected = np.where(cosines >= np.sort(cosines)[:, [-min(5, size - 1)]], cosines, 0)
    np.testing.assert_allclose(nearest_neighbors(points, 5).toarray(), expected, atol=1e-5)


@pytest.mark.parametrize("k", [1, 30])
def test_so_they_are_among_many_with_copies_tight_sets_and_empty_rows(k):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(3_700, 16))
    points[:200] = points[0]
    points[200:1_400:2] = rng.normal(points[1_401], 0.01, (600, 16))
    points[-5:] = 0
    points = unit(points)
    cosines = points @ points.T - 2 * np.eye(len(points))
    found = nearest_neighbors(points, k).toarray()
    np.testing.assert_allclose(found[found > 0], cosines[found > 0])
    np.testing.assert_allclose(np.sort(found)[:, -k:], np.sort(cosines)[:, -k:].clip(min=0))


def test_a_gram_matrix_with_dense_columns_beside_it():
    rng = np.random.default_rng(0)
    bags = rng.random((300, 40)) * (rng.random((300, 40)) < np.linspace(0, 0.1, 40))
    whole = np.hstack([bags, dense := rng.normal(size=(300, 3))])
    np.testing.assert_allclose(gram(sparse.csr_array(bags), dense), whole @ whole.T)
    np.testing.assert_array_equal(row_maxima(sparse.csr_array(bags)), bags.max(1))


@pytest.mark.parametrize("density", [0.02, 0.5])
def test_the_product_in_blocks_is_the_product(density, monkeypatch):
    monkeypatch.setattr("topicgraph.support.matrices._WORK_PER_THREAD", 50)
    rng = np.random.default_rng(0)
    matrix, x = rng.random((70, 50)) * (rng.random((70, 50)) < density), rng.random((50, 6))
    np.testing.assert_allclose(multiply(sparse.csr_array(matrix), x), matrix @ x)


@pytest.mark.parametrize("most_solved_exactly", [0, 100])
def test_the_student_is_ridge_regression_folded_into_one_table(most_solved_exactly, monkeypatch):
    monkeypatch.setattr(student, "_MAX_EXACT", most_solved_exactly)
    rng = np.random.default_rng(0)
    x = unit((rng.random((30, 25)) < 0.3).astype(float))
    table, targets = rng.normal(size=(20, 6)), unit(rng.normal(size=(30, 6)))
    static = x[:, :20] @ (table - x[:, :20].sum(0) @ table / x[:, :20].sum())
    static /= np.sqrt(np.square(static).sum(1).mean())
    inputs, goal = np.hstack([static, 0.5**0.5 * x]), targets - 0.5 * static
    weights = np.linalg.solve(inputs.T @ inputs + 0.5 * np.eye(31), inputs.T @ goal)
    expected = 0.5 * static + inputs @ weights
    found = x @ student.Student(sparse.csr_array(x), table).learn(targets, np.eye(6))
    np.testing.assert_allclose(found, expected, atol=1e-3)


def test_doubt_weighs_a_piece_by_the_texts_in_which_the_teacher_saw_it():
    rng = np.random.default_rng(0)
    x = unit((rng.random((30, 25)) < np.linspace(0, 0.4, 25)).astype(float))
    table, targets = rng.normal(size=(20, 6)), unit(rng.normal(size=(30, 6)))
    seen = (x > 0).sum(0)
    trust = np.where(np.arange(25) < 20, (seen + 1) / (seen + 2), 1)
    trust *= np.linalg.norm(x) / np.linalg.norm(x * trust)
    plain = student.Student(sparse.csr_array(x * trust), table).learn(targets, np.eye(6))
    found = student.Student(sparse.csr_array(x), table, doubt=2).learn(targets, np.eye(6))
    np.testing.assert_allclose(found, trust[:, None] * plain, atol=1e-5)


@pytest.mark.parametrize("shape", [(40, 90), (90, 40)])
def test_the_latent_table_has_the_first_right_singular_vectors(shape):
    rng = np.random.default_rng(0)
    themes = rng.normal(size=(shape[0], 4)) * [9, 7, 5, 3] @ rng.normal(size=(4, shape[1]))
    matrix = themes + rng.normal(size=shape)
    table = student.latent_table(sparse.csr_array(matrix), 4)
    np.testing.assert_allclose(np.abs(np.linalg.svd(matrix).Vh[:4] @ table), np.eye(4), atol=1e-4)


@given(st.lists(st.text("ab 登录\0é", max_size=12), min_size=1, max_size=5))
def test_a_texts_pieces_do_not_depend_on_its_neighbours(texts):
    pieces = Pieces.of_characters([*texts, "abab abab"] * 2, 1000)
    together = pieces.read(texts)
    for row, text in enumerate(texts):
        assert together[row].tolist() == pieces.read([text])[0].tolist()


def test_a_tiny_cluster_does_not_swallow_the_others():
    rng = np.random.default_rng(0)
    clusters = np.arange(20_000) % 20
    vectors = unit(rng.normal(np.eye(20, 64)[clusters], 0.2).astype(np.float32))
    clusters[0] = 20
    parts = Regions.learn(vectors, clusters, 21, 0).locate(vectors)[0]
    assert (parts == clusters).mean() > 0.98


def test_a_part_that_loses_most_of_its_texts_can_be_left_out():
    clusters = np.arange(300) % 3
    vectors = unit(np.random.default_rng(0).normal(np.eye(3, 8)[clusters], 0.1).astype(np.float32))
    regions = Regions.learn(vectors, clusters, 3, 0)
    vectors[1:200:3] = vectors[0]
    regions = regions.without_scattered(vectors, clusters)
    assert len(regions.centers) == 2
    assert regions.locate(vectors[[0, 2]])[0].tolist() == [0, 1]


def test_a_search_that_ends_early_tells_the_same_texts_to_fit():
    rng = np.random.default_rng(0)
    clusters = np.arange(3_000) % 20
    vectors = unit(rng.normal(np.eye(20, 64)[clusters], 0.25).astype(np.float32))
    regions = Regions.learn(vectors[:2_000], clusters[:2_000], 20, 0)
    parts, exact = regions.locate(vectors)
    found, rough = regions.locate(vectors, np.full(len(vectors), regions.threshold))
    misfits = exact < regions.threshold
    assert found.tolist() == parts.tolist()
    assert (rough < regions.threshold).tolist() == misfits.tolist()
    assert rough[misfits] == pytest.approx(exact[misfits], abs=1e-6)
    assert 0 < misfits.sum() < 300


def test_a_point_follows_its_neighbours_but_no_cluster_is_emptied():
    cliques = sparse.csr_array(np.kron(np.eye(2), np.ones((5, 5))), dtype=np.float32)
    clusters = np.array([0, 0, 0, 0, 1, 1, 1, 1, 1, 2])
    assert follow_neighbors(clusters, cliques, 2).tolist() == [0] * 5 + [1] * 4 + [2]


def test_a_passage_is_as_clear_as_the_part_of_it_that_its_topic_explains():
    vectors = np.array([[0.6, 0.8], [0.6, 0.8], [-1, 0]])
    placed = Placement(np.eye(2)[[0, 1, 0]], np.array([0, 1, 0]), vectors=vectors)
    np.testing.assert_allclose(clarity(placed, np.eye(2)), [0.36, 0.64, 0])
