"""GraphBTM against Eq. 5-7, 12 and 13 of its paper, on words-by-words matrices."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F

import dense
from topicgraph.graphs.bags import Documents
from topicgraph.models import TrainingData
from topicgraph.models.neural.graphbtm import GraphBTM
from topicgraph.text.corpus import Corpus

WORDS, TOPICS = 11, 4
TEXTS = [[0, 1, 2, 1, 5, 3, 0], [2, 3], [9], [], [6, 7, 6, 6, 2, 8], [5, 4, 1, 2, 3]]
CORPUS = Corpus.from_lists(TEXTS, WORDS)
SAMPLES = {1: [[0], [2], [4], [5], [3]], 3: [[0, 1, 5], [2, 3, 4], [4, 4, 1], [5, 2, 0]]}
OPTIONS = {
    "variant": "paper",
    "init": "spectral",
    "window": 3,
    "max_length": None,
    "hidden_channels": (5, 5),
    "dropout": 0.0,
    "residual": True,
    "normalize": False,
    "batch_norm": False,
    "alpha": 0.02,
    "reconstruction_weight": 1.0,
}


def build(**changes):
    options = OPTIONS | changes
    with torch.random.fork_rng(devices=[]):
        model = GraphBTM(WORDS, TOPICS, **options)
    model.prepare(TrainingData(corpus=CORPUS))
    return dense.randomized(model), options


def dense_graph(rows, options):
    """A mini-corpus's biterm counts, and which words it has."""
    texts = [TEXTS[row][: options["max_length"]] for row in rows]
    present = dense.word_counts(texts, WORDS).sum(0) > 0
    return dense.biterm_counts(texts, WORDS, options["window"]), present


def dense_terms(model, options, samples, noise):
    graphs = [dense_graph(rows, options) for rows in samples]
    encoder = {"residual": options["residual"], "scale_input": options["normalize"]}
    h = torch.stack([dense.biterm_features(model.encoder, *graph, **encoder) for graph in graphs])
    # The paper leaves the inference network open, so this is the model's own.
    h = model.mlp(model.lin(F.normalize(h) if options["normalize"] else h))
    theta, mean, variance = dense.posterior(model.head, h, noise, batch_norm=options["batch_norm"])

    logits = theta @ model.head.decoder.weight.T
    if options["batch_norm"]:
        logits = dense.standardized(logits, 0) + model.head.decoder.norm.shift
    likelihood = sum(
        (g * torch.outer(p, p).log()).sum()  # Eq. 12
        for (g, _), p in zip(graphs, logits.softmax(1), strict=True)
    )
    alpha = torch.full((TOPICS,), options["alpha"], dtype=torch.double)
    return {
        "reconstruction": -options["reconstruction_weight"] * likelihood / len(samples),
        "kl": dense.gaussian_kl(mean, variance, *dense.laplace_approximation(alpha)).mean(),
    }


@pytest.mark.parametrize("sample_size", SAMPLES)
@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"residual": False, "window": 30},
        {"hidden_channels": (7, 3), "max_length": 4},
        {"normalize": True, "alpha": 1.0},
        {"init": "random", "batch_norm": True, "reconstruction_weight": 0.01},
    ],
    ids=str,
)
def test_both_terms_and_their_gradients_match_the_dense_equations(
    changes, sample_size, monkeypatch
):
    model, options = build(sample_size=sample_size, **changes)
    samples = SAMPLES[sample_size]
    noise = torch.from_numpy(np.random.default_rng(0).normal(size=(len(samples), TOPICS)))
    monkeypatch.setattr(torch, "randn_like", lambda _: noise)

    actual = model(model.collate(Documents(CORPUS), torch.tensor(samples)))
    expected = dense_terms(model, options, samples, noise)
    assert actual.keys() == expected.keys()
    for name, term in expected.items():
        dense.assert_same_with_gradients(actual[name], term, list(model.parameters()), 1e-8)


@pytest.mark.parametrize(("window", "max_length"), [(2, None), (3, None), (30, None), (3, 4)])
def test_the_automatic_weight_is_one_over_a_tokens_mean_number_of_biterms(window, max_length):
    model, options = build(window=window, max_length=max_length, reconstruction_weight=None)
    counts, _ = dense_graph(range(len(TEXTS)), options)
    tokens = sum(len(text[:max_length]) for text in TEXTS)
    assert model.reconstruction_weight == pytest.approx(tokens / float(counts.sum()))
