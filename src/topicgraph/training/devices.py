"""Where a run computes, and its random numbers there."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
import torch

from topicgraph.errors import TopicGraphError
from topicgraph.wording import hint


def device_of(module: torch.nn.Module) -> torch.device:
    """Where a network's weights are."""
    return next(module.parameters()).device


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
def one_thread() -> Iterator[None]:
    """For steps that take less time than waking a second thread for each operation."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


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
            hint(
                "The device ran out of memory. Lower {trainer.batch_size}, {text.max_words} "
                "or {model.num_topics} (for GraphBTM also {model.sample_size}); or, on a GPU, "
                "use {trainer.device=cpu}."
            )
        ) from None


@contextmanager
def explain_gpu_errors() -> Iterator[None]:
    """Around work that can fail only through the device."""
    try:
        yield
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        raise TopicGraphError(
            f"The model is whole, but the device cannot run it ({cause}). ",
            hint("Use {trainer.device=cpu}, or check the GPU's driver and your build of torch."),
        ) from None
