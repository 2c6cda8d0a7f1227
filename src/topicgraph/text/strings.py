"""Users' text, made fit to store and to show."""

import re
import zlib
from collections.abc import Sequence
from itertools import filterfalse
from string import punctuation

_SURROGATES = re.compile("[\ud800-\udfff]")
# Terminal escapes, and the marks that would reverse the text that follows them.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PUNCTUATION_TO_SPACES = bytes.maketrans(punctuation.encode(), b" " * len(punctuation))


def text_hash(text: str) -> int:
    """32 bits that are the same in every process, for an order that follows from the texts."""
    return zlib.crc32(text.encode("utf-8", "replace"))


def gist(text: str) -> str:
    """What copies of a text have in common, whatever their case, punctuation and numbers."""
    spaced = text.lower().encode(errors="surrogatepass").translate(_PUNCTUATION_TO_SPACES)
    words = spaced.decode(errors="surrogatepass").split()
    return " ".join(filterfalse(str.isdecimal, words)) or text


def as_text(document: str | Sequence[str]) -> str:
    """A string as it is, or a token list joined by spaces."""
    return document if isinstance(document, str) else " ".join(map(str, document))


def encodable(text: str) -> str:
    """Replace lone surrogates, which neither UTF-8 nor pandas' strings can hold."""
    if text.isascii():
        return text
    try:
        text.encode()  # Ten times as fast as a search.
    except UnicodeEncodeError:
        return _SURROGATES.sub("\ufffd", text)
    return text


def single_spaced(text: str) -> str:
    """With one space for each stretch of white space, and none at either end."""
    # The space is the only white space that is printable.
    return text.strip() if text.isprintable() and "  " not in text else " ".join(text.split())


def one_line(text: str, limit: int = 200) -> str:
    """At most ``limit`` characters, with no line break or control character."""
    printable = text if text.isprintable() else _CONTROLS.sub(" ", encodable(text))
    return clipped(single_spaced(printable), limit)


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def counted(count: int, noun: str) -> str:
    """``1 topic`` or ``1,200 topics``."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
