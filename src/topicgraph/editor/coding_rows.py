"""Coding rows by keyboard: those that teach the model most, and the blind audit."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel

from topicgraph.analysis.quotes import quote
from topicgraph.analysis.to_code import audit_rows, audited_rows
from topicgraph.editor.session import Session
from topicgraph.edits.steps import Step
from topicgraph.errors import TopicGraphError
from topicgraph.jobs.rounds import rows_to_code
from topicgraph.store.journal import Entry
from topicgraph.text.strings import counted, one_line

TEXT_LENGTH = 20_000


class Wanted(BaseModel):
    kind: Literal["teach", "audit"]


class Coded(BaseModel):
    """A row's topics by their ids. None of them means that none applies."""

    row: int
    codes: tuple[str, ...]


@dataclass
class Sitting:
    """The rows that are coded in one go are one step, which is saved anew after each.

    Attributes:
        revision: The session's, after the last of them. Any other change ends the sitting.
    """

    session: Session
    kind: Literal["teach", "audit"]
    rows: list[dict[str, Any]]
    topic_ids: list[str]
    revision: str
    codes: dict[int, tuple[str, ...]] = field(default_factory=dict)

    @classmethod
    def start(cls, session: Session, kind: Literal["teach", "audit"]) -> "Sitting":
        """The audit's rows come with the person's own codes so far, and never with the model's."""
        if not session.rerun.settings.examples:
            raise TopicGraphError("This run keeps its texts out of the page, so none can be coded.")
        if kind == "audit" and session.rerun.held.positions is not None:
            raise TopicGraphError("The audit of so large a run is coded in its workbook.")
        result = session.view.result
        if kind == "audit":
            given = audited_rows(result)
            rows = audit_rows(result, given)
        else:
            rows = rows_to_code(session.view.fitted, result).review
            given = {r: [result.topic_ids[k] for k in result.members[[r]].indices] for r in rows}
        shown = [
            {"row": row, "text": one_line(quote(result, row), TEXT_LENGTH), "codes": given.get(row)}
            for row in rows
        ]
        return cls(session, kind, shown, result.topic_ids, session.revision)

    def code(self, coded: Coded) -> None:
        is_offered = any(shown["row"] == coded.row for shown in self.rows)
        if not is_offered or not set(coded.codes) <= set(self.topic_ids):
            raise TopicGraphError("That row or topic was not offered. Reload the page.")
        codes = self.codes | {coded.row: coded.codes}
        step = Step(kind=self.kind, rows=tuple(codes), codes=tuple(codes.values()))
        rows = counted(len(codes), "row")
        told = f"Teach {rows}" if self.kind == "teach" else f"Code {rows} of the audit"
        self.session.note(Entry(step=step, told=told), replaces_last=bool(self.codes))
        self.codes = codes
        self.revision = self.session.revision
