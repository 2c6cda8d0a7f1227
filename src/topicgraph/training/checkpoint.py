"""A run's state between two steps, in one safetensors file."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from topicgraph.errors import TopicGraphError
from topicgraph.support.files import atomic_path
from topicgraph.training.data import Signature
from topicgraph.wording import Message, Route, Setting, hint

FILE_NAME = "checkpoint.safetensors"
_FOLDER = Route("checkpoint_dir", Setting("output_dir"))


def storable(tensors: dict[str, torch.Tensor]) -> dict[str, torch.Tensor]:
    """Separate copies on the CPU: safetensors refuses tied weights."""
    return {name: value.to("cpu", copy=True).contiguous() for name, value in tensors.items()}


@dataclass
class Progress:
    """The finished epochs' mean losses, and the sums over the current one's finished steps."""

    history: list[dict[str, float]] = field(default_factory=list)
    step: int = 0
    sums: dict[str, float] = field(default_factory=dict)

    def current_epoch(self) -> dict[str, float]:
        """The entry of ``history`` for the steps so far."""
        means = {name: total / self.step for name, total in self.sums.items()}
        return {"epoch": len(self.history) + 1, "loss": sum(means.values()), **means}


@dataclass(frozen=True)
class Checkpoint:
    """A run's file, which only a run with the same ``signature`` may resume.

    ``migrate`` gives the signature that was saved in today's form.
    """

    path: Path
    signature: Signature
    migrate: Callable[[Signature], Signature] = dict

    def save(
        self,
        model: torch.nn.Module,
        optimizer: torch.optim.Optimizer,
        progress: Progress,
        best: dict[str, torch.Tensor],
    ) -> None:
        """Replace the file, unless that would put broken weights in place of good ones."""
        tensors = {f"model/{name}": value for name, value in model.state_dict().items()}
        tensors |= {f"best/{name}": value for name, value in best.items()}
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"optimizer/{index}/{name}": value for name, value in state.items()}
        tensors = storable(tensors)
        if not all(value.isfinite().all() for value in tensors.values()):
            return
        state = {"progress": asdict(progress), "signature": self.signature}
        try:
            with atomic_path(self.path) as scratch:
                save_file(tensors, scratch, {"run": json.dumps(state)})
        except (OSError, SafetensorError) as error:
            raise TopicGraphError(
                f"Cannot write the checkpoint {self.path} ({error}). Choose another ", _FOLDER, "."
            ) from None

    def read(self) -> tuple[dict[str, torch.Tensor], Progress]:
        if not self.path.is_file():
            raise TopicGraphError(
                f"There is no checkpoint at {self.path}. Set ",
                _FOLDER,
                hint(" to the folder of the run to resume, or leave {trainer.resume} out."),
            )
        try:
            with safe_open(self.path, "pt") as file:
                state = json.loads(file.metadata()["run"])
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            signature, progress = dict(state["signature"]), Progress(**state["progress"])
        except (SafetensorError, KeyError, TypeError, ValueError):
            raise TopicGraphError(
                f"{self.path} is damaged: ", hint("train again without {trainer.resume}.")
            ) from None
        signature = self.migrate(signature)
        if changed := [key for key, now in self.signature.items() if signature.get(key) != now]:
            raise TopicGraphError(
                f"{self.path} is from a run that differs in ",
                _listed(changed),
                hint(
                    ". Resume with the same data and settings, or train again without "
                    "{trainer.resume}."
                ),
            )
        return tensors, progress


def _listed(keys: list[str]) -> Message:
    """A signature's key is a setting's, or else some words about the data."""
    parts: list[object] = []
    for key in keys:
        parts += [", ", key if " " in key else Setting(key)]
    return Message(*parts[1:])


def restore(
    tensors: dict[str, torch.Tensor], model: torch.nn.Module, optimizer: torch.optim.Optimizer
) -> dict[str, torch.Tensor]:
    """Load the weights and the optimizer's moments, but keep the new run's learning rate.

    Returns the best epoch's weights, if the run kept them.
    """
    weights: dict[str, dict[str, torch.Tensor]] = {"model": {}, "best": {}}
    state = optimizer.state_dict()
    for key, value in tensors.items():
        owner, name = key.split("/", 1)
        if owner in weights:
            weights[owner][name] = value
        else:
            index, name = name.split("/")
            state["state"].setdefault(int(index), {})[name] = value
    model.load_state_dict(weights["model"])
    optimizer.load_state_dict(state)
    return weights["best"]
