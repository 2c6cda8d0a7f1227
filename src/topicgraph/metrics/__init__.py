"""Scores for any topic model: words and counts in, numbers out."""

from topicgraph.metrics.clustering import nmi, purity
from topicgraph.metrics.coherence import c_v, npmi, umass
from topicgraph.metrics.score import Score
from topicgraph.metrics.words import diversity, tsc

__all__ = ["Score", "c_v", "diversity", "nmi", "npmi", "purity", "tsc", "umass"]
