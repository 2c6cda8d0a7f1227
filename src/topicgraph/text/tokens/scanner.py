"""One pass over documents that leaves integers behind, never the words of the whole corpus."""

import struct
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.corpus import Corpus
from topicgraph.text.documents import as_document, as_documents, cell_text
from topicgraph.text.tokens.markup import strip_markup
from topicgraph.text.tokens.memo import Memo
from topicgraph.text.tokens.tokenizer import BREAK

_pack_id = struct.Struct("=i").pack


@dataclass(frozen=True)
class Scan:
    """Documents before any word is filtered out.

    Attributes:
        corpus: Every token, as an index into ``words``.
        words: The distinct words, in order of appearance.
        is_text: For each document, whether it came as a string and not as tokens.
        is_blank: For each document, whether it held nothing but whitespace.
        breaks: The tokens that a ``BREAK`` stood before.
    """

    corpus: Corpus
    words: list[str]
    is_text: np.ndarray
    is_blank: np.ndarray
    breaks: np.ndarray

    @cached_property
    def in_text(self) -> np.ndarray:
        """For each token, whether it came in a string."""
        return np.repeat(self.is_text, self.corpus.lengths)


class _WordIds(dict[Any, bytes]):
    """A word's id, packed, so that one ``bytes.join`` turns a document into an array."""

    def __missing__(self, token: object) -> bytes:
        word = token if type(token) is str else cell_text(token)
        if word is None:
            raise TypeError(token)
        return self.setdefault(word, _pack_id(len(self))) if word else b""


def scan(docs: Iterable[object], split: Callable[[str], list[str]]) -> Scan:
    """Read ``docs`` once. ``split`` gives the words of a whitespace-free piece of a string."""
    word_ids = _WordIds()
    of_word = word_ids.__getitem__
    # Most pieces recur, and skip the tokenizer's rules.
    of_piece = Memo(lambda piece: b"".join(map(of_word, split(piece)))).__getitem__
    packed, is_text, is_blank, ends = bytearray(), bytearray(), bytearray(), [0]
    for row, doc in enumerate(as_documents(docs)):
        content = as_document(doc, row)
        if isinstance(content, str):
            packed += b"".join(map(of_piece, strip_markup(content).split()))
            is_text.append(True)
            is_blank.append(not content or content.isspace())
        else:
            try:
                packed += b"".join(map(of_word, content))
            except TypeError:
                raise TopicGraphError(
                    f"The token list in row {row} (counting from 0) holds something that is not "
                    "a word. Each document must be a string or a flat list of strings."
                ) from None
            is_text.append(False)
            is_blank.append(len(packed) == ends[-1])
        ends.append(len(packed))
    token_ids = np.frombuffer(packed, np.int32)
    corpus = Corpus(token_ids, np.array(ends, np.int64) // token_ids.itemsize, len(word_ids))
    texts, blanks = np.frombuffer(is_text, bool), np.frombuffer(is_blank, bool)
    corpus, words, breaks = _without_breaks(corpus, list(word_ids), texts)
    return Scan(corpus, words, texts, blanks, breaks)


def _without_breaks(
    corpus: Corpus, words: list[str], is_text: np.ndarray
) -> tuple[Corpus, list[str], np.ndarray]:
    if BREAK not in words:
        return corpus, words, np.empty(0, np.int64)
    mark = words.index(BREAK)
    is_mark = corpus.token_ids == mark
    is_break = is_mark & np.repeat(is_text, corpus.lengths)
    corpus, breaks = keep_tokens(corpus, ~is_break), np.flatnonzero(is_break)
    if len(breaks) == np.count_nonzero(is_mark):  # Otherwise it is also one of the user's tokens.
        del words[mark]
        corpus = Corpus(corpus.token_ids - (corpus.token_ids > mark), corpus.offsets, len(words))
    return corpus, words, breaks - np.arange(len(breaks))


def keep_tokens(corpus: Corpus, keep: np.ndarray) -> Corpus:
    """The same documents with only the tokens where ``keep`` is true."""
    kept = np.flatnonzero(keep)
    return Corpus(corpus.token_ids[kept], np.searchsorted(kept, corpus.offsets), corpus.num_words)
