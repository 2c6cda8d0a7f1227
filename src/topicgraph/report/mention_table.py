"""A row for each mention, as ``mentions.csv``, the workbook and ``TopicModel.mentions`` have it."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from topicgraph.report.chosen import Chosen
from topicgraph.text.strings import as_text
from topicgraph.topics.labels import Mentions

if TYPE_CHECKING:
    import pandas as pd

Columns = dict[str, Any]  # arrays, or Chosen


def mention_columns(
    mentions: Mentions, documents: Sequence[Any], topic_ids: Sequence[str], names: Sequence[str]
) -> Columns:
    """``row`` is the position among the ``documents``. ``tone`` is NaN where none was judged."""
    texts = list(map(as_text, documents))
    starts, ends = mentions.spans_in(texts).T
    passages = np.array(texts, object)[mentions.rows]
    if mentions.spans is not None:
        places = zip(passages, starts.tolist(), ends.tolist(), strict=True)
        passages[:] = [text[start:end] for text, start, end in places]
    tones = np.full(len(starts), np.nan) if mentions.tones is None else mentions.tones
    return {
        "row": mentions.rows,
        "start": starts,
        "end": ends,
        "passage": passages,
        "topic_id": Chosen(topic_ids, mentions.topics),
        "topic_name": Chosen(names, mentions.topics),
        "tone": tones.astype(float).round(3),
    }


def mentions_table(chunks: Iterable[tuple[int, Columns]]) -> "pd.DataFrame":
    """Without the passages. Each chunk comes with the position of its first document."""
    import pandas as pd

    tables = []
    for start, columns in chunks:
        cells = {name: np.asarray(column) for name, column in columns.items()}
        tables.append(pd.DataFrame(cells | {"row": cells["row"] + start, "passage": None}))
    return pd.concat(tables, ignore_index=True).drop(columns="passage")
