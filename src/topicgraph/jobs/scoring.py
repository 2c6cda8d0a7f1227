"""The ``metrics.*`` settings: the scores that a run adds on request."""

import os
from itertools import compress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from topicgraph.datasets import Records, load_dataset, read_file
from topicgraph.datasets.catalog import DATASETS
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted
from topicgraph.fitting.settings import Settings
from topicgraph.metrics.held_out import held_out_mask
from topicgraph.metrics.likelihood import perplexity_score
from topicgraph.metrics.score import Score
from topicgraph.support.checks import check_value
from topicgraph.text.preprocessor import Preprocessor
from topicgraph.vectors.embeddings import sentence_vectors
from topicgraph.vectors.vector_files import read_vectors

FilePath = str | os.PathLike[str]


def read_scoring_files(
    preprocessor: Preprocessor, reference: FilePath | None, vectors: FilePath | None
) -> dict[str, Any]:
    """``evaluate``'s arguments for the ``metrics.*`` settings."""
    scoring: dict[str, Any] = {}
    if reference is not None:
        is_named = str(reference) in DATASETS
        records = (
            load_dataset(str(reference))
            if is_named
            else read_file(_existing(reference, "metrics.reference"))
        )
        texts: Any = records.texts
        are_strings = all(isinstance(text, str) for text in texts)
        scoring["reference"] = preprocessor.tokenize_all(texts) if are_strings else texts
        scoring["reference_name"] = Path(str(reference)).name
    if vectors is not None:
        path = _existing(vectors, "metrics.vectors")
        scoring["vectors"] = read_vectors(path, preprocessor.vocabulary)
        scoring["vectors_name"] = path.name
    return scoring


def _existing(name: FilePath, key: str) -> Path:
    path = Path(str(name)).expanduser()
    if not path.exists():
        raise TopicGraphError(f"There is no file at {path}. Check {key}.")
    return path


class HeldOut:
    """A share of the documents that only scores the model."""

    def __init__(
        self, share: float, settings: Settings, records: Records, embeddings: ArrayLike | None
    ) -> None:
        share = check_value("metrics.held_out", share, Annotated[float, Field(gt=0, lt=1)])
        if settings.is_distilled:
            raise TopicGraphError(
                "The distilled model has no honest perplexity: its terms overlap, so a word would "
                "help to predict itself. Leave metrics.held_out out, or choose another model."
            )
        self._texts: Any = records.texts
        self._vectors = sentence_vectors(self._texts, embeddings, None)
        self.is_held = held_out_mask(self._texts, share)

    def part(self, rows: np.ndarray) -> tuple[list[Any], np.ndarray | None]:
        vectors = None if self._vectors is None else self._vectors[rows]
        return list(compress(self._texts, rows)), vectors

    def perplexity(self, fitted: Fitted) -> Score:
        return perplexity_score(
            fitted.completion_score(*self.part(self.is_held)),
            f"every second known word, given the others, in {self.is_held.sum():,} documents that "
            f"were held out of the fit; the vocabulary has {len(fitted.topics.vocabulary):,} words",
        )
