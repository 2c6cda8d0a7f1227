"""The documents and reference files that a config names."""

import inspect
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from hydra.utils import get_object
from rich.console import Console

from topicgraph.datasets import Records, load_dataset, read_file
from topicgraph.datasets.catalog import DATASETS
from topicgraph.datasets.reader import read_chunks
from topicgraph.errors import TopicGraphError
from topicgraph.text.preprocessor import Preprocessor
from topicgraph.vectors.vector_files import read_vectors


def terminal(quiet: bool = False) -> Console:
    """A console that reads nothing as markup."""
    return Console(markup=False, highlight=False, emoji=False, quiet=quiet)


def _reader(dataset: dict[str, Any]) -> partial[Any]:
    """Not Hydra's ``instantiate``, which would take ``${`` in a name for an interpolation."""
    options = dict(dataset)
    try:
        target = get_object(options.pop("_target_"))
        inspect.signature(target).bind(**options)
    except (ImportError, KeyError, TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise TopicGraphError(f"The dataset.* settings do not fit its reader: {cause}") from None
    return partial(target, **options)


def read_dataset(dataset: dict[str, Any]) -> Records:
    records = _reader(dataset)()
    if not isinstance(records, Records):
        raise TopicGraphError(f"{dataset['_target_']} must return topicgraph.datasets.Records.")
    return records


def read_in_chunks(dataset: dict[str, Any]) -> Iterator[Records]:
    reader = _reader(dataset)
    if reader.func is read_file:
        return read_chunks(**reader.keywords)
    return iter([read_dataset(dataset)])


def read_scoring_files(metrics: dict[str, Any], preprocessor: Preprocessor) -> dict[str, Any]:
    """``evaluate``'s arguments for the ``metrics.*`` settings."""
    scoring: dict[str, Any] = {}
    if (name := metrics["reference"]) is not None:
        is_named = str(name) in DATASETS
        records = load_dataset(name) if is_named else read_file(_existing(metrics, "reference"))
        scoring["reference"] = (
            preprocessor.tokenize(text) if isinstance(text, str) else text for text in records.texts
        )
        scoring["reference_name"] = Path(str(name)).name
    if path := _existing(metrics, "vectors"):
        scoring |= {
            "vectors": read_vectors(path, preprocessor.vocabulary),
            "vectors_name": path.name,
        }
    return scoring


def _existing(metrics: dict[str, Any], key: str) -> Path | None:
    if metrics[key] is None:
        return None
    path = Path(str(metrics[key])).expanduser()
    if not path.exists():
        raise TopicGraphError(f"There is no file at {path}. Check metrics.{key}.")
    return path
