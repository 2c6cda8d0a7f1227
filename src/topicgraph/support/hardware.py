"""The device that torch computes on."""

import os
import re
import warnings

import torch

from topicgraph.errors import TopicGraphError
from topicgraph.wording import Setting, hint


def choose_device(name: str | torch.device, distributed: bool = False) -> torch.device:
    """``auto``, ``cpu``, ``cuda`` or ``cuda:N``. In a distributed run, each rank has a GPU."""
    is_auto = str(name) == "auto"
    if is_auto:
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        device = torch.device("meta")
    if device.type == "cpu":
        return torch.device("cpu")
    if device.type != "cuda":
        raise TopicGraphError(
            Setting("trainer.device", name), " is not allowed: use auto, cpu, cuda or cuda:N."
        )
    if not torch.cuda.is_available():
        raise TopicGraphError(
            hint("CUDA was asked for, but torch finds no GPU. Use {trainer.device=cpu}, "),
            "or install a CUDA build of torch on a machine with a GPU.",
        )
    index = int(os.environ.get("LOCAL_RANK", 0)) if distributed else device.index
    if index is not None and index >= torch.cuda.device_count():
        raise TopicGraphError(
            f"There is no GPU {index}: torch finds {torch.cuda.device_count()}. "
            "Choose a lower number, or start fewer processes."
        )
    index = torch.cuda.current_device() if index is None else index
    if not (problem := _missing_kernels(index)):
        return torch.device("cuda", index)
    if is_auto and not distributed:  # Ranks could not agree to do without their GPUs.
        warnings.warn(f"{problem} Using the CPU.", stacklevel=2)
        return torch.device("cpu")
    raise TopicGraphError(
        problem, hint(" Use {trainer.device=cpu}, or install a build for this GPU.")
    )


def _missing_kernels(index: int) -> str | None:
    """A card that the build has no code for reports itself available, and fails at first use."""
    built = re.findall(r"(sm|compute)_(\d+)(\d)", " ".join(torch.cuda.get_arch_list()))
    if not built:  # ROCm names its cards otherwise.
        return None
    card = torch.cuda.get_device_capability(index)
    for kind, major, minor in built:
        # Machine code serves later cards of its own generation; PTX serves all later ones.
        if (int(major), int(minor)) <= card and (kind == "compute" or int(major) == card[0]):
            return None
    known = ", ".join(dict.fromkeys(f"{major}.{minor}" for _, major, minor in built))
    return (
        f"GPU {index} has compute capability {card[0]}.{card[1]}, and this build of torch has "
        f"kernels only for {known}."
    )
