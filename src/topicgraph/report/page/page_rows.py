"""The documents that the page holds: all of them, or as large a random sample as fits."""

from typing import Any

import numpy as np

from topicgraph.analysis.quotes import marked_excerpt, mention_spans, quote, shown_id
from topicgraph.analysis.result import Result
from topicgraph.analysis.shares import Breakdown
from topicgraph.report.page.page_tree import document_codes
from topicgraph.text.strings import clipped, one_line

MAX_BYTES = 8_000_000
TOPIC_BYTES = 9_000  # What a topic's quotes, graph and counts can take of that.
MAX_ROWS = 50_000
ROW_LENGTH = 2_000
QUOTE_LENGTH = 400
ID_LENGTH = 60
MAX_FILTER_GROUPS = 500
_ESCAPED = b"<>&'\"\\"  # Up to six bytes each, as JSON in a page.
_ALIGNED = 50_000  # characters
_MENTION_BYTES = 16
_OVERHEAD = 20  # The bytes of a row's topic, group, period and punctuation.


def shown(
    result: Result,
    row: int,
    length: int = QUOTE_LENGTH,
    topic: int | None = None,
    mention: int | None = None,
) -> dict[str, Any]:
    """A document's telling part for a topic, with ``marks`` where that topic's passages are."""
    text, marks = marked_excerpt(result, row, length, topic, mention)
    return {"text": text, "id": _id(result, row), "marks": marks}


def _mentions(result: Result, row: int, line: str, text: str) -> list[list[int]]:
    """Each one's topic, and its offsets in the ``text`` as JavaScript counts them."""
    if not result.mentions:
        return []
    topics = result.mentions.topics[result.mentions.of_row(row)].tolist()
    is_cut = result.mentions.spans is not None
    spans = mention_spans(result, row, line) if is_cut else [(0, 0)] * len(topics)
    return [
        [topic, *(len(text[:at].encode("utf-16-le")) // 2 for at in span)]
        for topic, span in zip(topics, spans, strict=True)
    ]


def _lines(text: str, name: str | int) -> tuple[str, str, str, int]:
    """A document on one line; what is shown of that, and of its id; and their bytes in the page."""
    line = one_line(text, _ALIGNED)
    text = clipped(line, ROW_LENGTH)
    name = one_line(name, ID_LENGTH) if isinstance(name, str) else str(name)
    content = (text + name).encode()
    escaped = len(content) - len(content.translate(None, _ESCAPED))
    return line, text, name, len(content) + 5 * escaped + _OVERHEAD


def _id(result: Result, row: int) -> str:
    return one_line(str(shown_id(result, row)), ID_LENGTH)


def random_order(result: Result) -> np.ndarray:
    return np.random.default_rng(0).permutation(len(result.records))


def sample_rows(result: Result) -> dict[int, dict[str, Any]]:
    """The first documents of ``random_order``, by their row."""
    room, sample = max(MAX_BYTES - TOPIC_BYTES * result.num_topics, MAX_BYTES // 8), {}
    lines = result.recall.each(_lines)
    for row in random_order(result)[:MAX_ROWS].tolist():
        line, text, name, size = lines(quote(result, row), shown_id(result, row))
        mentions = _mentions(result, row, line, text)
        room -= size + _MENTION_BYTES * len(mentions)
        if room < 0:
            break
        sample[row] = {"text": text, "id": name, "mentions": mentions}
    return sample


def row_columns(
    result: Result,
    sample: dict[int, dict[str, Any]],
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
        "mentions": result.mentions and [sample[row]["mentions"] for row in rows],
        "filters": filters,
    }


def labels(parts: Breakdown) -> list[str]:
    return [one_line(label) for label in parts.labels]
