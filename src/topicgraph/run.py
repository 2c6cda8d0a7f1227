"""``python -m topicgraph.run``: fit a model and write its results."""

import hydra
from omegaconf import DictConfig

from topicgraph.cli.launch import launch, short_errors
from topicgraph.cli.sweep import job_of_sweep, summarized


@hydra.main(config_path="pkg://topicgraph.conf", config_name="config", version_base="1.3")
def main(config: DictConfig) -> None:
    with short_errors(), job_of_sweep(config):
        from topicgraph.cli.hydra_jobs import train  # Deferred, for a quick --help.

        train(config)


if __name__ == "__main__":
    launch(summarized(main))
