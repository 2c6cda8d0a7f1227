"""The constants that a saved model's reading of a text depends on, and that it records."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from topicgraph.errors import TopicGraphError
from topicgraph.text.tokens.tokenizer import MAX_WORD_LENGTH

# Raise it with any change to the words that a text gives, and keep the old rules for old models.
# Version 1 cut Thai words at the vowel "am", and kept apart the forms that ``stems`` now joins in
# Turkish, Korean and Hindi.
VERSION = 2


@dataclass(frozen=True)
class Rules:
    """How a preprocessor reads.

    Attributes:
        version: Stands for the rules that are code: markup, the tokenizer, word forms.
        max_word_length: Longer words are dropped.
    """

    version: int = VERSION
    max_word_length: int = MAX_WORD_LENGTH

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        """The inverse of ``to_dict``."""
        if state["version"] not in range(1, VERSION + 1):
            raise TopicGraphError(
                f"The model reads text by version {state['version']!r} of the tokenizer's rules, "
                f"and this release knows them up to version {VERSION}. Upgrade topicgraph."
            )
        length = state["max_word_length"]
        if not (type(length) is int and 0 < length <= 1_000):
            raise ValueError("the longest word's length is out of range")
        return cls(state["version"], length)
