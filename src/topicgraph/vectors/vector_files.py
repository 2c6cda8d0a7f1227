"""GloVe and word2vec files, read as a stream that keeps only the words asked for.

gensim's reader parses and holds every row, and fails on blank lines and on words with spaces.
"""

import bz2
import gzip
import io
import logging
import lzma
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.decoding import CERTAIN_ENCODINGS, find_encoding
from topicgraph.wording import hint

Entries = Iterator[tuple[str, np.ndarray]]

# Far more than a word and its numbers need; a longer line is not read into memory.
_MAX_ENTRY_BYTES = 2**20
_HEADER = re.compile(r"\s*(\d+)[ \t]+(\d+)\s*")
# Only ASCII separates fields: published files have words with a no-break space in them.
_FIELD = re.compile(r"[^ \t\r\n]+")
_NOT_TEXT = re.compile(rb"[\x00-\x08\x0e-\x19]")
_DECIMAL = re.compile(r"-?\d*\.\d+(e[-+]?\d+)?")


def read_vectors(path: Path, vocabulary: Sequence[str]) -> dict[str, np.ndarray]:
    """The vector of each word that the file has: as spelled, or else in another case."""
    first_words = {_fold(_first_field(word)) for word in vocabulary}
    exact: dict[str, np.ndarray] = {}
    folded: dict[str, np.ndarray] = {}
    try:
        with _open(path) as stream:
            for word, vector in _entries(stream, lambda first: _fold(first) in first_words):
                if not np.isfinite(vector).all():
                    raise ValueError(f"the vector of '{word}' is not finite")
                exact.setdefault(word, vector)
                folded.setdefault(_fold(word), vector)
    except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise TopicGraphError(
            f"Cannot read the word vectors in {path}: {getattr(error, 'strerror', 0) or error}.\n",
            hint("Set {word_vectors.path} to a whole file in GloVe's or word2vec's format."),
        ) from error
    known = [word for word in vocabulary if _fold(word) in folded]
    return {word: exact.get(word, folded[_fold(word)]) for word in known}


def _fold(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


def _first_field(line: str) -> str:
    field = _FIELD.search(line)
    return field[0] if field else ""


def _open(path: Path) -> Any:
    """The file's bytes, decompressed according to its content.

    smart_open and fsspec go by the name alone, and the first opens no zip.
    """
    with path.open("rb") as stream:
        magic = stream.read(10)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.open(path)
    if magic.startswith(b"BZh") and magic.endswith(b"1AY&SY"):
        return bz2.open(path)
    if magic.startswith(b"\xfd7zXZ"):
        return lzma.open(path)
    if magic.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
            if len(names) != 1:
                raise ValueError(f"it holds {len(names)} files, so unpack the one that you want")
            return archive.open(names[0])
    return path.open("rb")


def _entries(stream: BinaryIO, is_wanted: Callable[[str], bool]) -> Entries:
    start = stream.read(2**16)
    stream.seek(0)
    first_line, _, rest = start.partition(b"\n")
    header = _HEADER.fullmatch(first_line.decode("latin-1"))
    if header and _is_binary(rest, int(header[2])):
        stream.readline()
        return _binary_entries(stream, int(header[1]), int(header[2]), is_wanted)
    encoding = find_encoding(start)
    if re.match(rb"\x80[\x02-\x05]", start) or "\0" in first_line.decode(encoding, "ignore"):
        raise ValueError("it is in another format (gensim exports with save_word2vec_format)")
    if encoding not in CERTAIN_ENCODINGS:
        logging.getLogger(__name__).warning(
            "The word vectors were read as %s. If words are missed, save them as UTF-8.", encoding
        )
    return _text_entries(stream, encoding, is_wanted)


def _is_binary(body: bytes, size: int) -> bool:
    """Whether the first word is followed by raw floats and not by written ones."""
    numbers = body.partition(b" ")[2][: 4 * size]
    return bool(_NOT_TEXT.search(numbers)) or not numbers.partition(b"\n")[0].isascii()


def _binary_entries(
    stream: BinaryIO, count: int, size: int, is_wanted: Callable[[str], bool]
) -> Entries:
    buffer, start = b"", 0
    for row in range(count):
        if len(buffer) - start < _MAX_ENTRY_BYTES:
            buffer, start = buffer[start:] + stream.read(8 * _MAX_ENTRY_BYTES), 0
        space = buffer.find(b" ", start)
        end = space + 1 + 4 * size
        if space < 0 or end > len(buffer):
            raise ValueError(f"it ends after {row:,} of its {count:,} words")
        word = buffer[start:space].lstrip(b"\n").decode(errors="replace")
        if is_wanted(word):
            yield word, np.frombuffer(buffer[space + 1 : end], "<f4")
        start = end


def _text_entries(stream: BinaryIO, encoding: str, is_wanted: Callable[[str], bool]) -> Entries:
    with io.TextIOWrapper(stream, encoding, errors="replace") as text:
        lines = enumerate(iter(lambda: text.readline(_MAX_ENTRY_BYTES), ""), 1)
        filled = ((number, line) for number, line in lines if not line.isspace())
        first = next(filled, (1, ""))
        header = _HEADER.fullmatch(first[1])
        size = int(header[2]) if header else len(_FIELD.findall(first[1])) - 1
        if size < 1:
            raise ValueError("it does not start with a word and numbers, separated by spaces")
        for number, line in filled if header else chain([first], filled):
            if is_wanted(_first_field(line)):
                yield _parse_line(line, size, number)


def _parse_line(line: str, size: int, number: int) -> tuple[str, np.ndarray]:
    fields = _FIELD.findall(line)
    word, numbers = fields[:-size], fields[-size:]
    fault = ValueError(f"line {number:,} is not a word and {size} numbers")
    if not word or (len(word) > 1 and _DECIMAL.fullmatch(word[-1])):
        raise fault
    try:
        return " ".join(word), np.array(numbers, np.float32)
    except ValueError:
        raise fault from None
