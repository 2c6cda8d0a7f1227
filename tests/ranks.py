"""What each rank of training/test_distributed.py runs."""

import os
import sys
import warnings
from pathlib import Path
from unittest.mock import patch

import torch

from topicgraph import TopicGraphError
from topicgraph.training.devices import private_randomness, reseed
from topicgraph.training.loop import Trainer
from topicgraph.training.world import World, join_world, leave_world
from zoo import MODELS, TEXTS, make, make_trainer, public_corpus, quick_fit, training_data

CPU = torch.device("cpu")
NO_NOISE = {
    "spectral": {"word_dropout": 0.0},
    "dwgtm": {"word_dropout": 0.0, "negative_edges": False, "edge_samples": None},
    "graphbtm": {"dropout": 0.0, "word_dropout": 0.0},
    "prodlda": {"dropout": 0.0},
}
PROBLEMS = {
    "not finite": {"learning_rate": 1e30},
    "no checkpoint": {"resume": True, "checkpoint_dir": "no such folder"},
}


def one_step(name, init, world=None):
    """The losses and the gradients of a run whose one batch is the whole corpus."""
    data, found, step = training_data(TEXTS[:60]), {}, Trainer.step

    def recorded_step(self, *arguments):
        step(self, *arguments)
        found.update({key: value.grad.clone() for key, value in self.model.named_parameters()})

    options, schedule = {"init": init, **NO_NOISE[name]}, {"max_epochs": 1, "batch_size": 60}
    with (
        private_randomness(CPU),
        patch.object(torch, "randn_like", torch.zeros_like),
        patch.object(Trainer, "step", recorded_step),
    ):
        reseed(CPU, 0)
        [losses] = make_trainer(name, data, CPU, options, schedule, world=world or World()).fit(
            data
        )
    return found | {key: torch.tensor(value) for key, value in losses.items()}


def main():
    warnings.simplefilter("error")
    folder, world, results = Path(sys.argv[1]), join_world(True, CPU), {}

    def fit(name, **params):
        # 61 texts do not divide between the ranks.
        return quick_fit(name, TEXTS[:61], distributed=True, batch_size=20, **params)

    for name in MODELS:
        for init in ("spectral", "random"):
            results["step", name, init] = one_step(name, init, world)
            # In this process, since the start depends on the threads and on which BLAS came first.
            results["alone", name, init] = one_step(name, init)
            model = fit(name, init=init, random_state=None)
            results["fit", name, init] = model._state().model.module.state_dict()

    own = folder / f"checkpoints{world.rank}"
    fit("prodlda", checkpoint_dir=own)
    results["wrote"] = own.exists()
    for key, params in ("resumed", {"resume": True, "checkpoint_dir": own}), ("uninterrupted", {}):
        results[key] = torch.tensor(fit("prodlda", max_epochs=2, **params).transform(TEXTS))

    for problem, params in PROBLEMS.items():
        try:
            fit("prodlda", **params)
        except TopicGraphError as error:
            results[problem] = str(error)

    data_dir = Path(os.environ.get("TOPICGRAPH_DATA", ""))
    if (data_dir / "bench").is_dir():
        texts, _ = public_corpus(data_dir, "stackoverflow")
        theta = make(num_topics=20, distributed=True).fit_transform(texts)
        results["stackoverflow"] = theta.argmax(1).tolist()
    torch.save(results, folder / f"{world.rank}.pt")
    leave_world()
