"""The topics, and their example documents, as tables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from topicgraph.analysis.examples import example_rows
from topicgraph.analysis.lift import WORDS_SHOWN
from topicgraph.analysis.news import Change
from topicgraph.analysis.quotes import excerpt, quote, shown_id
from topicgraph.analysis.result import Result, probabilities
from topicgraph.errors import TopicGraphError
from topicgraph.report.driver_tables import tone_columns
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.strings import encodable
from topicgraph.topics.labels import Labels
from topicgraph.topics.taxonomy import Topics

if TYPE_CHECKING:
    import pandas as pd

EXAMPLE_LENGTH = 400


def topics_table(result: Result) -> "pd.DataFrame":
    """One row a topic: ``topic``, ``name``, ``size``, ``words``, its scores, id and parent."""
    import pandas as pd

    scores = result.metrics.get("per_topic", {})
    return pd.DataFrame(
        {
            "topic": np.arange(result.num_topics),
            "name": [encodable(name) for name in result.names],
            "size": result.sizes,
            "words": [encodable(" ".join(words[:WORDS_SHOWN])) for words in result.top_words],
            **{key: np.array(values, float).round(6) for key, values in scores.items()},
            "topic_id": result.topic_ids,
            "parent": [encodable(parent) for parent in result.parents],
            **({"source": sources(result.in_frame)} if result.in_frame else {}),
            **tone_columns(result),
            **result.counted_column,
        }
    )


def sources(in_frame: Sequence[bool]) -> list[str]:
    """Whether each topic is one of the user's codes, or was found beside them."""
    return ["frame" if is_code else "found" for is_code in in_frame]


def assignments_table(topics: Topics, labels: Labels) -> "pd.DataFrame":
    """One row a document, with its main topic."""
    import pandas as pd

    def of_topic(values: list[str]) -> np.ndarray:
        return np.array([*values, ""], object)[labels.topics]

    return pd.DataFrame(
        {
            "topic": labels.topics,
            "topic_id": of_topic(topics.ids),
            "topic_name": of_topic(topics.names),
            "parent": of_topic(topics.parents),
            "probability": probabilities(labels.theta, labels.topics),
            "fits": labels.topics >= 0 if labels.fits is None else labels.fits,
            "status": np.array(STATUSES, object)[labels.status],
        }
    )


def changes_table(result: Result, changes: list[Change], examples: bool) -> "pd.DataFrame":
    """One row a change, with its topic spelt out and, for a spike, a quote."""
    import pandas as pd

    def of_topic(values: list[str]) -> list[str]:
        return ["" if one.topic is None else encodable(values[one.topic]) for one in changes]

    keys = ("period", "group", "phrase", "before", "after", "size", "total", "expected")
    columns = {
        "change": [one.kind for one in changes],
        "topic_id": of_topic(result.topic_ids),
        "name": of_topic(result.names),
        "parent": of_topic(result.parents),
        **{key: [getattr(one, key) for one in changes] for key in keys},
    }
    if examples:
        columns["example"] = [
            "" if one.row is None else excerpt(result, one.row, EXAMPLE_LENGTH, one.topic)
            for one in changes
        ]
    counted = {key: [cell] * len(changes) for key, cell in result.counted_column.items()}
    return pd.DataFrame(columns | counted, dtype=object)


def examples_table(result: Result, n: int = 3) -> "pd.DataFrame":
    """Up to ``n`` typical documents of each topic, no two of them alike."""
    import pandas as pd

    if n < 1:
        raise TopicGraphError(f"The number of examples must be 1 or more, not {n}.")
    examples = example_rows(result, n)
    rows = [row for rows in examples for row in rows]
    topics = np.repeat(np.arange(len(examples)), list(map(len, examples)))
    return pd.DataFrame(
        {
            "topic": topics,
            "id": [shown_id(result, row) for row in rows],
            "text": [quote(result, row) for row in rows],
            "probability": result.theta[rows, topics],
            "topic_id": [result.topic_ids[topic] for topic in topics],
            "parent": [encodable(result.parents[topic]) for topic in topics],
        }
    )
