"""Conversations in JSON: a message is a record, however deep it lies.

Exports differ in their keys, but all have a list of objects that each hold a text.
"""

import ast
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from topicgraph.io.columns.names import TEXT_NAMES, fold
from topicgraph.io.formats.json_values import flatten, is_list_of
from topicgraph.io.rich_text import plain_text
from topicgraph.io.table import Source, as_cell
from topicgraph.text.strings import counted

Fields = dict[str, Any]

# Where a message keeps each thing, the likeliest key first.
_TEXT_KEYS = (
    *("text", "content", "content.parts", "content.text", "parts"),
    *("body", "body.content", "message", "utterance", "value"),
    *("comment", "msg", "data.content", "kwargs.content"),
)
_SENDER_KEYS = (
    *("role", "author.role", "sender", "sender_name", "from"),
    *("speaker", "user_profile.real_name", "author.name", "sender.name", "creator.name"),
    *("from.user.displayName", "from.name", "user.name", "author", "user"),
    *("username", "author_id"),
)
_TIME_KEYS = (
    *("time", "date", "timestamp", "timestamp_ms", "create_time"),
    *("created_at", "createdAt", "created_date", "createdDateTime", "created"),
    *("sent_at", "ts"),
)
_LIST_KEY = re.compile(r"(?i)(messages|conversations?|dialog(ue)?|turns|utterances|contents)$")
_MODELS = {"assistant", "gpt", "model", "system"}
_PEOPLE = {"user", "human", *_MODELS}
# What a language model is told or is handed, and nobody said.
_MACHINERY = {"system", "developer", "tool", "function", "observation", "function_call"}
_PARENT = "conversation"


@dataclass
class Conversations:
    """How to get from a file's records to their messages.

    Attributes:
        path: The key of the list at each level. It is empty if the records are the messages.
        text: The key under which most messages have their text.
        has_roles: Whether the senders are a language model and its user.
    """

    path: list[str]
    text: str
    has_roles: bool
    skipped: Counter[str] = field(default_factory=Counter)

    def messages(self, records: Iterable[Any]) -> Iterator[Fields]:
        """Each with ``sender`` and ``time`` if it has them, whatever the file calls them."""
        self.skipped.clear()
        for number, (outer, inner) in enumerate(self._lists(records, self.path, {}), 1):
            for message in inner:
                fields = _fields(message)
                if self.has_roles and _is_machinery(fields):
                    self.skipped["machinery"] += 1
                else:
                    yield self._row(fields, outer, number)

    def notes(self) -> Iterator[str]:
        if self.path:
            yield f"Read each message under '{'.'.join(self.path)}' as a record."
        if count := self.skipped["machinery"]:
            yield f"Skipped {counted(count, 'message')} to or from the system or a tool."
        if count := self.skipped["empty"]:
            yield f"Skipped {counted(count, 'record')} without messages."

    def _lists(
        self, records: Iterable[Any], path: list[str], outer: Fields
    ) -> Iterator[tuple[Fields, Iterable[Any]]]:
        """Each list of messages, with the plain fields of the objects around it."""
        if not path:
            yield outer, records
            return
        for fields in map(_fields, records):
            inner = fields.get(path[0])
            if isinstance(inner, list) and inner:
                yield from self._lists(inner, path[1:], outer | _plain(fields))
            else:
                self.skipped["empty"] += 1

    def _row(self, fields: Fields, outer: Fields, number: int) -> Fields:
        key = self.text if fields.get(self.text) else _key(fields, _TEXT_KEYS, str | list)
        text = fields.pop(key, None)
        if isinstance(text, list):  # A model's parts are paragraphs, and not runs within a line.
            parts = map(plain_text, text if self.has_roles and key != "text" else [text])
            text = "\n".join(filter(None, parts)).strip()
        fields.pop(self.text, None)
        row = _plain(fields) if self.path else fields
        for name, keys in (("sender", _SENDER_KEYS), ("time", _TIME_KEYS)):
            if value := fields.get(_key(fields, keys)) or outer.get(_key(outer, keys)):
                row[name] = row.get(name) or value
        if self.path:
            row[_PARENT] = str(number)
            row |= {f"{_PARENT}.{name}": value for name, value in outer.items()}
        return row | {"text": text}

    def aliases(self, names: list[str]) -> dict[str, list[str]]:
        """The columns also answer to the keys that the file has for them."""
        inherited = (name for name in names if name.startswith(f"{_PARENT}."))
        aliases = {name: [name.partition(".")[2]] for name in inherited}
        return aliases if self.text == "text" else aliases | {"text": [self.text]}


def find_conversations(sample: list[Any], key: str, source: Source) -> Conversations | None:
    """``None`` if the records that were found under ``key`` are the rows of an ordinary table."""
    records = [_fields(record) for record in sample]
    wanted = source.wanted_for("text") - {"text"}
    # Whoever names a record's own key as the text wants the records, and not what is in them.
    is_own = any(fold(name) in wanted for record in records for name in record)
    path, messages = ([], records) if is_own else _deepest(records)
    texts = Counter(_key(message, _TEXT_KEYS, str | list) for message in messages)
    text = max(filter(None, texts), key=texts.__getitem__, default="")
    if path and not text:
        text = _longest_key(messages)
    senders = Counter(filter(None, map(_sender, messages)))
    known = sum(senders[role] for role in _PEOPLE | _MACHINERY)
    # In a survey, "user" and "developer" may be what people do.
    has_model = bool(path) or not senders.keys().isdisjoint(_MODELS)
    has_roles = has_model and known * 2 > senders.total()
    is_slack = all(message.get("type") == "message" for message in messages)
    is_chat = senders and (has_roles or is_slack or _LIST_KEY.search(key))
    if not text or not (path or (is_chat and wanted <= {text})):
        return None
    return Conversations(path, text, has_roles)


def holds_conversations(items: list[Any]) -> bool:
    """Whether a list is of messages that somebody sent, or of objects that hold messages."""
    records = [_fields(item) for item in items[:20] if isinstance(item, dict | list)]
    return bool(records) and (all(map(_is_sent, records)) or bool(_deepest(records)[0]))


def without_keys(cell: str) -> str:
    """A line for each message, if a table's cell has a conversation as JSON or Python prints it."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            if is_list_of(messages := parse(cell), dict) and all(map(_is_sent, messages)):
                return as_cell(messages)
    return cell


def _fields(record: Any) -> Fields:
    if not isinstance(record, dict):
        return {"messages" if isinstance(record, list) else "text": record}
    if is_tree(record):
        nodes = (node.get("message") for node in record["mapping"].values())
        messages = [message for message in nodes if isinstance(message, dict)]
        messages.sort(key=lambda message: str(message.get("create_time") or ""))
        record = record | {"mapping": {}, "messages": messages}
    return dict(flatten(record))


def is_tree(record: dict[str, Any]) -> bool:
    """Whether a record is a conversation of ChatGPT's export, whose messages are a tree's nodes."""
    nodes = list(record["mapping"].values()) if isinstance(record.get("mapping"), dict) else []
    return is_list_of(nodes, dict) and any("message" in node for node in nodes)


def _deepest(records: list[Fields]) -> tuple[list[str], list[Fields]]:
    """The path to the objects that hold the texts, and those objects."""
    if sum(map(_has_own_text, records)) * 2 > len(records):
        return [], records
    lists: dict[str, list[Fields]] = defaultdict(list)
    for record in records:
        for key, value in record.items():
            if isinstance(value, list):
                lists[key] += [_fields(item) for item in value[:200] if isinstance(item, dict)]
    best: tuple[list[str], list[Fields]] = [], records
    most = (False, _size(records))
    for key in filter(lists.__getitem__, lists):
        path, inner = _deepest(lists[key])
        is_named = bool(_LIST_KEY.search([key, *path][-1]))
        is_said = any(_key(item, _TEXT_KEYS, str | list) or _has_own_text(item) for item in inner)
        rank = (is_named, _size(inner))
        if (is_said or is_named) and rank > most:
            best, most = ([key, *path], inner), rank
    return best


def _has_own_text(fields: Fields) -> bool:
    """As a message has, or a ticket beside its comments, or a tweet beside its hashtags."""
    for key, value in fields.items():
        last_word = re.split(r"[\W_]|(?<=[a-z])(?=[A-Z])", key)[-1].lower()
        if isinstance(value, str) and value and last_word in TEXT_NAMES and "." not in key:
            return True
    return _is_sent(fields) or _key(fields, _TEXT_KEYS, str | list) in ("text", "content.parts")


def _is_sent(fields: Fields) -> bool:
    return bool(_key(fields, _SENDER_KEYS)) and any(key in fields for key in _TEXT_KEYS)


def _is_machinery(fields: Fields) -> bool:
    is_hidden = fields.get("metadata.is_visually_hidden_from_conversation")
    is_for_tool = "author.role" in fields and fields.get("recipient") not in (None, "all")
    return bool(is_hidden or is_for_tool or _sender(fields) in _MACHINERY)


def _sender(fields: Fields) -> str:
    key = _key(fields, _SENDER_KEYS)
    return fold(fields[key]).rstrip(".") if key else ""


def _key(fields: Fields, keys: tuple[str, ...], kind: Any = str) -> str:
    """The first of ``keys`` that is filled, or ""."""
    return next((key for key in keys if isinstance(fields.get(key), kind) and fields[key]), "")


def _plain(fields: Fields) -> Fields:
    """Without the lists of objects and the depths, which hold a program's own details."""
    return {
        key: value
        for key, value in fields.items()
        if key.count(".") < 2 and (not isinstance(value, list) or is_list_of(value, str))
    }


def _word_counts(records: list[Fields]) -> Counter[str]:
    counts = Counter[str]()
    for fields in records:
        for key, value in fields.items():
            if isinstance(value, str) or key in _TEXT_KEYS:
                counts[key] += len(plain_text(value).split())
    return counts


def _size(records: list[Fields]) -> int:
    return max(_word_counts(records).values(), default=0)


def _longest_key(records: list[Fields]) -> str:
    return next((key for key, _ in _word_counts(records).most_common(1)), "")
