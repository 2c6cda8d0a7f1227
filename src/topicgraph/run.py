"""``python -m topicgraph.run``: fit a model and write its results."""

import hydra
from omegaconf import DictConfig

from topicgraph.cli.launch import launch
from topicgraph.cli.sweep import run_job, summarize_sweep

__all__: list[str] = []


@hydra.main(config_path="pkg://topicgraph.conf", config_name="config", version_base="1.3")
def main(config: DictConfig) -> None:
    from topicgraph.cli.train import train  # Deferred, so that --help does not wait for torch.

    run_job(train, config)


if __name__ == "__main__":
    launch(main, then=summarize_sweep)
