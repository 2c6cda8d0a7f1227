"""What every network of the zoo must do, beside the contract of all models."""

import copy

import numpy as np
import pytest
import torch

from topicgraph.models import Documents, TrainingData
from zoo import HELD_OUT, HELD_OUT_THEMES, NETWORKS, TEXTS, fitted, make, nmi

REGULARISERS = {"nqtm": "quantization", "tsctm": "contrast", "fastopic": "word_transport"}

every_network = pytest.mark.parametrize("name", NETWORKS)


def held_out_loss(model):
    """The model's own objective on new documents, with the training corpus's graphs."""
    state = model._state()
    module = copy.deepcopy(state.model.module)
    module.prepare(TrainingData(corpus=state.reader.preprocessor.encode(TEXTS).corpus))
    module.steps_done = 0  # Some weights change with it.
    documents = Documents(state.reader.preprocessor.encode(HELD_OUT).corpus)
    # A mini-corpus holds texts of one theme.
    rows = torch.tensor(HELD_OUT_THEMES).argsort(stable=True).view(-1, module.sample_size)
    with torch.random.fork_rng([]), torch.no_grad():
        torch.manual_seed(0)
        batch = module.train().collate(documents, rows)
        return np.mean([float(sum(module(batch).values())) for _ in range(10)])


def assert_training_helped(untrained, trained):
    before = dict(untrained._state().model.module.named_parameters())
    after = dict(trained._state().model.module.named_parameters())
    assert [name for name in before if torch.equal(before[name], after[name])] == []
    assert held_out_loss(trained) < held_out_loss(untrained)


@every_network
def test_training_improves_on_the_warm_start(name):
    assert_training_helped(make(name, max_epochs=0).fit(TEXTS), fitted(name))


@every_network
def test_it_learns_from_a_random_start(name):
    untrained = make(name, init="random", max_epochs=0).fit(TEXTS)
    model = make(name, init="random", max_epochs=50).fit(TEXTS)
    assert_training_helped(untrained, model)
    assert nmi(HELD_OUT_THEMES, model.predict(HELD_OUT)) > 0.6  # Two themes may share a topic.
    assert model.score(HELD_OUT) > untrained.score(HELD_OUT)
    theta = model.transform(HELD_OUT)  # Here batch norm is on.
    np.testing.assert_allclose(model.transform(HELD_OUT[:1]), theta[:1], atol=1e-5)


@every_network
def test_each_loss_term_is_logged_by_name(name):
    for number, epoch in enumerate(fitted(name).history_, 1):
        terms = {key: value for key, value in epoch.items() if key not in ("epoch", "loss")}
        assert terms.keys() >= {"reconstruction", REGULARISERS.get(name, "kl")}
        assert (epoch["epoch"], epoch["loss"]) == (number, pytest.approx(sum(terms.values())))
