"""``variant=authors`` against what the authors' code computes, on words-by-words matrices."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

import dense
import zoo
from topicgraph import TopicGraphError, TopicModel
from topicgraph.graphs.bags import Documents
from topicgraph.graphs.window_graphs import window_graphs
from topicgraph.models.neural import authors_gcn
from topicgraph.models.neural.graphbtm import GraphBTM
from topicgraph.text.corpus import Corpus

WORDS, TOPICS = 11, 4
TEXTS = [[0, 1, 2, 1, 5, 3, 0, 4], [2, 3], [9], [], [6, 7, 6, 6, 2, 8], [5, 4, 1, 2, 3, 10]]
SAMPLES = [[0, 1, 5], [2, 3, 4], [4, 4, 1], [5, 2, 0]]
OPTIONS = {"variant": "authors", "init": "random", "normalize": False, "hidden_channels": (5, 5)}


def authors_counts(texts, window):
    pairs = {}
    for text in texts:
        windows = [text[start : start + window] for start in range(max(len(text) - window, 1))]
        pairs |= Counter(tuple(sorted(pair)) for part in windows for pair in combinations(part, 2))
    a = torch.zeros(WORDS, WORDS, dtype=torch.double)
    for (first, second), count in pairs.items():
        a[first, second] = a[second, first] = count
    return a


@settings(deadline=None)
@given(
    st.data(),
    st.lists(st.lists(st.integers(0, WORDS - 1), max_size=14), min_size=1, max_size=5),
    st.integers(2, 8),
    st.none() | st.integers(2, 9),
)
def test_the_products_are_those_of_the_counted_graph(data, texts, window, max_length):
    size = data.draw(st.integers(1, 3))
    sample = st.lists(st.integers(0, len(texts) - 1), min_size=size, max_size=size)
    rows = data.draw(st.lists(sample, min_size=1, max_size=3))
    documents = Documents(Corpus.from_lists(texts, WORDS))
    graphs = window_graphs(documents, torch.tensor(rows), window, max_length)

    counts = [authors_counts([texts[d][:max_length] for d in row], window) for row in rows]
    nodes = graphs.batch * WORDS + graphs.n_id
    a, eye = torch.block_diag(*counts)[nodes][:, nodes], torch.eye(len(nodes), dtype=torch.double)
    assert a.sum() == sum(counts).sum()
    torch.testing.assert_close(graphs.gather(eye), a)
    torch.testing.assert_close(graphs.smooth(eye), dense.normalized(a) * (a.sum(1) > 0))


@pytest.mark.parametrize("skip", [0.0, 1.0])
@pytest.mark.parametrize("window", [2, 30])
def test_the_compiled_layers_are_torchs_on_documents_of_any_length(skip, window):
    rng = np.random.default_rng(0)
    texts = [(rng.zipf(1.3, n) % 200).tolist() for n in (0, 1, 2, 29, 30, 31, 32, 61, 4000)]
    rows = torch.tensor([[0, 0], [1, 0], [2, 3], [4, 4], [5, 6], [8, 7], [3, 8]])
    graphs = window_graphs(Documents(Corpus.from_lists(texts, 200)), rows, window)
    kept = torch.from_numpy(rng.random((2, len(graphs.n_id), 12)) < 0.6)
    shapes = [(200, 12), (12,), (12, 12), (12,), (12,)]
    weights = [torch.tensor(rng.normal(size=shape), requires_grad=True) for shape in shapes]
    direction = torch.from_numpy(rng.normal(size=len(graphs.n_id)))

    compiled = authors_gcn.CompiledLayers.apply(graphs, kept, skip, *(w.float() for w in weights))
    results = [
        (values, *torch.autograd.grad(values, weights, direction))
        for values in (compiled.double(), authors_gcn.layers(graphs, kept, skip, *weights))
    ]
    for actual, expected in zip(*results, strict=True):
        assert (actual - expected).norm() < 1e-4 * expected.norm()


@pytest.mark.parametrize("residual", [True, False])
@pytest.mark.parametrize("dropout", [0.0, 0.6])
def test_both_terms_and_their_gradients_match_the_dense_code(residual, dropout, monkeypatch):
    options = {"window": 4, "residual": residual, "reconstruction_weight": 0.1}
    with torch.random.fork_rng(devices=[]):
        model = dense.randomized(GraphBTM(WORDS, TOPICS, dropout=dropout, **options, **OPTIONS))
    model.encoder.biases[2].data.fill_(0.3)  # So that absent words have a value.
    model.mlp[-1].p = 0.0
    noise = torch.from_numpy(np.random.default_rng(0).normal(size=(len(SAMPLES), TOPICS)))
    kept = torch.tensor([1, 1, 0, 1, 0] if dropout else [1] * 5)
    monkeypatch.setattr(torch, "randn_like", lambda _: noise)
    monkeypatch.setattr(authors_gcn, "dropout_mask", lambda shape, *_: kept.expand(shape))
    actual = model(model.collate(Documents(Corpus.from_lists(TEXTS)), torch.tensor(SAMPLES)))

    (w1, w2, w3), (b1, b2, b3) = model.encoder.weights, model.encoder.biases
    a = torch.stack([authors_counts([TEXTS[row] for row in rows], 4) for rows in SAMPLES])
    a_hat = torch.stack([dense.normalized(one) * (one.sum(1) > 0) for one in a])
    h1 = (a_hat @ a @ w1 + b1).relu() * kept / (1 - dropout)
    h2 = (a_hat @ h1 @ w2 + b2).relu() * kept / (1 - dropout) + residual * h1
    h = model.mlp[1](model.lin((a_hat @ h2 @ w3 + b3).relu().squeeze(2)).relu()).relu()
    theta, mean, variance = dense.posterior(model.head, h, noise, batch_norm=True)
    decoder = model.head.decoder
    log_p = (dense.standardized(theta @ decoder.weight.T, 0) + decoder.norm.shift).log_softmax(1)
    prior = dense.laplace_approximation(torch.ones(TOPICS, dtype=torch.double))
    expected = {
        "reconstruction": -0.1 * ((a.sum(1) + a.sum(2)) * log_p).sum(1).mean(),
        "kl": dense.gaussian_kl(mean, variance, *prior).mean(),
    }
    for name, term in expected.items():
        dense.assert_same_with_gradients(actual[name], term, list(model.parameters()), 1e-7)


def test_dropout_keeps_its_share_of_single_values_and_follows_torchs_seed():
    def draw():
        return authors_gcn.dropout_mask((33_333, 3), 0.6, torch.device("cpu"))

    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        first, second = draw(), draw()
        torch.manual_seed(0)
        assert torch.equal(draw(), first)
    assert not torch.equal(first, second)
    assert first.float().mean() == pytest.approx(0.4, abs=0.01)
    assert (first[:, 0] & first[:, 1]).float().mean() == pytest.approx(0.16, abs=0.01)


@pytest.mark.parametrize(
    "change", [{"init": "spectral"}, {"normalize": True}, {"hidden_channels": (7, 5)}], ids=str
)
def test_settings_that_the_authors_code_lacks_are_refused(change):
    with pytest.raises(TopicGraphError, match="'authors' needs"):
        GraphBTM(WORDS, TOPICS, **OPTIONS | change)


def test_it_finds_planted_themes_and_answers_alike_once_saved(tmp_path):
    options = OPTIONS | {"hidden_channels": (32, 32), "sample_size": 1}
    model = zoo.make("graphbtm", options=options, max_steps=150, patience=0).fit(zoo.TEXTS)
    assert zoo.nmi(zoo.HELD_OUT_THEMES, model.predict(zoo.HELD_OUT)) > 0.8
    model.save(tmp_path)
    texts = ["", zoo.TEXTS[0].split()[0], *zoo.HELD_OUT]
    theta = model.transform(texts)
    zoo.assert_proportions(theta, (len(texts), 3))
    np.testing.assert_array_equal(TopicModel.load(tmp_path, device="cpu").transform(texts), theta)
    np.testing.assert_allclose(model.transform(texts[-1:]), theta[-1:], atol=1e-5)
