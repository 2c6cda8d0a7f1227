"""The ``text.*`` settings."""

import numbers
import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from topicgraph.errors import TopicGraphError
from topicgraph.text.languages import language_codes
from topicgraph.wording import Setting


@dataclass(frozen=True)
class TextOptions:
    """How texts become words. A limit that is ``None`` is chosen to suit the corpus.

    Attributes:
        language: Whose stop words to remove: ``"auto"``, ``"none"``, or one or more ISO 639-1
            codes or English names.
        stop_words: Further stop words: a list, or the path of a file with one a line.
        min_df: Keep words in at least this many documents; a float is a share of them.
        max_df: Keep words in at most this many documents; a float is a share of them.
        max_words: Keep at most this many words, those in the most documents.
        letters_only: Words are runs of two or more letters, as in the papers.
        keep: The kinds of text that are not to be removed, such as ``"boilerplate"``.
        uses_rare_words: Not the user's to set: whether the model can use a word of one document.
    """

    language: str | Sequence[str] = "auto"
    stop_words: Sequence[str] | str | None = None
    min_df: int | float | None = None
    max_df: int | float | None = None
    max_words: int | None = None
    letters_only: bool = False
    keep: Collection[str] = ()
    uses_rare_words: bool = False

    def __post_init__(self) -> None:
        language_codes(self.language)
        if not isinstance(self.stop_words, Collection | os.PathLike | None):
            raise self._invalid("stop_words", "a list of words, or a file with one a line")
        for name in ("min_df", "max_df"):
            limit = getattr(self, name)
            if not (limit is None or _is_count(limit) or is_share(limit)):
                raise self._invalid(name, "a number of documents (5) or a share of them (0.5)")
        if not (self.max_words is None or _is_count(self.max_words)):
            raise self._invalid("max_words", "a whole number, 1 or more")
        if self.letters_only not in (True, False):
            raise self._invalid("letters_only", "true or false")

    def _invalid(self, name: str, expected: str) -> TopicGraphError:
        return TopicGraphError(
            Setting(f"text.{name}"), f" must be {expected}, not {getattr(self, name)!r}."
        )


def is_share(value: object) -> bool:
    """Whether a limit is a share of the documents. As in scikit-learn, 1.0 is and 1 is not."""
    is_float = isinstance(value, numbers.Real) and not isinstance(value, numbers.Integral)
    return is_float and 0 <= float(value) <= 1  # type: ignore[arg-type]


def _is_count(value: object) -> bool:
    return isinstance(value, numbers.Integral) and not isinstance(value, bool) and int(value) >= 1
