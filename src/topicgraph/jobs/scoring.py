"""The ``metrics.*`` settings: the scores that a run adds on request."""

from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from topicgraph.analysis.result import Result
from topicgraph.datasets import Records, load_dataset, read_file
from topicgraph.datasets.catalog import DATASETS
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted
from topicgraph.fitting.settings import Settings
from topicgraph.metrics.classification import accuracy, labelled_rows
from topicgraph.metrics.held_out import held_out_mask
from topicgraph.metrics.likelihood import perplexity_score
from topicgraph.metrics.score import Score
from topicgraph.support.checks import check_value
from topicgraph.support.files import FilePath
from topicgraph.text.preprocessor import Preprocessor
from topicgraph.vectors.embeddings import sentence_vectors
from topicgraph.vectors.vector_files import read_vectors
from topicgraph.wording import Setting


@dataclass
class Scoring:
    """What was asked for, and what has come of it.

    Attributes:
        arguments: For ``evaluate``, once the files are read.
        scores: Those that ``evaluate`` does not give.
    """

    reference: FilePath | None = None
    vectors: FilePath | None = None
    held_out: float | None = None
    accuracy: bool = False
    arguments: dict[str, Any] = field(default_factory=dict)
    scores: dict[str, Score] = field(default_factory=dict)

    def check(self, records: Records) -> None:
        """Before the long work."""
        if check_value("metrics.accuracy", self.accuracy, bool):
            labelled_rows(records.labels or ())

    def read_files(self, preprocessor: Preprocessor) -> None:
        if self.reference is not None:
            name = str(self.reference)
            is_named = name in DATASETS
            found = load_dataset(name) if is_named else read_file(_existing(name, "reference"))
            texts: Any = found.texts
            are_strings = all(isinstance(text, str) for text in texts)
            self.arguments["reference"] = preprocessor.tokenize_all(texts) if are_strings else texts
            self.arguments["reference_name"] = Path(name).name
        if self.vectors is not None:
            path = _existing(self.vectors, "vectors")
            self.arguments["vectors"] = read_vectors(path, preprocessor.vocabulary)
            self.arguments["vectors_name"] = path.name

    def add_to(self, result: Result) -> None:
        if self.accuracy:
            self.scores["accuracy"] = accuracy(result.records.labels or (), result.theta)
        for name, score in self.scores.items():
            result.metrics[name] = score.value
            result.metrics["protocol"][name] = score.protocol


def _existing(name: FilePath, key: str) -> Path:
    path = Path(str(name)).expanduser()
    if not path.exists():
        raise TopicGraphError(f"There is no file at {path}. Check ", Setting(f"metrics.{key}"), ".")
    return path


class HeldOut:
    """A share of the documents that only scores the model."""

    def __init__(
        self, share: float, settings: Settings, records: Records, embeddings: ArrayLike | None
    ) -> None:
        share = check_value("metrics.held_out", share, Annotated[float, Field(gt=0, lt=1)])
        if settings.new_model().reads_phrases:
            raise TopicGraphError(
                f"The {settings.name} model has no honest perplexity: its terms overlap, so a word "
                "would help to predict itself. Leave ",
                Setting("metrics.held_out"),
                " out, or choose another model.",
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
