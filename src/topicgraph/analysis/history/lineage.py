"""How the topics of earlier runs became today's, as the record of the edits tells it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from topicgraph.analysis.history.entries import id_number
from topicgraph.topics.taxonomy import Topics


@dataclass(frozen=True, eq=False)
class Lineage:
    """Times are counted in edits: 0 is the fit, and 3 is after the third edit.

    Attributes:
        heirs: For the number of each id that was ever given, today's topic; -1 if it was dropped.
        born: For each topic, since when there has been any part of it.
        settled: For each topic, since when no edit has moved texts into it or out of it. Merges
            and drops do not count, for they can be applied to the past.
    """

    heirs: np.ndarray
    born: np.ndarray
    settled: np.ndarray

    @classmethod
    def of(cls, topics: Topics, edits: Sequence[Mapping[str, Any]]) -> Self:
        today = {topic_id: topic for topic, topic_id in enumerate(topics.ids)}
        heir_of = today | {old: today.get(heir or "", -1) for old, heir in topics.retired.items()}
        heirs = np.full(max(map(id_number, heir_of)) + 1, -1)
        heirs[list(map(id_number, heir_of))] = list(heir_of.values())

        births = dict.fromkeys(heir_of, 0)
        settled = np.zeros(len(topics), int)
        for time, edit in enumerate(edits, 1):
            births |= dict.fromkeys(edit["new_topic_ids"], time)
            moved = {heir_of[topic_id] for topic_id in edit["moved_topic_ids"]}
            is_merged_back = edit["edit"] == "split" and len(moved) == 1
            if not is_merged_back:
                settled[list(moved - {-1})] = time
        born = np.full(len(topics), len(edits))
        for topic_id, topic in heir_of.items():
            if topic >= 0:
                born[topic] = min(born[topic], births[topic_id])
        return cls(heirs, born, settled)
