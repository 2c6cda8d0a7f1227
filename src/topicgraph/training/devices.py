"""Where a run computes, and its random numbers there."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

from topicgraph.errors import TopicGraphError


def choose_device(name: str | torch.device, distributed: bool = False) -> torch.device:
    """``auto``, ``cpu``, ``cuda`` or ``cuda:N``. In a distributed run, each rank has a GPU."""
    if str(name) == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    try:
        device = torch.device(name)
    except (RuntimeError, TypeError):
        device = torch.device("meta")
    if device.type == "cpu":
        return torch.device("cpu")
    if device.type != "cuda":
        raise TopicGraphError(f"device={name!r} is not allowed: use auto, cpu, cuda or cuda:N.")
    if not torch.cuda.is_available():
        raise TopicGraphError(
            "CUDA was asked for, but torch finds no GPU. Use trainer=cpu (in Python, "
            "device='cpu'), or install a CUDA build of torch on a machine with a GPU."
        )
    index = int(os.environ.get("LOCAL_RANK", 0)) if distributed else device.index
    if index is not None and index >= torch.cuda.device_count():
        raise TopicGraphError(
            f"There is no GPU {index}: torch finds {torch.cuda.device_count()}. "
            "Choose a lower number, or start fewer processes."
        )
    return torch.device("cuda", torch.cuda.current_device() if index is None else index)


def reseed(device: torch.device, *key: int) -> None:
    """Make torch's next random numbers a function of ``key``, so no generator state is saved."""
    seed = int(np.random.SeedSequence(key).generate_state(1)[0])
    torch.default_generator.manual_seed(seed)
    if device.type == "cuda":
        torch.cuda.default_generators[device.index].manual_seed(seed)


@contextmanager
def private_randomness(device: torch.device) -> Iterator[None]:
    """Leave the caller's generators as they were."""
    with torch.random.fork_rng([device] if device.type == "cuda" else []):
        yield


@contextmanager
def explain_out_of_memory() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        # torch's CPU allocator and CUDA's libraries raise a plain RuntimeError.
        signs = ("can't allocate memory", "out of memory", "ALLOC_FAILED")
        is_typed = isinstance(error, MemoryError | torch.OutOfMemoryError)
        if not (is_typed or any(sign in str(error) for sign in signs)):
            raise
        raise TopicGraphError(
            "The device ran out of memory. Lower trainer.batch_size, text.max_words or "
            "model.num_topics (for GraphBTM also model.sample_size); or, on a GPU, use trainer=cpu."
        ) from None
