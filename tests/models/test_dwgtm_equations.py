"""DWGTM against Eq. 1-16 of its paper, on dense matrices."""

import numpy as np
import pytest
import torch

import dense
from topicgraph.graphs.bags import Documents
from topicgraph.models import TrainingData
from topicgraph.models.neural.dwgtm import DWGTM
from topicgraph.text.corpus import Corpus

WORDS, TOPICS = 10, 3
# Word 8 stands alone, word 9 never occurs, and one pair is far more common than the rest.
TEXTS = [[0, 1, 2, 1], [2, 3], [3, 4, 5, 0], [8], [6, 7, 6, 6, 2], [5, 4, 1], *6 * [[0, 1]]]
CORPUS = Corpus.from_lists(TEXTS, WORDS)
VECTORS = np.random.default_rng(0).normal(size=(WORDS, 3))
OPTIONS = {
    "variant": "paper",
    "init": "spectral",
    "gcn_channels": (6, 4),
    "mlp_channels": (5, 7),
    "dropout": 0.0,
    "decoder_norm": False,
    "kl_weight": 0.6,
    "cooccurrence_weight": 0.3,
    "semantic_weight": 0.7,
    "entropy_weight": 1.5,
    "negative_edges": False,
    "edge_samples": None,
    "semantic_threshold": 0.4,
    "semantic_scale": "document",
}
# The graphs' weights are stored in float32.
TOLERANCE = 1e-6


def build(vectors=VECTORS, corpus=CORPUS, **changes):
    options = OPTIONS | changes
    with torch.random.fork_rng(devices=[]):
        model = DWGTM(WORDS, TOPICS, **options)
    model.prepare(TrainingData(corpus=corpus, word_vectors=lambda: vectors))
    return dense.randomized(model), options


def collate(model, rows):
    return model.collate(Documents(CORPUS), torch.tensor(rows).unsqueeze(1))


def dense_word_features(model):
    return dense.word_features(model.encoder, dense.cooccurrence_counts(TEXTS, WORDS))


def dense_posterior(model, x, noise, batch_norm):
    h = x / x.sum(1, keepdim=True) @ dense_word_features(model)  # Eq. 3
    for layer in model.mlp:
        if isinstance(layer, torch.nn.Linear):
            h = torch.tanh(h @ layer.weight.T + layer.bias)  # Eq. 5
    return dense.posterior(model.head, h, noise, batch_norm=batch_norm)


def dense_text_terms(model, options, rows, noise):
    x = dense.word_counts(TEXTS, WORDS)[rows]
    theta, mean, variance = dense_posterior(model, x, noise, options["init"] == "random")
    beta = model.head.decoder.weight.T
    phi = (dense.standardized(beta, 0) if options["decoder_norm"] else beta).softmax(1)
    sums = {
        "reconstruction": -(x * (theta @ phi).log()).sum(),  # Eq. 10
        "kl": -options["kl_weight"] * (1 + variance.log() - mean**2 - variance).sum() / 2,  # Eq. 11
        "entropy": -options["entropy_weight"] * (theta * theta.log()).sum(),  # Eq. 15
    }
    return {name: total / len(rows) for name, total in sums.items()}


def dense_graph_terms(model, options, strangers=None):
    """``strangers`` has a word for each edge. Without it, the negative edges' expectation."""
    z = dense_word_features(model)
    a = dense.cooccurrence_counts(TEXTS, WORDS).triu()
    cooccurrence = -(a * torch.sigmoid(z @ z.T).log()).sum()  # Eq. 12
    if options["negative_edges"]:
        i, j = a.nonzero().t()
        apart = torch.log(1 - torch.sigmoid(z @ z.T))
        ends = [apart[e].mean(1) if strangers is None else apart[e, strangers] for e in (i, j)]
        cooccurrence = cooccurrence - (a[i, j] * (ends[0] + ends[1]) / 2).sum()
    gamma = dense.cosines(torch.from_numpy(VECTORS)).triu(1)
    similar = gamma > options["semantic_threshold"]  # Eq. 13
    semantic = (dense.cosines(z) - gamma)[similar].square().sum()  # Eq. 14
    if options["semantic_scale"] == "corpus":
        semantic = semantic * len(TEXTS)
    return {
        "cooccurrence": options["cooccurrence_weight"] * cooccurrence / len(TEXTS),
        "semantic": options["semantic_weight"] * semantic / len(TEXTS),
    }


@pytest.mark.parametrize("rows", [list(range(len(TEXTS))), [4, 3, 0, 4]], ids=["corpus", "batch"])
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"negative_edges": True},
        {"init": "random", "decoder_norm": True},
        {"gcn_channels": (3, 8), "mlp_channels": ()},
        {"edge_samples": 1000},
        {"semantic_scale": "corpus"},
    ],
    ids=str,
)
def test_every_term_and_its_gradients_match_the_dense_equations(changes, rows, monkeypatch):
    model, options = build(**changes)
    rng = np.random.default_rng(1)
    noise = torch.from_numpy(rng.normal(size=(len(rows), TOPICS)))
    num_edges = int(dense.cooccurrence_counts(TEXTS, WORDS).triu().count_nonzero())
    strangers = torch.from_numpy(rng.integers(WORDS, size=num_edges))
    monkeypatch.setattr(torch, "randn_like", lambda _: noise)
    monkeypatch.setattr(torch, "randint_like", lambda *_: strangers)

    actual = model(collate(model, rows))
    expected = dense_text_terms(model, options, rows, noise)
    expected |= dense_graph_terms(model, options, strangers)
    assert actual.keys() == expected.keys()
    for name, term in expected.items():
        assert term > 0
        dense.assert_same_with_gradients(actual[name], term, list(model.parameters()), TOLERANCE)


@pytest.mark.parametrize(("norm_eps", "is_open"), [(1e-5, False), (1e-12, True)])
def test_a_small_epsilon_keeps_a_shrunken_encoder_from_closing_the_posterior(norm_eps, is_open):
    model, _ = build(init="random", norm_eps=norm_eps)
    model.head.lin_mean.weight.data *= 1e-3
    with torch.random.fork_rng(devices=[]):
        spread = model.head(model.encode(collate(model, range(len(TEXTS))))).mean.std(0)
    assert (spread > 0.9).all() if is_open else (spread < 0.3).all()


def test_a_finished_model_gives_the_posterior_mean_without_its_graphs():
    model, _ = build()
    expected = dense_posterior(model, dense.word_counts(TEXTS, WORDS), 0, batch_norm=False)[0]
    model.eval().finish()
    theta = model.head(model.encode(collate(model, range(len(TEXTS))))).theta
    torch.testing.assert_close(theta, expected, rtol=0, atol=TOLERANCE)


@pytest.mark.parametrize("negative_edges", [False, True])
def test_sampled_edges_estimate_the_full_sums_without_bias(negative_edges):
    model, options = build(edge_samples=6, negative_edges=negative_edges)
    batch = collate(model, [0, 1])
    with torch.random.fork_rng(devices=[]), torch.no_grad():
        torch.manual_seed(0)
        steps = [model(batch) for _ in range(600)]

    for name, full in dense_graph_terms(model, options).items():
        estimates = torch.stack([terms[name] for terms in steps])
        error = estimates.std() / len(steps) ** 0.5
        assert 1e-6 < error / full < 0.03
        assert abs(estimates.mean() - full) < 4 * error


@pytest.mark.parametrize("edge_samples", [None, 2])
@pytest.mark.parametrize(
    ("term", "changes"),
    [
        ("semantic", {"vectors": None}),
        ("semantic", {"vectors": np.eye(WORDS)}),
        ("semantic", {"vectors": np.zeros((WORDS, 3)), "semantic_threshold": None}),
        ("cooccurrence", {"corpus": Corpus.from_lists([[0], [1]], WORDS), "negative_edges": True}),
    ],
    ids=["no vectors", "none similar", "none known", "one-word texts"],
)
def test_an_empty_graph_adds_zero_and_leaves_the_gradients_finite(term, changes, edge_samples):
    model, _ = build(edge_samples=edge_samples, **changes)
    with torch.random.fork_rng(devices=[]):
        terms = model(collate(model, [0, 1, 2]))
    sum(terms.values()).backward()
    assert terms[term] == 0
    assert all(parameter.grad.isfinite().all() for parameter in model.parameters())
