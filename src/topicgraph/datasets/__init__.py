"""The named corpora, and the readers of users' own files."""

from topicgraph.datasets.catalog import load_dataset
from topicgraph.io.reader import read_chunks, read_file
from topicgraph.io.records import Records

__all__ = ["Records", "load_dataset", "read_chunks", "read_file"]
