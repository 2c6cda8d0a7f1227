"""The zoo, and what a plugin needs to add a model to it."""

from topicgraph.models.base import Schedule, TopicModule, TrainingData, WarmStart

__all__ = ["Schedule", "TopicModule", "TrainingData", "WarmStart"]
