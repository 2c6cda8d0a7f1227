"""Word graphs as sparse PyG ``Data``. A document is a sequence of word ids."""

from topicgraph.graphs.biterm import biterm_graph
from topicgraph.graphs.cooccurrence import cooccurrence_graph
from topicgraph.graphs.dataset import BitermGraphDataset
from topicgraph.graphs.semantic import semantic_graph

__all__ = ["BitermGraphDataset", "biterm_graph", "cooccurrence_graph", "semantic_graph"]
