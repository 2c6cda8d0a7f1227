"""The documents that the page holds: all of them, or as large a random sample as fits."""

from typing import Any

import numpy as np

from topicgraph.analysis.quotes import excerpt, quote, shown_id
from topicgraph.analysis.result import Result
from topicgraph.analysis.shares import Breakdown
from topicgraph.report.page.page_tree import document_codes
from topicgraph.text.strings import one_line

MAX_BYTES = 8_000_000
TOPIC_BYTES = 9_000  # What a topic's quotes, graph and counts can take of that.
MAX_ROWS = 50_000
ROW_LENGTH = 2_000
QUOTE_LENGTH = 400
MAX_FILTER_GROUPS = 500
_ESCAPED = "<>&'\"\\"  # Up to six bytes each, as JSON in a page.
_OVERHEAD = 20  # The bytes of a row's topic, group, period and punctuation.


def shown(
    result: Result, row: int, length: int = QUOTE_LENGTH, whole: bool = False
) -> dict[str, str]:
    """Every document on the page has passed through here: its telling part, or from its start."""
    text = one_line(quote(result, row), length) if whole else excerpt(result, row, length)
    return {
        "text": text,
        "id": one_line(str(shown_id(result, row)), 60),
    }


def random_order(result: Result) -> np.ndarray:
    return np.random.default_rng(0).permutation(len(result.records))


def sample_rows(result: Result) -> dict[int, dict[str, str]]:
    """The first documents of ``random_order``, by their row."""
    room, sample = max(MAX_BYTES - TOPIC_BYTES * result.num_topics, MAX_BYTES // 8), {}
    for row in random_order(result)[:MAX_ROWS].tolist():
        document = shown(result, row, ROW_LENGTH, whole=True)
        text = document["text"] + document["id"]
        room -= len(text.encode()) + 5 * sum(map(text.count, _ESCAPED)) + _OVERHEAD
        if room < 0:
            break
        sample[row] = document
    return sample


def row_columns(
    result: Result,
    sample: dict[int, dict[str, str]],
    groups: Breakdown | None,
    periods: Breakdown | None,
) -> dict[str, Any]:
    """The sample in the file's order, as the scripts filter it."""
    rows = sorted(sample)
    filters = {
        name: {"labels": labels(parts)[:limit], "index": parts.index[rows].tolist()}
        for name, parts, limit in [("group", groups, MAX_FILTER_GROUPS), ("period", periods, None)]
        if parts
    }
    return {
        "texts": [sample[row]["text"] for row in rows],
        "ids": [sample[row]["id"] for row in rows],
        "codes": document_codes(result)[rows].tolist(),
        "filters": filters,
    }


def labels(parts: Breakdown) -> list[str]:
    return [one_line(label) for label in parts.labels]
