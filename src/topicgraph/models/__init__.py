"""The zoo, and what a plugin needs to add a model to it."""

from importlib import import_module
from typing import TYPE_CHECKING

from topicgraph.models.protocol import EditableModel, Model, Placement, Sizes
from topicgraph.training.data import Inputs, Run, TrainingData

if TYPE_CHECKING:
    from topicgraph.graphs.bags import Bags, Documents
    from topicgraph.training.module import Schedule, TopicModule, WarmStart

__all__ = [
    "Bags",
    "Documents",
    "EditableModel",
    "Inputs",
    "Model",
    "Placement",
    "Run",
    "Schedule",
    "Sizes",
    "TopicModule",
    "TrainingData",
    "WarmStart",
]


def __getattr__(name: str) -> object:
    # Deferred, since these names need torch and many models do not.
    if name in __all__:
        return getattr(import_module("topicgraph.training.module"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
