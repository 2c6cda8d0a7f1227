"""Dates that cannot be read are refused before many files are labelled, and not after."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.fitting.carried import Carried
from topicgraph.io.dates.days import day_part
from topicgraph.io.reader import read_chunks
from topicgraph.io.table import EmptyFileError
from topicgraph.jobs.report_settings import ReportSettings


def require_readable_dates(
    files: Iterable[Path], reading: Mapping[str, Any], settings: ReportSettings, carried: Carried
) -> None:
    """Read only as far as it takes: a later file may settle an order that the first leaves open."""
    days = Counter[str]()
    doubt = None
    try:
        for times in _times(files, reading):
            days.update(map(day_part, times))
            try:
                settings.periods(times[:1], carried, (list(days), list(days.values())))
                return
            except TopicGraphError as error:
                doubt = error
    except TopicGraphError:  # Labelling meets that fault too, and names its file.
        return
    if doubt:
        raise doubt


def _times(files: Iterable[Path], reading: Mapping[str, Any]) -> Iterator[Sequence[str]]:
    for path in files:
        try:
            chunks = read_chunks(path, **reading, raw=True)
        except EmptyFileError:
            continue
        yield from (chunk.times or () for chunk in chunks)
