"""The report's page, with the editor's controls on it."""

from typing import Any

import numpy as np

from topicgraph.analysis.health import check_health
from topicgraph.analysis.result import Result
from topicgraph.edits.steps import Step
from topicgraph.fitting.fitted import Fitted
from topicgraph.jobs.rerun import Rerun
from topicgraph.models.protocol import TeachableModel
from topicgraph.report.page.rendering import render
from topicgraph.report.page.writer import page_content
from topicgraph.support.matrices import unit
from topicgraph.topics.edits import Drop, Edit, Merge, Split, Update

ALIKE = 4
_SESSION = b'<script type="application/json" id="session">'


def editor_page(fitted: Fitted, result: Result, rerun: Rerun) -> tuple[bytes, bytes]:
    """The page up to the session's JSON, and the rest of it."""
    content = page_content(result, rerun.settings.examples, rerun.periods)
    advice = [(finding, _step_for(finding.edit)) for finding in check_health(result)]
    content["data"]["editor"] = {
        "movesTexts": result.can_split,
        "learns": isinstance(fitted.model, TeachableModel),
        "rows": content["source"].rows,
        "alike": _alike(result),
        "advice": [
            {"message": finding.message, "step": step.model_dump(exclude_defaults=True)}
            for finding, step in advice
            if step
        ],
    }
    page = render("editor.html", content, "topicgraph.editor")
    start, _, rest = page.partition(_SESSION)
    return start + _SESSION, rest


def _alike(result: Result) -> list[list[int]]:
    """For each topic, those most like it."""
    vectors = np.sqrt(result.topic_word) if result.topic_vectors is None else result.topic_vectors
    cosines = unit(vectors) @ unit(vectors).T
    np.fill_diagonal(cosines, -np.inf)
    return np.argsort(-cosines, axis=1)[:, : min(ALIKE, len(vectors) - 1)].tolist()


def _step_for(edit: Edit | None) -> Step | None:
    """The health check names topics by their ids."""
    topics: Any = edit and tuple(edit.subjects)
    match edit:
        case Merge(groups=[_]):
            return Step(kind="merge", topics=topics)
        case Drop():
            return Step(kind="drop", topics=topics)
        case Split():
            return Step(kind="split", topics=topics, count=edit.into)
        case Update():
            return Step(kind="update")
    return None
