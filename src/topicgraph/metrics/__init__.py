"""Scores for any topic model: words and counts in, numbers out."""

from topicgraph.metrics.classification import accuracy
from topicgraph.metrics.clustering import nmi, purity
from topicgraph.metrics.coherence import c_v, lau_npmi, npmi, umass
from topicgraph.metrics.likelihood import perplexity
from topicgraph.metrics.score import Score
from topicgraph.metrics.words import diversity, tsc

__all__ = [
    "Score",
    "accuracy",
    "c_v",
    "diversity",
    "lau_npmi",
    "nmi",
    "npmi",
    "perplexity",
    "purity",
    "tsc",
    "umass",
]
