"""Stopping by steps, scoring each epoch, keeping the best, and checkpoints of earlier releases."""

import json
import sys

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from topicgraph import TopicGraphError, metrics
from topicgraph.training import loop
from topicgraph.training.checkpoint import FILE_NAME
from zoo import TEXTS, make

FEW = TEXTS[:120]


def fit(name="prodlda", options=None, **params):
    """Four steps make an epoch."""
    options = {"ranking": "weight", **(options or {})}
    return make(name, 3, "random", options, batch_size=30, patience=0, **params).fit(FEW)


def assert_same_topics(model, expected):
    np.testing.assert_array_equal(model.components_, expected.components_)
    np.testing.assert_array_equal(model.transform(FEW), expected.transform(FEW))


@pytest.mark.parametrize(
    ("params", "steps", "epochs"),
    [
        ({"max_steps": 0}, 0, 0),
        ({"max_steps": 6}, 6, 2),
        ({"max_steps": 8}, 8, 2),
        ({"max_steps": 6, "max_epochs": 1}, 4, 1),
    ],
)
def test_the_first_limit_that_is_reached_ends_the_run(params, steps, epochs, monkeypatch):
    taken, step = [], loop.Trainer.step
    monkeypatch.setattr(loop.Trainer, "step", lambda *arguments: taken.append(step(*arguments)))
    assert len(fit(**params).history_) == epochs
    assert len(taken) == steps


def test_steps_alone_may_outlast_the_models_epochs(monkeypatch):
    monkeypatch.setattr(
        "topicgraph.models.neural.prodlda.ProdLDA.schedule", lambda *_: loop.Schedule(max_epochs=1)
    )
    assert len(fit(max_steps=9).history_) == 3


def test_a_run_stopped_within_an_epoch_goes_on_as_if_it_never_was(tmp_path):
    fit(max_steps=6, coherence_every=3, checkpoint_dir=tmp_path)
    resumed = fit(max_steps=15, coherence_every=3, checkpoint_dir=tmp_path, resume=True)
    whole = fit(max_steps=15, coherence_every=3)
    assert resumed.history_ == whole.history_
    assert_same_topics(resumed, whole)


def test_an_epochs_npmi_is_that_of_a_run_that_ends_there_and_changes_nothing():
    watched = fit(max_epochs=3, coherence_every=2)
    scores = {epoch["epoch"]: epoch["npmi"] for epoch in watched.history_ if "npmi" in epoch}
    assert list(scores) == [2, 3]
    for epochs, score in scores.items():
        plain = fit(max_epochs=epochs)
        assert score == pytest.approx(metrics.npmi(plain.top_words(), plain.tokenize(FEW)).value)
    assert_same_topics(watched, plain)


@pytest.mark.parametrize("name", ["prodlda", "dwgtm"])
@pytest.mark.parametrize(("scores", "best"), [([1, 3, 2, 0], 2), ([1, 3, 2, 4], 4)])
def test_the_best_epoch_is_kept_across_a_resume(name, scores, best, tmp_path, monkeypatch):
    remaining = iter(scores)
    monkeypatch.setattr(loop, "coherence", lambda *_: next(remaining))
    fit(name, max_epochs=3, keep_best=True, checkpoint_dir=tmp_path)
    model = fit(name, max_epochs=4, keep_best=True, checkpoint_dir=tmp_path, resume=True)
    assert [epoch["npmi"] for epoch in model.history_] == scores
    assert_same_topics(model, fit(name, max_epochs=best))
    with pytest.raises(TopicGraphError, match=r"differs in keep_best\."):
        fit(name, max_epochs=4, checkpoint_dir=tmp_path, resume=True)


def test_tensorboard_reads_the_history_of_a_resumed_run(tmp_path):
    events = pytest.importorskip("tensorboard.backend.event_processing.event_accumulator")
    params = {"tensorboard": True, "coherence_every": 1, "checkpoint_dir": tmp_path}
    fit(max_steps=6, **params)
    history = fit(max_steps=10, resume=True, **params).history_
    log = events.EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    for name in ("loss", "reconstruction", "kl", "npmi"):
        assert [event.step for event in log.Scalars(name)] == [1, 2, 3]
        values = [event.value for event in log.Scalars(name)]
        assert values == pytest.approx([epoch[name] for epoch in history])


def test_tensorboard_needs_a_folder_and_its_package(tmp_path, monkeypatch):
    with pytest.raises(TopicGraphError, match="needs a checkpoint_dir"):
        fit(tensorboard=True)
    monkeypatch.setitem(sys.modules, "torch.utils.tensorboard", None)
    with pytest.raises(TopicGraphError, match=r"pip install tensorboard"):
        fit(tensorboard=True, checkpoint_dir=tmp_path)


def test_a_checkpoint_from_before_a_setting_resumes_at_that_settings_default(tmp_path):
    fit(max_epochs=1, checkpoint_dir=tmp_path)
    with safe_open(tmp_path / FILE_NAME, "np") as file:
        run = json.loads(file.metadata()["run"])
    del run["signature"]["model.theta_dropout"], run["signature"]["trainer.keep_best"]
    tensors = {name: value.copy() for name, value in load_file(tmp_path / FILE_NAME).items()}
    save_file(tensors, tmp_path / FILE_NAME, {"run": json.dumps(run)})

    params = {"max_epochs": 2, "checkpoint_dir": tmp_path, "resume": True}
    with pytest.raises(TopicGraphError, match=r"differs in model_options\['theta_dropout'\]"):
        fit(options={"theta_dropout": 0.2}, **params)
    assert_same_topics(fit(**params), fit(max_epochs=2))


@pytest.mark.parametrize("name", ["prodlda", "graphbtm"])
def test_dropout_on_theta_acts_in_training_only(name):
    plain, dropped = (fit(name, {"theta_dropout": p}, max_steps=0) for p in (0.0, 0.5))
    assert plain.components_.tolist() == dropped.components_.tolist()
    assert dropped.score(FEW) == dropped.score(FEW)
    first = [fit(name, {"theta_dropout": p}, max_steps=1).history_[0] for p in (0.0, 0.5)]
    assert first[0]["kl"] == first[1]["kl"]
    assert first[0]["reconstruction"] != first[1]["reconstruction"]
