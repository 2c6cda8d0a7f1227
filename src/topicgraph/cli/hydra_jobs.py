"""The jobs of ``python -m topicgraph.run`` and ``python -m topicgraph.predict``."""

import os
from collections.abc import Callable
from typing import Any

from omegaconf import DictConfig

from topicgraph.cli import jobs
from topicgraph.cli.keys import plain_config
from topicgraph.cli.output_folder import how_to_resume, in_sweep, is_requeued, output_folder
from topicgraph.errors import TopicGraphError
from topicgraph.store.run_files import CHECKPOINT
from topicgraph.support.checks import check_value


def train(hydra_config: DictConfig) -> None:
    with output_folder(hydra_config) as own_folder:
        config = plain_config(hydra_config, "config")
        trainer = config["trainer"]
        overwrite = check_value("overwrite", config["overwrite"], bool)
        resume = check_value("trainer.resume", trainer["resume"], bool)
        distributed = check_value("trainer.distributed", trainer["distributed"], bool)
        share = _join(trainer["device"]) if distributed else _alone()
        if is_requeued() and share((own_folder / CHECKPOINT).exists):
            resume = trainer["resume"] = True
        # Under torchrun, Hydra gives each rank a folder of its own.
        folder = share(lambda: jobs.claim_for_fit(config, own_folder, overwrite or resume))
        if in_sweep() and not share((folder / CHECKPOINT).exists):
            trainer["resume"] = False  # This job had not begun when its sweep stopped.
        try:
            jobs.fit(config, folder, in_sweep(), resume)
        except KeyboardInterrupt:
            if not (folder / CHECKPOINT).exists():
                raise
            raise KeyboardInterrupt(
                how_to_resume(folder.parent if in_sweep() else folder)
            ) from None
        if distributed and not in_sweep():
            from topicgraph.training.world import leave_world

            leave_world()


def label(hydra_config: DictConfig) -> None:
    with output_folder(hydra_config) as folder:
        config = plain_config(hydra_config, "predict")
        check_value("overwrite", config["overwrite"], bool)
        jobs.label(config, folder)


def _join(device: str) -> Callable[[Callable[[], Any]], Any]:
    from topicgraph.support.hardware import choose_device
    from topicgraph.training.world import join_world

    return join_world(True, choose_device(device, True)).share


def _alone() -> Callable[[Callable[[], Any]], Any]:
    if int(os.environ.get("LOCAL_WORLD_SIZE", 1)) > 1:
        raise TopicGraphError("torchrun has started several processes: add trainer=ddp.")
    return lambda compute: compute()
