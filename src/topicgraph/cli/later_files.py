"""Reading a new file by the columns that the model's last run had."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

from topicgraph.cli.inputs import read_in_chunks
from topicgraph.datasets import Records
from topicgraph.errors import TopicGraphError
from topicgraph.io.scores.column import settle_scale
from topicgraph.io.table import EmptyFileError

Settings = dict[str, Any]
_TEXT = "text_column"


def read_as_before(
    dataset: Settings, before: Settings
) -> tuple[Iterator[Records], Settings, list[str]]:
    """The chunks, those of the columns ``before`` that were taken, and a note on each other one.

    A column that ``dataset`` names itself comes first. No other column stands in for the texts'.
    """
    columns = {key: name for key, name in before.items() if dataset.get(key, "") is None}
    try:
        return _read_with(dataset, columns), columns, []
    except EmptyFileError:
        raise
    except TopicGraphError:
        taken = _text_column(dataset, columns)
    notes: list[str] = []
    for key, name in columns.items():
        if key == _TEXT:
            continue
        try:
            _read_with(dataset | taken, {key: name})
            taken[key] = name
        except TopicGraphError as error:
            role = key.removesuffix("_column")
            notes.append(f"Went on without the model's {role} column. " + error.message)
    return _with_notes(read_in_chunks(dataset | taken), notes), taken, notes


def _read_with(dataset: Settings, columns: Settings) -> Iterator[Records]:
    """A column of scores must also hold some: a month without them is still to be labelled."""
    chunks = read_in_chunks(dataset | columns)
    if "score_column" not in columns:
        return chunks
    first = next(chunks)
    settle_scale(first.scores or (), str(columns["score_column"]))
    return chain([first], chunks)


def _text_column(dataset: Settings, columns: Settings) -> Settings:
    """The model's; or none, if the input holds nothing but texts."""
    text = {key: name for key, name in columns.items() if key == _TEXT}
    try:
        read_in_chunks(dataset | text)
    except TopicGraphError:
        if text and _has_only_texts(dataset):
            return {}
        raise
    return text


def _has_only_texts(dataset: Settings) -> bool:
    """As a file with one a line has, or a folder with one a file."""
    try:
        first = next(read_in_chunks(dataset))
    except TopicGraphError:
        return False
    if os.path.isdir(os.path.expanduser(str(dataset["path"]))):
        return first.columns.keys() <= {"folder"}
    return not first.columns and first.ids is None


def _with_notes(chunks: Iterator[Records], notes: list[str]) -> Iterator[Records]:
    first = next(chunks)
    return chain([replace(first, notes=[*first.notes, *notes])], chunks)
