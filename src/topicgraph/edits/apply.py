"""The one place where an edit is checked, applied and recorded."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from topicgraph.edits import hand_in, moves
from topicgraph.edits.breaks import unsettled_topics
from topicgraph.edits.passage_moves import move_passages
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.fitted import Fitted
from topicgraph.support.checks import Count, check_value
from topicgraph.support.matrices import one_blas_thread
from topicgraph.topics import tree
from topicgraph.topics.edits import (
    Add,
    Audit,
    Correct,
    Drop,
    Edit,
    Merge,
    Regroup,
    Rename,
    Reparent,
    Split,
    Teach,
    Update,
)
from topicgraph.topics.taxonomy import Topics


@one_blas_thread()
def apply_edit(fitted: Fitted, edit: Edit, documents: Sequence[Any] = ()) -> Fitted:
    """A changed copy of the model. ``documents`` are those that an edit which moves texts looks at.

    The record has the edit's kind and topics, and never a text. Its moved topics are those whose
    earlier counts can no longer be compared with later ones.
    """
    hand_in.refuse_audit_rows(fitted, edit)
    edited = _applied(fitted, edit, documents)
    before = fitted.topics
    new = [topic for topic in edited.topics.ids if topic not in before.ids]
    record = {
        "edit": edit.kind,
        "topic_ids": list(dict.fromkeys(before.ids[before.find(key)] for key in edit.subjects)),
        "new_topic_ids": new,
        "moved_topic_ids": [*unsettled_topics(fitted, edited, edit, documents), *new],
    }
    audited = hand_in.audit_after(fitted, edit, edited)
    return replace(edited, edits=[*fitted.edits, record], audited=audited)


def _applied(fitted: Fitted, edit: Edit, documents: Sequence[Any]) -> Fitted:
    match edit:
        case Split() | Add() | Correct() | Update() if fitted.reader.cutter:
            return move_passages(_applied, fitted, edit, documents)
        case Split():
            return moves.split(fitted, edit, documents)
        case Add():
            return moves.add(fitted, edit, documents)
        case Correct():
            return moves.correct(fitted, edit)
        case Update():
            return moves.update(fitted, documents)
        case Teach():
            return hand_in.teach(fitted, edit, documents)
        case Audit():
            return hand_in.audit(fitted, edit)
    return replace(fitted, topics=_rearranged(fitted, edit))


def _rearranged(fitted: Fitted, edit: Edit) -> Topics:
    """The edits that every model takes, since they change only the view of its parts."""
    topics = fitted.topics
    match edit:
        case Rename():
            return topics.rename(edit.names)
        case Merge():
            return topics.merge(edit.groups, edit.into_first)
        case Drop():
            return topics.drop(edit.topics)
        case Regroup():
            count = check_value("parents", edit.count, Count)
            return topics.group(count, fitted.model.topic_vectors())
        case Reparent():
            count = tree.suggested_count(len(topics))
            suggested = topics.group(count, fitted.model.topic_vectors()).parents
            parents = {
                key: suggested[topics.find(key)] if name is None else name
                for key, name in edit.parents.items()
            }
            return topics.set_parents(parents)
    raise TopicGraphError(f"{edit!r} is not an edit.")
