"""Datasets by name, for Python. The command line reaches the same functions through conf/."""

import inspect
from collections.abc import Callable
from typing import Any

from topicgraph.datasets import corpora, own_copies
from topicgraph.errors import TopicGraphError
from topicgraph.io.reader import read_file
from topicgraph.io.records import Records

DATASETS: dict[str, Callable[..., Records]] = {
    "lee": corpora.lee,
    "trec": corpora.trec,
    "googlenews": corpora.googlenews,
    "stackoverflow": corpora.stackoverflow,
    "searchsnippets": corpora.searchsnippets,
    "sttm_googlenews": corpora.sttm_googlenews,
    "sttm_searchsnippets": corpora.sttm_searchsnippets,
    "sttm_stackoverflow": corpora.sttm_stackoverflow,
    "sttm_biomedical": corpora.sttm_biomedical,
    "banking77": corpora.banking77,
    "clinc150": corpora.clinc150,
    "20ng": corpora.newsgroups,
    "20ng_prodlda": corpora.newsgroups_prodlda,
    "allnews": own_copies.allnews,
    "yahoo": own_copies.yahoo,
    "file": read_file,
}


def load_dataset(name: str, **options: Any) -> Records:
    """Read the dataset that ``dataset=name`` reads. ``options`` are its ``dataset.*`` keys."""
    if name not in DATASETS:
        raise TopicGraphError(f"There is no dataset '{name}'. Choose from {', '.join(DATASETS)}.")
    allowed = inspect.signature(DATASETS[name]).parameters
    if unknown := [option for option in options if option not in allowed]:
        raise TopicGraphError(
            f"The dataset {name} has no option '{unknown[0]}'. "
            f"It takes {', '.join(allowed) or 'none'}."
        )
    return DATASETS[name](**({"path": None} if name == "file" else {}) | options)
