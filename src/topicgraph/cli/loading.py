"""The saved model that a command names, ready for its job."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted
from topicgraph.fitting.settings import TRAINING_PARAMS, check_device
from topicgraph.jobs.output import Order
from topicgraph.jobs.rerun import load_edited
from topicgraph.store.pending_edits import refuse_pending_edits
from topicgraph.wording import hint

Config = dict[str, Any]

# The arguments that a job asks for, and that a saved model may not have.
_UNSET = TRAINING_PARAMS | dict.fromkeys(
    ["seed_topics", "sentence_encoder", "stop_words", "tone", "word_vectors"]
)


@dataclass(frozen=True)
class Loaded:
    """A model, and the estimator's arguments that go with it."""

    fitted: Fitted
    params: dict[str, Any]


def load_for(config: Config, takes_edits: bool = False) -> Loaded:
    """No setting of a command makes a model give up what it has kept private.

    A run whose workbook has edits is refused, unless the command ``takes_edits``.
    """
    if config["model_dir"] is None:
        raise TopicGraphError(
            hint("Say which model to use: set {model_dir} to a run's model folder.")
        )
    device = check_device(config["trainer"]["device"])
    fitted, params = load_edited(Path(str(config["model_dir"])).expanduser(), device)
    if fitted.run and not takes_edits:
        refuse_pending_edits(fitted.run, fitted.carried.applied_edits)
    if fitted.carried.mask:
        config["report"]["mask"] = True
    if not fitted.carried.examples:
        config["report"]["examples"] = False
    if config["tone"] is not None:
        params["tone"] = config["tone"]
    return Loaded(fitted, _UNSET | params | {"device": device, "verbose": True})


def order_for(config: Config, folder: Path, params: dict[str, Any]) -> Order:
    return Order(folder, config["overwrite"], config["report"], params, config)
