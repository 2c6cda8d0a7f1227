"""The edits that hand in a person's codes: to teach the model, or to judge it."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topicgraph.errors import TopicGraphError, TopicGraphWarning
from topicgraph.fitting.fit import count_placed
from topicgraph.fitting.fitted import Fitted
from topicgraph.fitting.frames import as_documents, lessons_of, usable
from topicgraph.fitting.settings import teachable
from topicgraph.text.strings import as_text, one_line
from topicgraph.topics.audited import Audited, check_of
from topicgraph.topics.edits import Audit, Correct, Edit, Split, Teach, TopicKey
from topicgraph.topics.taxonomy import Topics

_TEXTS_READ = 10_000
_NEARLY_ALL = 0.9  # of an audit's rows must have been offered a topic, for it to be judged
_ENOUGH_TO_RECOUNT = 2_000  # Fewer texts than these, or half of the fit's, leave the words alone.


def teach(fitted: Fitted, edit: Teach, documents: Sequence[Any]) -> Fitted:
    model = teachable(fitted.model, fitted.name, "Teaching")
    topics = fitted.topics
    texts, codes, notes = usable(edit.texts, [_numbers(topics, own) for own in edit.codes])
    for note in notes:
        warnings.warn(note, TopicGraphWarning, stacklevel=2)
    if not texts:
        return fitted
    # A topic's last part is never one that a split has emptied.
    last = {topic: part for part, topic in enumerate(topics.mapping.tolist())}
    parts = [[last[topic] for topic in own] for own in codes]
    drawn = np.random.default_rng(0).permutation(len(documents))[:_TEXTS_READ]
    sample = [documents[row] for row in drawn] or texts
    reading = fitted.reader.read(sample, of_every_row=True)
    model = model.teach(lessons_of(fitted.reader, texts, parts, reading), topics.mapping)
    taught = replace(fitted, model=model)

    placed = model.place_documents(as_documents(sample, reading))
    words = count_placed(fitted.reader, reading.units.inputs(), placed)
    before = topics.words.sizes.sum()  # type: ignore[attr-defined]
    if words.sizes.sum() < min(before / 2, _ENOUGH_TO_RECOUNT):
        return taught
    taught.topics = replace(topics, words=words)
    if taught.has_points:
        reach = fitted.text_facts.with_reach(taught.labelled(reading, placed), topics.mapping).reach
        reach = np.where(np.isin(range(len(reach)), list(last.values())), reach, 0).tolist()
        taught.text_facts = replace(fitted.text_facts, reach=reach)
    return taught


def audit(fitted: Fitted, edit: Audit) -> Fitted:
    topics, audited = fitted.topics, fitted.audited
    if not (audited and audited.total == edit.total and audited.is_drawn and edit.is_drawn):
        audited = Audited(total=edit.total, offered=topics.ids, is_drawn=edit.is_drawn)
    rows = {}
    for position, text, own in zip(edit.positions, edit.texts, edit.codes, strict=True):
        numbers = _numbers(topics, own)
        ids = None if numbers is None else [topics.ids[topic] for topic in numbers]
        rows[int(position)] = check_of(text), ids
    audited = audited.with_rows(rows)
    if len(rows) >= _NEARLY_ALL * len(audited):
        audited = replace(audited, offered=topics.ids)
    return replace(fitted, audited=audited)


def held_by_audit(fitted: Fitted, edit: Edit) -> list[Any]:
    """The texts that an edit would teach, though the audit holds them."""
    if not fitted.audited or not isinstance(edit, Teach | Correct):
        return []
    answers = edit.codes if isinstance(edit, Teach) else edit.topics
    checks = set(fitted.audited.checks)
    pairs = zip(edit.texts, answers, strict=False)
    return [text for text, own in pairs if own is not None and check_of(text) in checks]


def refuse_audit_rows(fitted: Fitted, edit: Edit) -> None:
    if held := held_by_audit(fitted, edit):
        raise TopicGraphError(
            f"The audit has coded {one_line(as_text(held[0]), 60)!r}, and a model that was taught "
            "its own test would look better than it is. Leave that row as the model has it."
        )


def audit_after(fitted: Fitted, edit: Edit, edited: Fitted) -> Audited:
    """The audit follows merges. It cannot tell which piece of a split topic a person meant."""
    audited = edited.audited
    if isinstance(edit, Split):
        split = fitted.topics.ids[fitted.topics.find(edit.topic)]
        return replace(audited, offered=[topic for topic in audited.offered if topic != split])
    retired = edited.topics.retired
    return audited.renamed({t: retired[t] for t in fitted.topics.ids if t in retired})


def _numbers(topics: Topics, codes: Sequence[TopicKey] | None) -> list[int] | None:
    return None if codes is None else list(dict.fromkeys(map(topics.find, codes)))
