"""The zoo, and what a plugin needs to add a model to it."""

from topicgraph.graphs.documents import Bags, Documents
from topicgraph.models.base import Schedule, TopicModule, TrainingData, WarmStart

__all__ = ["Bags", "Documents", "Schedule", "TopicModule", "TrainingData", "WarmStart"]
