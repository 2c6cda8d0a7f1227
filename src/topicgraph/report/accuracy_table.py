"""An audit's findings as a table, and in a sentence."""

from typing import TYPE_CHECKING

from topicgraph.analysis.accuracy import Accuracy
from topicgraph.analysis.result import Result
from topicgraph.text.strings import counted, encodable

if TYPE_CHECKING:
    import pandas as pd

_FIGURES = ("precision", "recall", "f1", "share", "low", "high")


def accuracy_table(result: Result, accuracy: Accuracy) -> "pd.DataFrame":
    """One row a topic. A figure that the audit cannot give is missing."""
    import pandas as pd

    names = {"topic_id": result.topic_ids, "name": list(map(encodable, result.names))}
    return pd.DataFrame(names | {key: getattr(accuracy, key) for key in _FIGURES})


def verdict(result: Result, accuracy: Accuracy) -> str:
    rows = counted(accuracy.rows, "random row")
    if result.mentions:
        return f"The model agrees with the person at an F1 of {accuracy.micro_f1:.2f}, on {rows}."
    return f"The model agrees with the person on {accuracy.agreement:.0%} of {rows}."
