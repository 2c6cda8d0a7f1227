"""From what the page asks for to a step, with all that the page does not know filled in."""

from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, ValidationError

from topicgraph.analysis.result import Result
from topicgraph.editor.session import Session
from topicgraph.edits.steps import Step
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.settings import editable

MAX_EXAMPLES = 300

Request = TypeVar("Request", bound=BaseModel)


class Asked(Step):
    """A step in the page's terms.

    Attributes:
        beside: A topic whose parent is meant, since the page may have only its masked name.
        mentions: For each of the rows, which of its passages is meant; -1 for all of it.
    """

    beside: str | None = None
    mentions: tuple[int, ...] = ()


def checked(kind: type[Request], given: Any) -> Request:
    try:
        return kind.model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"][:1])) or "edit"
        raise TopicGraphError(f"The {field} will not do: {first['msg']}.") from None


def step_of(session: Session, given: Any) -> Step:
    asked = checked(Asked, given)
    if asked.kind in ("teach", "audit"):
        raise TopicGraphError("Rows are coded one at a time, as they are offered.")
    fitted = session.view.fitted
    topics = fitted.topics
    for topic in [*asked.topics, *filter(None, [asked.beside])]:
        if topic not in topics.ids:
            raise TopicGraphError("That topic is not in this run. Reload the page.")
    if asked.kind in ("drop", "reparent") and not asked.topics:
        raise TopicGraphError("Choose at least one topic.")
    step = Step(**asked.model_dump(exclude={"beside", "mentions", "spans"}))
    if asked.beside:
        return step.model_copy(update={"name": topics.parents[topics.find(asked.beside)]})
    if step.kind in ("add", "correct"):
        return _with_texts(session, step, asked.mentions)
    return step


def _with_texts(session: Session, step: Step, mentions: Sequence[int]) -> Step:
    """Of many rows, an even sample; and none that the model cannot read."""
    if not session.rerun.settings.examples:
        raise TopicGraphError("This run keeps its texts out of the page, so none can be chosen.")
    if step.kind == "add" and not step.name:
        raise TopicGraphError("Give the topic a name.")
    fitted, documents = session.view.fitted, session.rerun.held.records.texts
    model = editable(fitted.model, fitted.name, "Moving a document")
    step.texts(documents)  # It refuses rows that the run does not have.
    if mentions and fitted.reader.cutter:
        pairs = zip(step.rows, mentions, strict=False)
        spans = tuple(_span(session.view.result, row, mention) for row, mention in pairs)
        step = step.model_copy(update={"rows": step.rows[: len(spans)], "spans": spans})
    sample = np.linspace(0, len(step.rows) - 1, min(len(step.rows), MAX_EXAMPLES)).astype(int)
    step = _only(step, sample)
    is_read = model.can_read(fitted.reader.whole.read(step.texts(documents)).inputs())
    if not is_read.any():
        raise TopicGraphError("There is no word here that the model can read, to go by.")
    return _only(step, np.flatnonzero(is_read))


def _span(result: Result, row: int, mention: int) -> tuple[int, int]:
    found = result.mentions
    spans = [] if found is None or found.spans is None else found.spans[found.of_row(row)].tolist()
    start, end = (
        spans[mention] if 0 <= mention < len(spans) else (0, len(result.records.texts[row]))
    )
    return start, end


def _only(step: Step, places: np.ndarray) -> Step:
    rows = tuple(step.rows[place] for place in places)
    spans = step.spans and tuple(step.spans[place] for place in places)
    return step.model_copy(update={"rows": rows, "spans": spans})
