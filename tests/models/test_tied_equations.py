"""The tied variants of DWGTM and GraphBTM against their documented equations, on dense matrices."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from scipy import sparse

import dense
from topicgraph.graphs import associations
from topicgraph.graphs.bags import Documents
from topicgraph.models import TrainingData
from topicgraph.models.neural.dwgtm import DWGTM
from topicgraph.models.neural.graphbtm import GraphBTM
from topicgraph.models.neural.word_space import principal_directions
from topicgraph.text.corpus import Corpus

WORDS, TOPICS = 10, 3
DISTINCT = [
    [0, 1, 2, 1],
    [0, 1],
    [0, 1, 3],
    [2, 3, 4],
    [3, 4, 5],
    [4, 5, 8],
    [6, 7],
    [7, 6, 2],
    [8],
]
TEXTS = [*DISTINCT, [1, 0], [6, 7]]  # Copies count for nothing in the graph. Word 9 never occurs.
CORPUS = Corpus.from_lists(TEXTS, WORDS)
VECTORS = np.random.default_rng(0).normal(size=(WORDS, 4)) * (np.arange(WORDS) != 5)[:, None]
COUNTS = (dense.word_counts(DISTINCT, WORDS) > 0).sum(0).clamp(min=1).double()
RELIABILITY = COUNTS / (COUNTS + 2)
WEIGHTS = {"kl_weight": 0.6, "entropy_weight": 1.5, "balance_weight": 0.4, "word_dropout": 0.0}
TOLERANCE = 2e-5  # The graphs and the frequencies are stored in float32.


def association_matrix(texts, num_words, neighbors=20):
    counts = dense.cooccurrence_counts(texts, num_words)
    pmi = (counts * counts.sum() / torch.outer(counts.sum(1), counts.sum(1))).log().nan_to_num(0)
    a = pmi.clamp(min=0) * counts.sqrt() * (counts > 1)
    a = a * (a >= a.topk(min(neighbors, num_words)).values[:, -1:])
    return torch.maximum(a, a.T)


def centred_directions():
    known = torch.from_numpy(VECTORS).any(1, keepdim=True)
    vectors = torch.from_numpy(VECTORS)
    return F.normalize((vectors - vectors[known[:, 0]].mean(0)) * known)


def build(kind, **options):
    with torch.random.fork_rng(devices=[]):
        model = kind(WORDS, TOPICS, **WEIGHTS, **options)
    model.prepare(TrainingData(corpus=CORPUS, word_vectors=lambda: VECTORS))
    model.steps_done = 20
    return dense.randomized(model)


def word_features(model, convolve):
    places = model.words.inputs @ model.words.lin.weight.T
    places = F.normalize(places + model.words.correction * (torch.arange(WORDS) == 5)[:, None])
    context = convolve(association_matrix(DISTINCT, WORDS) * model.edges, places)
    return F.normalize(places + 1.5 * F.normalize(context - context.mean(0)))


def topic_word(model, z):
    shares = (z @ F.normalize(model.head.lin_mean.weight).T / 0.1).softmax(1).T
    return F.normalize(shares * COUNTS.sqrt(), p=1)


def shared_terms(model, z, weights, targets, noise, prior_variance):
    """``weights`` pool the words of each sample, and ``targets`` are what it reconstructs."""
    h = F.normalize(weights * RELIABILITY * model.words.log_weight.exp() @ z)
    mean = h @ F.normalize(model.head.lin_mean.weight).T / 0.15
    variance = model.head.lin_log_var(h).exp()
    theta = (mean + variance.sqrt() * noise).softmax(1)
    p = 0.7 * theta @ topic_word(model, z) + 0.3 * COUNTS / COUNTS.sum()
    kl = dense.gaussian_kl(mean, variance, 0 * prior_variance, prior_variance)
    ramp = 20 / 80
    shares = (2 * mean).softmax(1).mean(0) + 1e-6
    return {
        "reconstruction": -(F.normalize(targets * RELIABILITY, p=1) * p.log()).sum(1).mean(),
        "kl": 0.6 * kl.mean() / TOPICS,
        "entropy": -1.5 * ramp * (theta * theta.log()).sum(1).mean(),
        "balance": 0.4 * (1 / TOPICS * (1 / TOPICS / shares).log()).sum(),
    }


def assert_same_terms(model, rows, expected, z):
    batch = model.collate(Documents(CORPUS), torch.tensor(rows))
    actual = model(batch)
    assert actual.keys() == expected.keys()
    for name, term in expected.items():
        assert term > 0
        dense.assert_same_with_gradients(actual[name], term, list(model.parameters()), TOLERANCE)

    with torch.no_grad():  # A finished model answers alike without its graphs.
        before = model.eval().encode(batch)
        model.finish()
        torch.testing.assert_close(model.encode(batch), before)
        phi = model.head.decoder.topic_word()
        torch.testing.assert_close(phi, topic_word(model, z), rtol=0, atol=TOLERANCE)


@pytest.fixture
def noise(monkeypatch):
    values = torch.from_numpy(np.random.default_rng(1).normal(size=(4, TOPICS)))
    monkeypatch.setattr(torch, "randn_like", lambda _: values)
    return values


@pytest.mark.parametrize("edges", [True, False])
def test_dwgtms_terms_and_their_gradients(edges, noise, monkeypatch):
    graphs = {"cooccurrence_weight": 0.3, "semantic_weight": 0.7, "semantic_threshold": 0.2}
    model = build(DWGTM, gcn_channels=(6, 5), edge_samples=None, edges=edges, **graphs)
    z = word_features(model, lambda a, places: dense.word_features(model.encoder, a, places))
    x = dense.word_counts(TEXTS, WORDS)[[0, 4, 8, 7]]
    expected = shared_terms(model, z, x, x, noise, torch.ones(TOPICS).double())

    i, j = association_matrix(DISTINCT, WORDS).triu().nonzero().t()
    strangers = torch.from_numpy(np.random.default_rng(2).integers(WORDS, size=len(i)))
    monkeypatch.setattr(torch, "randint_like", lambda *_: strangers)
    p = torch.sigmoid(5 * z @ z.T)
    apart = ((1 - p[i, strangers]).log() + (1 - p[j, strangers]).log()) / 2
    expected["cooccurrence"] = -0.3 * (p[i, j].log() + apart).mean()
    gamma = dense.cosines(centred_directions()).triu(1)
    expected["semantic"] = 0.7 * (dense.cosines(z) - gamma)[gamma > 0.2].square().mean()
    assert_same_terms(model, [[0], [4], [8], [7]], expected, z)


@pytest.mark.parametrize("edges", [True, False])
def test_graphbtms_terms_and_their_gradients(edges, noise):
    sizes = {"hidden_channels": (4, 4), "word_channels": 5, "sample_size": 2}
    model = build(GraphBTM, dropout=0.0, alpha=0.5, edges=edges, **sizes)
    z = word_features(model, lambda a, x: dense.normalized(a) @ x @ model.context.lin.weight.T)
    rows, values, degrees = [[0, 2], [4, 8], [8, 8], [7, 6]], [], []
    for texts in ([TEXTS[row] for row in sample] for sample in rows):
        a = dense.biterm_counts(texts, WORDS, 30)
        present = dense.word_counts(texts, WORDS).sum(0) > 0
        values.append(dense.biterm_features(model.encoder, a * edges, present))
        degrees.append(a.sum(1))
    variance = dense.laplace_approximation(torch.full((TOPICS,), 0.5).double())[1]
    expected = shared_terms(model, z, torch.stack(values), torch.stack(degrees), noise, variance)
    assert_same_terms(model, rows, expected, z)


def test_each_word_keeps_its_strongest_pairs():
    rng = np.random.default_rng(0)
    texts = {tuple(sorted(rng.choice(30, 6, replace=False).tolist())) for _ in range(300)}
    texts = list(map(list, texts))
    graph = associations.strongest_pairs(Corpus.from_lists(texts, 30), 100, 4)
    expected = association_matrix(texts, 30, 4)
    assert 30 * 4 <= graph.num_edges < association_matrix(texts, 30).count_nonzero()
    torch.testing.assert_close(dense.matrix_of(graph), expected, rtol=1e-4, atol=1e-5)


def test_pairs_are_counted_within_pieces():
    corpus = Corpus.from_lists([[0, 1, 2, 3], [0, 1, 2, 3, 4]], 5)
    assert associations.strongest_pairs(corpus, 2).edge_index.tolist() == [
        [0, 1, 2, 3],
        [1, 0, 3, 2],
    ]


def test_principal_directions_keep_the_leading_cosines():
    vectors = np.random.default_rng(0).normal(size=(40, 9)) * np.arange(1, 10) + 5
    left, values, _ = np.linalg.svd(vectors - vectors.mean(0), full_matrices=False)
    expected = dense.cosines(torch.from_numpy(left[:, :3] * values[:3])).float()
    found = principal_directions(vectors, 3)
    torch.testing.assert_close(found @ found.T, expected, rtol=0, atol=1e-4)


def test_similar_texts_are_the_nearest_by_cosine(monkeypatch):
    vectors = np.random.default_rng(0).standard_normal((1100, 5), np.float32)
    presence = sparse.csr_array(np.eye(1100, dtype=np.float32))
    cosines = dense.cosines(torch.from_numpy(vectors)).fill_diagonal_(-1)
    found = associations.similar_texts(presence, vectors, 3)
    np.testing.assert_array_equal(np.sort(found), cosines.topk(3).indices.sort().values)

    monkeypatch.setattr(associations, "_COMPARISONS", 1)
    pooled = associations.similar_texts(presence, vectors, 3)
    assert (
        0.8 < np.take_along_axis(cosines.numpy(), pooled, 1).mean() < cosines.topk(3).values.mean()
    )
    assert associations.similar_texts(presence[:1], vectors, 3).tolist() == [[0]]
