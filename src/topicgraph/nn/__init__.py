"""Layers for topic models on word graphs. They take tensors, and work on anyone's graph."""

from topicgraph.nn.adjacency import gcn_adjacency
from topicgraph.nn.biterm_encoder import BitermGraphEncoder
from topicgraph.nn.decoders import MixtureDecoder, ProductDecoder
from topicgraph.nn.head import TopicHead, TopicPosterior
from topicgraph.nn.priors import DirichletPrior, NormalPrior
from topicgraph.nn.word_encoder import WordGraphEncoder

__all__ = [
    "BitermGraphEncoder",
    "DirichletPrior",
    "MixtureDecoder",
    "NormalPrior",
    "ProductDecoder",
    "TopicHead",
    "TopicPosterior",
    "WordGraphEncoder",
    "gcn_adjacency",
]
