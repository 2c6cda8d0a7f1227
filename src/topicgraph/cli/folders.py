"""The folder that a command writes into."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

from topicgraph.errors import TopicGraphError

_RESULTS = (
    "checkpoint.safetensors",
    "config.yaml",
    "doc_topics.npy",
    "documents.csv",
    "metrics.json",
    "model",
    "report.html",
    "sweep.csv",
    "topics.csv",
)


def _folder(chosen: object, default: str) -> str:
    return default if chosen is None else os.path.expanduser(str(chosen))


OmegaConf.register_new_resolver("topicgraph.folder", _folder, replace=True)


def in_sweep() -> bool:
    return HydraConfig.get().mode == RunMode.MULTIRUN


def refuse_earlier_result(folder: Path) -> None:
    if found := [name for name in _RESULTS if (folder / name).exists()]:
        resume = ", or trainer.resume=true to continue that run" if found == [_RESULTS[0]] else ""
        raise TopicGraphError(
            f"{folder} holds an earlier result ({found[-1]}). "
            f"Choose another output_dir, or add overwrite=true to replace it{resume}."
        )


@contextmanager
def output_folder(config: DictConfig) -> Iterator[Path]:
    """This job's folder. Hydra has made one already, which is removed again if it stays empty."""
    made = Path(HydraConfig.get().runtime.output_dir)
    try:
        yield made if in_sweep() else Path(_folder(config.output_dir, str(made))).absolute()
    finally:
        dated = made.parents[1:2] == (Path("outputs").absolute(),)
        with suppress(OSError):
            for folder in (made, *made.parents[:2]) if dated else ():
                folder.rmdir()
