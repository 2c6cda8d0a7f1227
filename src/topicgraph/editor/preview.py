"""What a step does, told from the results before and after it. Those are masked if the run is."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from topicgraph.analysis.finding import joined
from topicgraph.analysis.result import Result
from topicgraph.edits.steps import Step
from topicgraph.report.page.page_rows import shown
from topicgraph.text.strings import counted, one_line
from topicgraph.topics.labels import Mentions

QUOTES = 3
QUOTED_TOPICS = 6
QUOTE_LENGTH = 160
_NOBODY = np.empty(0, np.int64)
_ROW = 2**32  # A mention's key is its row times this, plus its start.


def preview(step: Step, before: Result, after: Result, examples: bool) -> dict[str, Any]:
    """A line for each topic that changes, those that the step is about first."""
    old, new = _members(before), _members(after)
    lines: list[tuple[dict[str, Any], np.ndarray, int]] = []
    moved = [_NOBODY]
    for topic in old | new:
        was, will_be = _facts(before, topic), _facts(after, topic)
        gained = np.setdiff1d(new.get(topic, _NOBODY), old.get(topic, _NOBODY), True)
        lost = np.setdiff1d(old.get(topic, _NOBODY), new.get(topic, _NOBODY), True)
        moved += [gained, lost]
        if was != will_be or len(gained) or len(lost):
            line: dict[str, Any] = {"id": topic, "before": was, "after": will_be, "quotes": []}
            lines.append((line, gained, len(gained) + len(lost)))
    lines.sort(key=lambda one: (not _is_subject(step, one[0]), -one[2]))

    for line, gained, _ in lines[: QUOTED_TOPICS if examples else 0]:
        topic = line["id"]
        if step.kind == "drop":
            line["quotes"] = _quotes(before, topic, old[topic])
        elif topic in new and step.kind == "split" and _is_subject(step, line):
            line["quotes"] = _quotes(after, topic, new[topic])
        elif topic in new:
            # The documents that were asked for are known; those that come along are the news.
            along = np.setdiff1d(gained, _key(step.rows, [start for start, _ in step.spans] or 0))
            line["quotes"] = _quotes(after, topic, along if len(along) else gained)
            line["along"] = len(along) if step.rows else 0
    return {
        "told": "" if step.codes else told(step, before, after),
        "unit": "passage" if before.passages else "document",
        "moved": len(np.unique(np.concatenate(moved))),
        "topics": [line for line, *_ in lines],
    }


def told(step: Step, before: Result, after: Result) -> str:
    """A step in a few words, as the list of edits has it."""
    first = step.topics[0] if step.topics else ""
    new = [topic for topic in after.topic_ids if topic not in before.topic_ids]
    match step.kind:
        case "rename":
            return f"Rename {_called(before, [first])} to “{_name(after, first)}”"
        case "merge":
            return f"Merge {_called(before, step.topics[1:])} into {_called(before, [first])}"
        case "drop":
            return f"Drop {_called(before, step.topics)}"
        case "reparent":
            parent = one_line(after.parents[after.topic_ids.index(first)], 60)
            return f"Put {_called(before, step.topics)} under “{parent}”"
        case "regroup":
            return f"Regroup the topics under {counted(len(set(after.parents)), 'parent')}"
        case "split":
            return f"Split {_called(before, [first])} into {len(new) + 1} topics"
        case "correct":
            moved = counted(len(step.rows), "passage" if step.spans else "document")
            return f"Move {moved} to {_called(after, [first])}"
    return f"Add {_called(after, new)}" if new else "Look for new themes, and find none"


def _members(result: Result) -> dict[str, np.ndarray]:
    """By each topic's id, the keys of the mentions that are counted in it."""
    mentions = result.mentions or Mentions.of_whole_texts(result.assignments)
    keys = _key(mentions.rows, 0 if mentions.spans is None else mentions.spans[:, 0])
    topics = np.where(result.misfits[mentions.rows], -1, mentions.topics)
    return {topic: np.unique(keys[topics == k]) for k, topic in enumerate(result.topic_ids)}


def _key(rows: ArrayLike, starts: ArrayLike) -> np.ndarray:
    return np.asarray(rows, np.int64) * _ROW + np.asarray(starts, np.int64)


def _facts(result: Result, topic: str) -> dict[str, Any] | None:
    if topic not in result.topic_ids:
        return None
    number = result.topic_ids.index(topic)
    parent = one_line(result.parents[number], 100)
    return {"name": _name(result, topic), "parent": parent, "size": int(result.sizes[number])}


def _is_subject(step: Step, line: dict[str, Any]) -> bool:
    return line["id"] in step.topics or line["before"] is None


def _quotes(result: Result, topic: str, keys: np.ndarray) -> list[str]:
    """From the typical to the doubtful, since those are what a preview should warn of."""
    if not len(keys):
        return []
    number, rows = result.topic_ids.index(topic), keys // _ROW
    ranked = rows[np.argsort(-result.theta[rows, number], kind="stable")]
    picked = ranked[(np.linspace(0.1, 0.8, QUOTES) * len(rows)).astype(int)].tolist()
    quotes = []
    for document in (shown(result, row, QUOTE_LENGTH, number) for row in picked):
        passages = [document["text"][start:end] for start, end in document["marks"]]
        quotes.append(" … ".join(passages) or document["text"])
    return list(dict.fromkeys(quotes))


def _name(result: Result, topic: str) -> str:
    return one_line(result.names[result.topic_ids.index(topic)], 100)


def _called(result: Result, topics: Sequence[str]) -> str:
    if len(topics) > 3:
        return counted(len(topics), "topic")
    return joined([f"{topic} “{one_line(_name(result, topic), 40)}”" for topic in topics])
