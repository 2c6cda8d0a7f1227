"""Edits as values. Python's methods, the workbook and the health check's advice all make these.

``edits.apply`` checks and applies them. As a string, one is the Python call that makes it.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

TopicKey = int | str
"""A topic's number, id or name."""


class Edit:
    """One change to a fitted model's topics."""

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    @property
    def subjects(self) -> Sequence[TopicKey]:
        """The topics that it names."""
        return ()


@dataclass(frozen=True)
class Rename(Edit):
    """``None`` asks for the suggested name again."""

    names: Mapping[TopicKey, str | None]

    @property
    def subjects(self) -> Sequence[TopicKey]:
        return list(self.names)


@dataclass(frozen=True)
class Merge(Edit):
    """Each group goes into its lowest-numbered topic; or, with ``into_first``, into its first."""

    groups: Sequence[Sequence[TopicKey]]
    into_first: bool = False

    @property
    def subjects(self) -> Sequence[TopicKey]:
        return [topic for group in self.groups for topic in group]

    def __str__(self) -> str:
        groups = self.groups[0] if len(self.groups) == 1 else self.groups
        return f"model.merge_topics({json.dumps(groups)})"


@dataclass(frozen=True)
class Drop(Edit):
    """The topics' texts are left without one."""

    topics: Sequence[TopicKey]

    @property
    def subjects(self) -> Sequence[TopicKey]:
        return self.topics

    def __str__(self) -> str:
        return f"model.drop_topics({json.dumps(self.topics)})"


@dataclass(frozen=True)
class Reparent(Edit):
    """``None`` asks for the suggested parent again."""

    parents: Mapping[TopicKey, str | None]

    @property
    def subjects(self) -> Sequence[TopicKey]:
        return list(self.parents)


@dataclass(frozen=True)
class Regroup(Edit):
    """The tree of the topics is cut anew, into ``count`` parents."""

    count: int


@dataclass(frozen=True)
class Split(Edit):
    """The largest piece keeps the topic's number and id. The others come last."""

    topic: TopicKey
    into: int = 2

    @property
    def subjects(self) -> Sequence[TopicKey]:
        return [self.topic]

    def __str__(self) -> str:
        return f"model.split_topic({json.dumps(self.topic)}, docs, into={self.into})"


@dataclass(frozen=True)
class Add(Edit):
    """A topic that has these ``examples``, and the texts that cluster with them."""

    name: str
    examples: Any


@dataclass(frozen=True)
class Correct(Edit):
    """Each text, and any very like it, gets its topic from now on.

    In a model by passage, a text's nearest passage does, unless the texts ``are_passages``.
    """

    texts: Sequence[Any]
    topics: Sequence[TopicKey]
    are_passages: bool = False

    @property
    def subjects(self) -> Sequence[TopicKey]:
        return self.topics


@dataclass(frozen=True)
class Update(Edit):
    """Topics are added for the themes of new documents that fit no topic."""

    def __str__(self) -> str:
        return "model.update(docs)"


@dataclass(frozen=True)
class Teach(Edit):
    """The model learns from rows that a person coded, and each keeps its codes.

    A text's ``codes`` are ``[]`` if none applies, and ``None`` if it is not coded.
    """

    texts: Sequence[Any]
    codes: Sequence[Sequence[TopicKey] | None]

    @property
    def subjects(self) -> Sequence[TopicKey]:
        return list(dict.fromkeys(topic for own in self.codes for topic in own or ()))


@dataclass(frozen=True)
class Audit(Edit):
    """A person's codes for random rows of a run. They judge the model, and change no answer.

    Attributes:
        positions, total: The rows' places in the run, and its number of rows.
        codes: As in :class:`Teach`. ``None`` takes a row out of the audit.
        is_drawn: Whether they are of our own sample, and add to it. If not, they are a new audit.
    """

    positions: Sequence[int]
    texts: Sequence[Any]
    codes: Sequence[Sequence[TopicKey] | None]
    total: int
    is_drawn: bool = True
