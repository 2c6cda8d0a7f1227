"""Hydra configs, installed as ``topicgraph.conf``."""
