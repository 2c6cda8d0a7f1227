"""The documents that a config names."""

import inspect
import json
from collections.abc import Iterator
from functools import lru_cache, partial
from pkgutil import resolve_name
from typing import Any

from topicgraph.datasets import Records, read_chunks, read_file
from topicgraph.errors import TopicGraphError


def _reader(dataset: dict[str, Any]) -> partial[Any]:
    """Not Hydra's ``instantiate``, which would take ``${`` in a name for an interpolation."""
    options = dict(dataset)
    try:
        target = resolve_name(options.pop("_target_"))
        inspect.signature(target).bind(**options)
    except (ImportError, AttributeError, KeyError, TypeError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise TopicGraphError(f"The dataset.* settings do not fit its reader: {cause}") from None
    return partial(target, **options)


@lru_cache(maxsize=4)
def read_dataset(as_json: str) -> Records:
    """The jobs of a sweep share a process, and through this their documents and graphs."""
    dataset = json.loads(as_json)
    records = _reader(dataset)()
    if not isinstance(records, Records):
        raise TopicGraphError(f"{dataset['_target_']} must return topicgraph.datasets.Records.")
    return records


def read_in_chunks(dataset: dict[str, Any]) -> Iterator[Records]:
    reader = _reader(dataset)
    if reader.func is read_file:
        return read_chunks(**reader.keywords, raw=True)
    return iter([read_dataset(json.dumps(dataset))])
