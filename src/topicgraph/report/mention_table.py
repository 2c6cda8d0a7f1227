"""A row for each mention, as ``mentions.csv``, the workbook and ``TopicModel.mentions`` have it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from topicgraph.text.strings import as_text
from topicgraph.topics.labels import Mentions

if TYPE_CHECKING:
    import pandas as pd


def mention_columns(
    mentions: Mentions, documents: Sequence[Any], topic_ids: Sequence[str], names: Sequence[str]
) -> dict[str, np.ndarray]:
    """``row`` is the position among the ``documents``. ``tone`` is NaN where none was judged."""
    texts = list(map(as_text, documents))
    spans = mentions.spans_in(texts)
    places = zip(mentions.rows.tolist(), spans.tolist(), strict=True)
    tones = np.full(len(spans), np.nan) if mentions.tones is None else mentions.tones
    return {
        "row": mentions.rows,
        "start": spans[:, 0],
        "end": spans[:, 1],
        "passage": np.array([texts[row][start:end] for row, (start, end) in places], object),
        "topic_id": np.array(topic_ids, object)[mentions.topics],
        "topic_name": np.array(names, object)[mentions.topics],
        "tone": tones.astype(float).round(3),
    }


def mentions_table(chunks: Iterable[tuple[int, dict[str, np.ndarray]]]) -> "pd.DataFrame":
    """Without the passages. Each chunk comes with the position of its first document."""
    import pandas as pd

    tables = [
        pd.DataFrame(columns | {"row": columns["row"] + start, "passage": None})
        for start, columns in chunks
    ]
    return pd.concat(tables, ignore_index=True).drop(columns="passage")
