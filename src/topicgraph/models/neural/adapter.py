"""A ``TopicModule`` and the training loop, as one ``Model``."""

import copy
import hashlib
from collections.abc import Mapping
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import torch

from topicgraph.errors import TopicGraphError
from topicgraph.models.protocol import Model, Sizes
from topicgraph.models.registry import BUILT_IN, build_model
from topicgraph.support.hardware import choose_device
from topicgraph.training.checkpoint import FILE_NAME, Checkpoint, storable
from topicgraph.training.data import Inputs, Run, Signature, TrainingData
from topicgraph.training.devices import (
    device_of,
    explain_gpu_errors,
    explain_out_of_memory,
    one_thread,
    private_randomness,
    reseed,
)
from topicgraph.training.inference import hidden_log_likelihood, infer_theta
from topicgraph.training.loop import Trainer, training_rows
from topicgraph.training.module import TopicModule
from topicgraph.training.world import join_world


class NeuralModel(Model):
    """The network is built when the data has told its sizes."""

    module: TopicModule

    def __init__(
        self, name: str, module_class: type[TopicModule], options: Mapping[str, Any]
    ) -> None:
        self.name = name
        self.module_class = module_class
        self.options = dict(options)
        self.takes_embeddings = module_class.takes_embeddings
        self.places_rare_words = module_class.places_rare_words(self.options)
        self.starter = _starter(self.options.get("init"))
        if self.starter:
            self.chooses_num_topics = self.starter.chooses_num_topics
            self.takes_embeddings = self.starter.takes_embeddings
            self.is_taught = self.starter.is_taught

    def build(self, sizes: Sizes) -> TopicModule:
        """A new network, with weights from torch's global generator."""
        options = dict(self.options)
        if sizes.embedding_channels:
            options["embedding_channels"] = sizes.embedding_channels
        self.module = self.module_class(sizes.num_words, sizes.num_topics, **options)
        self.ranking = self.module.ranking
        self.warm_start = None if self.module.init == "random" else self.module.init
        return self.module

    def fit(self, data: TrainingData, run: Run) -> list[dict[str, float]]:
        if self.starter:
            data, run = self._start_from(self.starter, data, run)
        assert run.num_topics is not None
        device = choose_device(run.device, run.distributed)
        world = join_world(run.distributed, device)
        # With random_state=None, each rank has drawn a seed of its own.
        seed = world.share(lambda: run.seed)
        load_vectors, used = data.word_vectors, list[np.ndarray | None]()

        def word_vectors() -> np.ndarray | None:
            used.append(world.share(load_vectors))
            return used[-1]

        data = replace(data, word_vectors=word_vectors)
        channels = 0 if data.embeddings is None else data.embeddings.shape[1]
        with private_randomness(device), explain_out_of_memory(), torch.enable_grad():
            reseed(device, seed)
            module = self.build(Sizes(data.corpus.num_words, run.num_topics, channels))
            schedule = replace(module.schedule(len(training_rows(module, data))), **run.schedule)
            if schedule.max_steps is not None and "max_epochs" not in run.schedule:
                schedule = replace(schedule, max_epochs=schedule.max_steps)  # It is never reached.
            trainer = Trainer(module, schedule, device, seed, world, run.precision)
            trainer.verbose = run.verbose
            module.prepare(data)
            if run.checkpoint_dir:
                signature = self._signature(trainer, data, used[-1] if used else None)
                migrate = partial(
                    run.migrate_checkpoint, now=signature, network=self.module_class, data=data
                )
                trainer.checkpoint = Checkpoint(run.checkpoint_dir / FILE_NAME, signature, migrate)
            with one_thread() if module._has_tiny_steps else nullcontext():
                return trainer.fit_prepared(data, run.resume)

    def infer(self, inputs: Inputs) -> np.ndarray:
        with explain_out_of_memory():
            return infer_theta(self.module, inputs.corpus, inputs.embeddings)

    def topic_word(self) -> np.ndarray:
        return self.module.head.decoder.topic_word().detach().cpu().double().numpy()

    def log_likelihood(self, seen: Inputs, hidden: Inputs) -> float:
        with explain_out_of_memory():
            return hidden_log_likelihood(self.module, self.infer(seen), hidden.corpus)

    def state(self) -> dict[str, Any]:
        tensors = storable(self.module.state_dict())
        arrays = {  # NumPy has no bfloat16.
            name: (value.float() if value.dtype == torch.bfloat16 else value).numpy()
            for name, value in tensors.items()
        }
        return {**arrays, **self.module.constants}

    def restore(self, state: dict[str, Any], sizes: Sizes, device: str) -> None:
        with private_randomness(torch.device("cpu")):
            module = self.build(sizes)
        arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
        module.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
        module.constants = {name: float(state[name]) for name in module.constants}
        with explain_gpu_errors(), explain_out_of_memory():  # Or the file would take the blame.
            module.eval().to(choose_device(device))
            self.topic_word()  # Many of a GPU's faults show only when it first computes.

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the weights on the CPU, so that it opens on any machine."""
        if not hasattr(self, "module"):
            return self.__dict__
        device = str(device_of(self.module))
        return self.__dict__ | {"module": copy.deepcopy(self.module).cpu(), "device": device}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        if device := self.__dict__.pop("device", None):
            with suppress(TopicGraphError):  # This machine lacks that GPU.
                self.module.to(choose_device(device))

    def _start_from(self, other: Model, data: TrainingData, run: Run) -> tuple[TrainingData, Run]:
        other = copy.copy(other)  # Only its topics are kept.
        other.fit(data, run)
        self.notes = other.notes
        placed = other.place(data)
        data = replace(data, clusters=placed.topics, embeddings=None)
        return data, replace(run, num_topics=placed.theta.shape[1])

    def _signature(
        self, trainer: Trainer, data: TrainingData, word_vectors: np.ndarray | None
    ) -> Signature:
        return {
            "the documents or text settings": data.corpus.fingerprint,
            "the sentence vectors": _digest(data.embeddings),
            **({} if word_vectors is None else {"the word vectors": _digest(word_vectors)}),
            "model": self.name,
            "model.num_topics": str(trainer.model.num_topics),
            **{f"model.{name}": str(value) for name, value in self.options.items()},
            "trainer.batch_size": str(trainer.schedule.batch_size),
            "trainer.optimizer": trainer.schedule.optimizer,
            "trainer.keep_best": str(trainer.schedule.keep_best),
            "seed": str(trainer.seed),
        }


def _starter(init: str | None) -> Model | None:
    """The model of the zoo that ``init`` names. The trainer itself knows the other starts."""
    is_model = init in BUILT_IN and init != "spectral"
    return build_model(init, {}) if init and is_model else None


def _digest(array: np.ndarray | None) -> str:
    return "()" if array is None else hashlib.sha256(np.ascontiguousarray(array).data).hexdigest()
