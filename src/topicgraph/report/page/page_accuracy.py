"""The page's section on the user's codes: whose each topic is, and what an audit found."""

import math
from typing import Any

import numpy as np

from topicgraph.analysis.accuracy import accuracy_of, is_held_up
from topicgraph.report.accuracy_table import verdict
from topicgraph.report.page.source import Source

_FIGURES = ("given", "meant", "precision", "recall", "f1", "share", "low", "high")


def accuracy_section(source: Source) -> dict[str, Any] | None:
    result = source.result
    accuracy = accuracy_of(result)
    if not (accuracy or result.in_frame or result.to_code):
        return None
    content: dict[str, Any] = {
        "accuracy": accuracy,
        "codes": sum(result.in_frame),
        "taught": 0 if result.is_taught is None else int(result.is_taught.sum()),
        "skipping": is_held_up(result),
    }
    if accuracy is None:
        return content
    columns = {key: getattr(accuracy, key).tolist() for key in _FIGURES}
    topics = [
        {key: None if math.isnan(cells[topic]) else cells[topic] for key, cells in columns.items()}
        for topic in range(result.num_topics)
    ]
    return content | {
        "verdict": verdict(result, accuracy),
        "topics": topics,
        "order": np.argsort(-np.nan_to_num(accuracy.share, nan=-1), kind="stable").tolist(),
        "scale": float(np.fmax(accuracy.high, result.shares).max()) or 1,
    }
