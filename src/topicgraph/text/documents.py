"""What counts as a collection of documents, and as one document."""

import datetime
import numbers
import os
import sys
from collections.abc import Iterable, Mapping, Sequence, Set, Sized
from typing import Any

import numpy as np

from topicgraph.errors import TopicGraphError

MAX_DOCUMENT_LENGTH = 5_000_000
CHUNK_ROWS = 20_000
CHUNK_CHARACTERS = 3_000_000


def as_documents(docs: object) -> Iterable[Any]:
    """``docs`` as an iterable with one item a document. A generator is not consumed."""
    if isinstance(docs, str | bytes | os.PathLike):
        raise TopicGraphError(
            "Expected a list of documents but got one string. For a single text, pass [text]."
        )
    shape = getattr(docs, "shape", None)
    if shape is not None and len(shape) > 1:
        if tuple(shape[1:]) != (1,):
            raise TopicGraphError(
                f"Expected a list of documents but got a table of shape {tuple(shape)}. "
                "Pass its text column alone, as in table['text']."
            )
        return np.asarray(docs, dtype=object).ravel()
    if hasattr(docs, "to_pylist"):  # Arrow arrays iterate over wrappers, not strings.
        return docs.to_pylist()
    if shape == () or isinstance(docs, Mapping | Set) or not isinstance(docs, Iterable):
        raise TopicGraphError(
            f"Expected a list of documents but got {type(docs).__name__}. "
            "Pass a list of strings, or of token lists."
        )
    return docs


def as_document(doc: object, row: int) -> str | Sequence[object]:
    """One document as its text or its tokens. ``row`` is its position, for messages."""
    content = doc if isinstance(doc, str) else _content(doc)
    if content is None:
        raise TopicGraphError(
            f"The document in row {row} (counting from 0) is of type {type(doc).__name__}. "
            "Each document must be a string or a list of strings."
        )
    if len(content) > MAX_DOCUMENT_LENGTH:
        unit = "characters" if isinstance(content, str) else "tokens"
        raise TopicGraphError(
            f"The document in row {row} (counting from 0) has {len(content):,} {unit}, and the "
            f"limit is {MAX_DOCUMENT_LENGTH:,}. Split it into several documents."
        )
    return content


def checked_documents(docs: Iterable[object]) -> list[Any]:
    """``as_document`` of each. Strings, which they mostly are, are checked all at once."""
    given: list[Any] = list(docs)
    if set(map(type, given)) == {str} and max(map(len, given)) <= MAX_DOCUMENT_LENGTH:
        return given
    return [as_document(doc, row) for row, doc in enumerate(given)]


def chunk_rows(documents: Sequence[Sized]) -> list[slice]:
    """The documents in chunks, which take about the same memory however long the texts are.

    No documents are one empty chunk.
    """
    return chunks_by_length(np.fromiter(map(len, documents), np.int64, len(documents)))


def chunks_by_length(lengths: np.ndarray) -> list[slice]:
    """The same, given the documents' lengths."""
    starts = np.append(0, np.cumsum(lengths))
    chunks = []
    start = 0
    while start < len(lengths):
        full = int(np.searchsorted(starts, starts[start] + CHUNK_CHARACTERS))
        chunks.append(slice(start, min(full, start + CHUNK_ROWS, len(lengths))))
        start = chunks[-1].stop
    return chunks or [slice(0, 0)]


def cell_text(cell: object) -> str | None:
    """A single value as text: ``""`` if it is missing, ``None`` if it is not a single value."""
    if isinstance(cell, str):
        return str(cell)
    pandas = sys.modules.get("pandas")
    if cell is None or (pandas and cell is pandas.NA):
        return ""
    if not isinstance(cell, numbers.Number | datetime.date | datetime.time | np.bool_):
        return None
    if cell != cell:  # NaN and NaT
        return ""
    # pandas turns a column of whole numbers into floats as soon as one cell is blank.
    return str(cell).removesuffix(".0")


def _content(doc: object) -> str | Sequence[object] | None:
    if isinstance(doc, Sequence) and not isinstance(doc, bytes | bytearray):
        return doc
    if isinstance(doc, np.ndarray) and doc.ndim == 1:
        return doc.tolist()
    return cell_text(doc)
