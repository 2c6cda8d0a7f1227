"""A list of objects as text: the parts of a formatted text, or things such as messages."""

import re
from typing import Any

# Where a part keeps its words or its own parts: Notion, Telegram, Quill, Jira, Slack, Slate.
_CONTENT_KEYS = ("plain_text", "text", "insert", "content", "elements", "children", "parts")
# Where a message or a comment keeps its words.
_MESSAGE_KEYS = (*_CONTENT_KEYS, "body", "message", "utterance", "comment", "value")
# A list of comments has texts too, but each has a writer or a time.
_RECORD_KEY = re.compile(r"author|^from|^sender|^role$|created|date|time", re.IGNORECASE)
_BLOCK_TYPE = re.compile(r"paragraph|heading|section|block|quote$|item|hard_?break", re.IGNORECASE)
# What a language model exchanges with its tools is no part of what it says.
_UNSAID_TYPE = re.compile(r"tool_(use|result)$|thinking$")


def is_rich_text(parts: list[Any]) -> bool:
    """Whether a list has objects, whose keys are no part of any text."""
    return any(isinstance(part, dict) for part in parts)


def plain_text(value: Any) -> str:
    """The words alone. Parts of one text join up, and other things get a line each."""
    if not isinstance(value, list) or _are_parts(value):
        return _part_text(value)
    return "\n".join(filter(None, map(_thing_text, value)))


def _are_parts(parts: list[Any]) -> bool:
    objects = [part for part in parts if isinstance(part, dict)]
    keys = {str(key) for part in objects for key in part}
    if not objects or any(map(_RECORD_KEY.search, keys)):
        return False
    if any(isinstance(part, str) for part in parts):
        return True
    # Without a type or a bare string beside them, only their spacing shows that pieces join up.
    return not keys.isdisjoint(_CONTENT_KEYS) and (
        not keys.isdisjoint(("type", "insert"))
        or any(text != text.strip() for text in map(_part_text, objects))
    )


def _part_text(part: Any) -> str:
    if isinstance(part, list):
        return "".join(map(_part_text, part))
    if not isinstance(part, dict):
        return "" if part is None else str(part)
    kind = str(part.get("type"))
    if _UNSAID_TYPE.search(kind):
        return ""
    text = _part_text(next((part[key] for key in _CONTENT_KEYS if part.get(key)), None))
    return text.rstrip("\n") + "\n" if _BLOCK_TYPE.search(kind) else text


def _thing_text(thing: Any) -> str:
    """A message's words, or else all of an object's values."""
    if not isinstance(thing, dict):
        return plain_text(thing).rstrip("\n")
    if keys := [key for key in _MESSAGE_KEYS if key in thing]:
        return next(filter(None, (_thing_text(thing[key]) for key in keys)), "")
    return ", ".join(filter(None, map(_thing_text, thing.values())))
