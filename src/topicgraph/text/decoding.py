"""Bytes to text, by one call of chardet."""

import io
import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain, filterfalse, islice
from statistics import median_high

# What people's programs save text in. Left to choose among all that it knows, chardet takes
# English with one accent for a DOS or Mac code page, and "+AGE-" or "~{" for an escape.
_ENCODINGS = """
    utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be ascii cp1250 cp1251 cp1252
    cp1253 cp1254 cp1255 cp1256 cp1257 cp874 koi8-r cp932 euc-jp gb18030 big5 cp949
"""
# These rest on valid bytes or on a byte-order mark. Any other is a guess, which the user is told.
CERTAIN_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-32")
_SAMPLE_LINES = 200
# A line's shape has a letter for each byte: the range that it lies in.
_SHAPE = b"a" * 128 + b"b" * 64 + b"c" * 32 + b"d" * 16 + b"e" * 16
_PATTERN = re.compile(rb"[b-e]b*")


def find_encoding(content: bytes | Iterable[bytes]) -> str:
    """The Python codec for some bytes, or for a file's lines."""
    import chardet

    lines = io.BytesIO(content) if isinstance(content, bytes) else content
    sample = _sample(lines)
    found = chardet.detect(
        sample, max_bytes=len(sample) + 1, include_encodings=_ENCODINGS.split(), compat_names=False
    )
    # chardet names no encoding for what starts like another format, as "BMW" does like a bitmap.
    return (found["encoding"] or "utf-8").replace("ascii", "utf-8")


def _sample(lines: Iterable[bytes]) -> bytes:
    """The first lines, and the next ones beyond ASCII, without those that are unlike the rest.

    chardet rules an encoding out for one byte that does not fit, so a damaged line must not count.
    """
    rest = iter(lines)
    sample = list(islice(rest, _SAMPLE_LINES))
    if any(b"\0" in line for line in sample):  # A byte is then less than a character.
        return b"".join(sample)
    sample += islice(filterfalse(bytes.isascii, rest), _SAMPLE_LINES)
    patterns = [set(_PATTERN.findall(line.translate(_SHAPE))) for line in sample]
    counts = Counter(chain.from_iterable(patterns))
    rarest = {n: min(counts[p] for p in found) for n, found in enumerate(patterns) if found}
    usual = median_high(rarest.values() or [0])
    odd = {number for number, count in rarest.items() if number and 2 * count <= usual}
    return b"".join(line for number, line in enumerate(sample) if number not in odd)
