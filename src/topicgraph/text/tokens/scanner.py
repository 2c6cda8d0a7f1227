"""One pass over documents that leaves integers behind, never the words of the whole corpus."""

import struct
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, filterfalse, repeat
from operator import not_
from typing import Any

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.corpus import Corpus
from topicgraph.text.documents import as_documents, cell_text, checked_documents, chunk_rows
from topicgraph.text.tokens.markup import strip_markup
from topicgraph.text.tokens.memo import Memo
from topicgraph.text.tokens.spaced import Spaced
from topicgraph.text.tokens.tokenizer import BREAK

_pack_id = struct.Struct("=i").pack
_MANY = 200  # documents, from which on it pays to find their distinct pieces first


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
    documents = checked_documents(as_documents(docs))
    word_ids = _WordIds()
    of_word = word_ids.__getitem__

    def pack(stretch: str) -> bytes:
        return b"".join([of_word(word) for piece in stretch.split() for word in split(piece)])

    # What stands between two spaces mostly recurs, and skips the tokenizer's rules.
    of_stretch = Memo(pack).__getitem__

    def of_document(row: int) -> bytes:
        if isinstance(content := documents[row], str):
            return b"".join(map(of_stretch, strip_markup(content).split()))
        return _of_tokens(content, of_word, row)

    is_text = np.array([isinstance(document, str) for document in documents], bool)
    packed = bytearray()
    lengths = []
    for rows in chunk_rows(documents):
        if len(documents) >= _MANY and is_text[rows].all():
            texts: Any = documents[rows]
            spaced = Spaced.of(list(map(strip_markup, texts)))
            block = spaced.replaced(_of_stretches(spaced.words, split, word_ids))
        else:
            block = Corpus.from_packed(list(map(of_document, range(rows.start, rows.stop))))
        packed += block.token_ids.data
        lengths.append(block.lengths)
    offsets = np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int64)
    corpus = Corpus(np.frombuffer(packed, np.int32), offsets, len(word_ids))
    is_space = [isinstance(doc, str) and not doc.strip() for doc in documents]
    is_blank = np.where(is_text, np.array(is_space, bool), corpus.lengths == 0)
    corpus, words, breaks = _without_breaks(corpus, list(word_ids), is_text)
    return Scan(corpus, words, is_text, is_blank, breaks)


def _of_stretches(
    stretches: list[str], split: Callable[[str], list[str]], word_ids: _WordIds
) -> Corpus:
    """Each one's words. Most stretches are new, so no Python runs for one but ``split``.

    No list is kept for one either: so many would set off the garbage collector again and again.
    """
    pieces = chain.from_iterable(map(str.split, stretches))
    each_then_end = chain.from_iterable(zip(map(split, pieces), repeat([""])))
    words = list(chain.from_iterable(each_then_end))
    is_end = np.fromiter(map(not_, words), bool, len(words))
    words = list(filter(None, words))
    new = list(filterfalse(word_ids.__contains__, dict.fromkeys(words)))
    word_ids.update(zip(new, map(_pack_id, count(len(word_ids))), strict=False))
    ids = np.frombuffer(b"".join(map(word_ids.__getitem__, words)), np.int32)
    of_pieces = np.append(0, np.flatnonzero(is_end) - np.arange(is_end.sum()))
    offsets = of_pieces[np.cumsum([0, *map(len, map(str.split, stretches))])]
    return Corpus(ids, offsets, len(word_ids))


def _of_tokens(tokens: Sequence[object], of_word: Callable[[Any], bytes], row: int) -> bytes:
    try:
        return b"".join(map(of_word, tokens))
    except TypeError:
        raise TopicGraphError(
            f"The token list in row {row} (counting from 0) holds something that is not "
            "a word. Each document must be a string or a flat list of strings."
        ) from None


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
