"""What a run is going to read and write, told before it starts."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from topicgraph.store.run_files import CHECKPOINT, RUN_FILES

# The settings that may name a file to read, by their section of the config.
_INPUTS = (
    ("dataset", "path"),
    ("text", "stop_words"),
    ("word_vectors", "path"),
    ("metrics", "reference"),
    ("metrics", "vectors"),
)


@dataclass
class Plan:
    """What a run is going to do in its folder.

    Attributes:
        files: The names that it will write, as far as they are known yet.
        inputs: The files and folders that it reads.
        stale: The names under which an earlier run's files go, as they describe other topics.
        kept: The files that stay all the same.
        applied_edits: The fingerprint of the workbook's edits that its model has.
        notes: What the user should be told of the folder, once the files are in place.
    """

    may_replace: bool
    files: set[str] = field(default_factory=set)
    inputs: Collection[Path] = ()
    stale: tuple[str, ...] = RUN_FILES
    kept: tuple[str, ...] = ()
    is_masked: bool = False
    applied_edits: str = ""
    notes: list[str] = field(default_factory=list)


def plan_run(
    may_replace: bool,
    files: set[str],
    params: Mapping[str, Any],
    config: Mapping[str, Any] | None,
    inputs: Iterable[object] = (),
) -> Plan:
    """The estimator's ``params`` and the ``config`` name inputs too."""
    vectors = params["word_vectors"]
    vector_file = vectors.get("path") if isinstance(vectors, Mapping) else vectors
    named = [params["stop_words"], params["seed_topics"], vector_file]
    read = _paths([*inputs, *named]) + inputs_of(config or {})
    return Plan(may_replace, files if config is None else files | {"config.yaml"}, read)


def training_files(checkpoint_dir: str | os.PathLike[str] | None, folder: Path) -> set[str]:
    """What a fit may write into ``folder`` while it trains."""
    if checkpoint_dir is None:
        return set()
    is_there = Path(checkpoint_dir).expanduser().resolve() == folder.expanduser().resolve()
    return {CHECKPOINT} if is_there else set()


def inputs_of(config: Mapping[str, Any]) -> list[Path]:
    sections = ((config.get(section), key) for section, key in _INPUTS)
    return _paths(section.get(key) for section, key in sections if isinstance(section, Mapping))


def _paths(values: Iterable[object]) -> list[Path]:
    return [Path(os.path.expanduser(v)) for v in values if isinstance(v, str | os.PathLike)]
