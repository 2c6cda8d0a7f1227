"""``python -m topicgraph.predict``: label new documents with a saved model."""

import hydra
from omegaconf import DictConfig

from topicgraph.cli.launch import launch, short_errors


@hydra.main(config_path="pkg://topicgraph.conf", config_name="predict", version_base="1.3")
def main(config: DictConfig) -> None:
    from topicgraph.cli.hydra_jobs import label  # Deferred, for a quick --help.

    with short_errors():
        label(config)


if __name__ == "__main__":
    launch(main)
