"""The named corpora, and users' own files."""

from topicgraph.datasets.catalog import load_dataset
from topicgraph.datasets.records import Records

__all__ = ["Records", "load_dataset"]
