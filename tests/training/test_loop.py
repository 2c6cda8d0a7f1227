"""Stopping, checkpoints and resuming."""

import signal

import numpy as np
import pytest
import torch

from topicgraph import TopicGraphError
from topicgraph.models.neural.prodlda import ProdLDA
from topicgraph.training import loop
from topicgraph.training.checkpoint import FILE_NAME, Checkpoint
from topicgraph.training.interrupt import deferred_interrupt
from topicgraph.training.loop import Trainer, has_stalled
from zoo import TEXTS, assert_proportions, every_model, every_start, make, quick_fit

FEW = TEXTS[:120]


def fit(name, **params):
    return quick_fit(name, FEW, **{"batch_size": 30, "max_epochs": 2, **params})


def saved(folder):
    return Checkpoint(folder / FILE_NAME, {}).read()


def assert_same_run(model, expected):
    assert model.history_ == expected.history_
    np.testing.assert_array_equal(model.transform(FEW), expected.transform(FEW))
    np.testing.assert_array_equal(model.components_, expected.components_)


@pytest.fixture
def ctrl_c():
    """A shell starts background jobs with Ctrl-C ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, before)


@every_model
@every_start
def test_a_resumed_run_equals_an_uninterrupted_one(name, init, tmp_path, monkeypatch, ctrl_c):
    step = Trainer.step

    def interrupted_step(self, *arguments):
        if (len(self.progress.history), self.progress.step) == (1, 1):
            ctrl_c()
        step(self, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "step", interrupted_step)
        with pytest.raises(KeyboardInterrupt):
            fit(name, init=init, checkpoint_dir=tmp_path)
    progress = saved(tmp_path)[1]
    assert (len(progress.history), progress.step) == (1, 2)
    for epochs in (2, 3):  # The second resumes a finished run.
        resumed = fit(name, init=init, max_epochs=epochs, checkpoint_dir=tmp_path, resume=True)
        assert_same_run(resumed, fit(name, init=init, max_epochs=epochs))


def test_adadelta_has_its_own_rate_and_resumes(tmp_path):
    fit("prodlda", optimizer="adadelta", max_epochs=1, checkpoint_dir=tmp_path)
    resumed = fit("prodlda", optimizer="adadelta", checkpoint_dir=tmp_path, resume=True)
    assert_same_run(resumed, fit("prodlda", optimizer="adadelta", learning_rate=1.0))


@pytest.mark.parametrize(("name", "momentum"), [("adam", 0.9), ("adam99", 0.99)])
def test_the_optimizers_name_sets_adams_momentum(name, momentum, monkeypatch):
    seen, step = set(), Trainer.step

    def watched_step(self, *arguments):
        seen.add(self.optimizer.param_groups[0]["betas"])
        step(self, *arguments)

    monkeypatch.setattr(Trainer, "step", watched_step)
    fit("prodlda", optimizer=name, max_epochs=1)
    assert seen == {(momentum, 0.999)}


def test_a_second_ctrl_c_does_not_wait(ctrl_c):
    with deferred_interrupt() as pressed:
        ctrl_c()
        assert pressed.is_set()
        with pytest.raises(KeyboardInterrupt):
            ctrl_c()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@every_model
@pytest.mark.parametrize("steps", [1, 8])
def test_divergence_is_named_and_the_checkpoint_survives(name, steps, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    params = {"checkpoint_dir": tmp_path, "batch_size": 120, "max_epochs": steps}
    message = r"loss term '\w+' is not finite at epoch \d+, step \d+.*learning_rate"
    with pytest.raises(TopicGraphError, match=message):
        fit(name, learning_rate=1e30, **params)
    assert all(tensor.isfinite().all() for tensor in saved(tmp_path)[0].values())
    assert_same_run(fit(name, resume=True, **params), fit(name, **params))


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"num_topics": 4}, "num_topics"),
        ({"max_words": 20}, "text settings"),
        ({"random_state": 1}, "random_state"),
        ({"batch_size": 7}, "batch_size"),
        ({"options": {"neighbors": 2}}, "model_options.'neighbors'"),
    ],
)
def test_resuming_another_run_is_refused(change, named, tmp_path):
    fit("spectral", checkpoint_dir=tmp_path)
    with pytest.raises(TopicGraphError, match=f"differs in .*{named}"):
        fit("spectral", checkpoint_dir=tmp_path, resume=True, **change)


def test_a_missing_damaged_or_unwritable_checkpoint_is_a_plain_error(tmp_path):
    with pytest.raises(TopicGraphError, match="no checkpoint"):
        fit("spectral", checkpoint_dir=tmp_path, resume=True)
    fit("spectral", checkpoint_dir=tmp_path)
    path = tmp_path / FILE_NAME
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(TopicGraphError, match="damaged"):
        fit("spectral", checkpoint_dir=tmp_path, resume=True)
    with pytest.raises(TopicGraphError, match="Cannot write the checkpoint"):
        fit("spectral", checkpoint_dir=path)


@pytest.mark.parametrize(
    ("losses", "patience", "stalled"),
    [
        ([3, 2, 1], 2, False),
        ([1, 2, 2], 2, True),
        ([1, 2], 2, False),
        ([2, 3, 1.5], 2, False),
        ([1, 0.99999], 1, True),
        ([-1, -1.00001], 1, True),
        ([1, 2, 3, 4], 0, False),
    ],
)
def test_a_run_has_stalled_when_its_best_loss_is_old(losses, patience, stalled):
    assert has_stalled([{"loss": loss} for loss in losses], patience) == stalled


def test_early_stopping_ends_the_run_unless_it_is_off():
    params = {"learning_rate": 1e-9, "max_epochs": 15, "batch_size": 120}
    assert 3 <= len(fit("prodlda", patience=2, **params).history_) < 15
    assert len(fit("prodlda", patience=0, **params).history_) == 15


def test_running_out_of_memory_says_what_to_reduce(monkeypatch):
    def on_a_gpu(*_):
        raise torch.OutOfMemoryError("CUDA out of memory.")

    too_much = 2**58
    for allocate in (
        on_a_gpu,
        lambda *_: torch.empty(too_much),
        lambda *_: np.empty(too_much, "b"),
    ):
        monkeypatch.setattr(ProdLDA, "encode", allocate)
        with pytest.raises(TopicGraphError, match=r"out of memory.*batch_size"):
            make("prodlda").fit(FEW)


def test_other_errors_are_not_taken_for_lack_of_memory(monkeypatch):
    monkeypatch.setattr(ProdLDA, "encode", lambda *_: torch.ones(2) @ torch.ones(3))
    with pytest.raises(RuntimeError, match="size"):
        make("prodlda").fit(FEW)


def test_no_step_is_taken_with_zero_epochs():
    model = fit("spectral", max_epochs=0)
    assert model.history_ == []
    assert_proportions(model.transform(FEW), (120, 3))
