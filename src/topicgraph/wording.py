"""Messages that carry their settings and edits as data, so that each front end can word them.

As a string, a message speaks to a Python user. A command sets its own ``Voice`` once, and whatever
is shown to its user goes through :func:`worded`.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from string import Formatter
from typing import Any, Self, TypeVar

T = TypeVar("T")

_IN_PYTHON = {
    "codes": "seed_topics",
    "dataset.path": "the path",
    "only_codes": "discover=False",
    "dataset.score_column": "scores",
    "model.num_topics": "num_topics",
    "output_dir": "folder",
    "seed": "random_state",
    "word_vectors.path": "word_vectors",
}

_WORDS = {"": ..., "true": True, "false": False}


@dataclass(frozen=True)
class Setting:
    """A setting by its config key, such as ``text.min_df``, and perhaps a value to give it."""

    key: str
    value: Any = ...

    def __str__(self) -> str:
        section, _, name = self.key.rpartition(".")
        if section == "model":
            name = f"model_options[{name!r}]"
        name = _IN_PYTHON.get(self.key, name)
        return name if self.value is ... else f"{name}={self.value!r}"


@dataclass(frozen=True)
class Route:
    """What a Python user and the user of a command do in ways that no setting or edit describes."""

    in_python: str
    in_commands: object

    def __str__(self) -> str:
        return self.in_python


class Message(str):
    """Text, joined with settings, edits and other messages. Users' own text is only ever text."""

    parts: tuple[object, ...]

    def __new__(cls, *parts: object) -> Self:
        self = super().__new__(cls, "".join(map(str, parts)))
        self.parts = parts
        return self

    def __add__(self, other: str) -> "Message":
        return Message(self, other)

    def __radd__(self, other: str) -> "Message":
        return Message(other, self)

    def each(self, kind: type[T]) -> Iterator[T]:
        """Its settings, or its edits."""
        for part in self.parts:
            if isinstance(part, Message):
                yield from part.each(kind)
            elif isinstance(part, kind):
                yield part

    def replacing(self, old: str, new: str) -> Self:
        """``replace`` that keeps the parts."""

        def replaced(part: object) -> object:
            if isinstance(part, Message):
                return part.replacing(old, new)
            return part.replace(old, new) if isinstance(part, str) else part

        return type(self)(*map(replaced, self.parts))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), self.parts


def hint(template: str) -> Message:
    """Our own words, with settings in braces: ``"Lower {text.min_df}, or add {overwrite=true}."``

    Nothing of a user's belongs in a template: join it to the result.
    """
    parts: list[object] = []
    for text, field, _, _ in Formatter().parse(template):
        parts.append(text)
        if field:
            key, _, value = field.partition("=")
            parts.append(Setting(key, _parsed(value)))
    return Message(*parts)


def _parsed(value: str) -> object:
    if value.startswith("["):
        return value.strip("[]").split(",")
    return int(value) if value.isdecimal() else _WORDS.get(value, value)


class Aside(Message):
    """A further way out. A front end that lacks one of its settings leaves it unsaid."""


class Voice:
    """How a front end's user names a setting and makes an edit. This one is Python's."""

    def word(self, part: object) -> str:
        """A ``Setting``, a ``Route`` or an ``Edit``, in this user's terms."""
        return str(part)

    def can_set(self, setting: Setting) -> bool:
        return True


_PYTHON = Voice()
_VOICE = ContextVar("voice", default=_PYTHON)


@contextmanager
def speaking(voice: Voice) -> Iterator[None]:
    token = _VOICE.set(voice)
    try:
        yield
    finally:
        _VOICE.reset(token)


def worded(message: object) -> str:
    """A message as plain text, for the user of the front end that is running."""
    voice = _VOICE.get()
    if isinstance(message, Aside):
        settings = [part for part in message.parts if isinstance(part, Setting)]
        if not all(map(voice.can_set, settings)):
            return ""
    if isinstance(message, Message):
        return "".join(map(worded, message.parts))
    return message if isinstance(message, str) else voice.word(message)
