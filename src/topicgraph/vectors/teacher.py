"""The pretrained sentence encoder that a student learns from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.support.matrices import Meanwhile, both, in_threads, unit
from topicgraph.text.strings import encodable
from topicgraph.vectors.eight_bits import ConvertedNetwork, PublishedNetwork, reading_cached
from topicgraph.vectors.hub import DownloadError, Pinned
from topicgraph.vectors.narrowing import narrowed
from topicgraph.vectors.sentences import NO_DOWNLOAD, SentenceEncoder

if TYPE_CHECKING:
    from tokenizers import Tokenizer

MAX_TOKENS = 128
MAX_SUBWORDS = 70_000  # of a student. With a byte a value, this keeps a saved model under 25 MB.
_BATCH_TOKENS = 512
_BLOCK = 256  # texts to tokenize at once: what is cut off a long one takes memory too
# E5 was trained with a prefix on every text, which its files do not record.
_E5 = re.compile(r"(?<![a-z0-9])e5[-_](small|base|large)(?![-_]instruct)", re.IGNORECASE)

ENGLISH = Pinned("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")
MULTILINGUAL = Pinned(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
)


class Table(Protocol):
    """A vector for each token. It need not be held as floats: an array is one kind."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, ids: np.ndarray, /) -> np.ndarray: ...


@dataclass(frozen=True)
class SomeRows:
    """The ``rows`` of a table, as a table."""

    table: Table
    rows: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return len(self.rows), *self.table.shape[1:]

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        return self.table[self.rows[ids]]


Lexicon = tuple["Tokenizer", Table]
"""A teacher's tokenizer, and the vector that it looks up for each token."""


class Teacher(Protocol):
    name: str

    def encode(self, texts: Sequence[str], meanwhile: Meanwhile = None) -> np.ndarray:
        """A vector of length one for each text. It may call ``meanwhile`` as its threads read."""

    def subwords(self) -> Lexicon | None:
        """``None`` for a teacher that lacks either part."""


def load_teacher(
    name: str | None, is_english: bool, device: str, texts: Sequence[str] | None = None
) -> Teacher:
    """The model with this name or in this folder; by default, the one for the language.

    It may load less if it is told all the ``texts`` that it and its student are to learn from.
    """
    if name not in (None, ENGLISH.repository):
        return TorchTeacher(str(name), device)
    try:
        return OnnxTeacher(ENGLISH if name or is_english else MULTILINGUAL, texts)
    except DownloadError as error:
        raise TopicGraphError(f"{error} ", NO_DOWNLOAD) from error


class OnnxTeacher:
    """A default teacher, in 8 bits, on the CPU. It starts in a fraction of torch's time."""

    def __init__(self, pinned: Pinned, texts: Sequence[str] | None = None) -> None:
        self.name = pinned.repository
        file = pinned.fetch("tokenizer.json")
        network = PublishedNetwork if pinned == ENGLISH else ConvertedNetwork
        cutting, self._network = both(
            lambda: _tokenizer(pinned, file, None if pinned == ENGLISH else texts),
            lambda: network(pinned),
        )
        self._tokenizer, self._ids = cutting  # The network's ids for its own, if they differ.

    def encode(self, texts: Sequence[str], meanwhile: Meanwhile = None) -> np.ndarray:
        self._tokenizer.enable_truncation(MAX_TOKENS)
        ids = []
        for start in range(0, len(texts), _BLOCK):
            block = list(map(encodable, texts[start : start + _BLOCK]))
            ids += [encoding.ids for encoding in self._tokenizer.encode_batch_fast(block)]
        # Texts of one length need no padding.
        order = sorted(range(len(ids)), key=lambda row: len(ids[row]))
        batches = []
        for length, group in groupby(order, lambda row: len(ids[row])):
            rows, size = [ids[row] for row in group], _BATCH_TOKENS // length
            batches += [np.array(rows[i : i + size]) for i in range(0, len(rows), size)]
        means = in_threads(self._mean, batches, meanwhile)
        return unit(np.vstack(means))[np.argsort(order)]

    def subwords(self) -> Lexicon:
        table = self._network.table()
        return self._tokenizer, table if self._ids is None else SomeRows(table, self._ids)

    def _mean(self, ids: np.ndarray) -> np.ndarray:
        return self._network.states(ids if self._ids is None else self._ids[ids]).mean(1)


def _tokenizer(
    pinned: Pinned, file: Path, texts: Sequence[str] | None
) -> tuple["Tokenizer", np.ndarray | None]:
    """The whole one; or one that is narrowed to some ``texts``, with its tokens' old ids."""
    from tokenizers import Tokenizer

    with reading_cached(pinned, file):
        if texts is None:
            tokenizer, ids = Tokenizer.from_file(str(file)), None
        else:
            config, ids = narrowed(file.read_bytes(), texts, MAX_SUBWORDS)
            tokenizer = Tokenizer.from_str(config)
    tokenizer.no_padding()
    return tokenizer, ids


class TorchTeacher:
    """Any sentence-transformers model, on a GPU if there is one."""

    def __init__(self, name_or_folder: str, device: str) -> None:
        self.name = name_or_folder
        self._encoder = SentenceEncoder(name_or_folder, device)
        self._network = self._encoder.network()
        self._transformer = getattr(self._network[0], "auto_model", None)
        if self._transformer is not None:  # Other kinds cost little for a long text.
            self._network.max_seq_length = min(self._network.max_seq_length or np.inf, MAX_TOKENS)
        needs_prefix = _E5.search(name_or_folder) and not self._network.default_prompt_name
        self._prefix = "query: " if needs_prefix else ""

    def encode(self, texts: Sequence[str], meanwhile: Meanwhile = None) -> np.ndarray:
        return self._encoder.encode([self._prefix + text for text in texts])

    def subwords(self) -> Lexicon | None:
        from tokenizers import Tokenizer

        first = self._network[0]
        tokenizer = getattr(first, "tokenizer", None)
        tokenizer = getattr(tokenizer, "backend_tokenizer", tokenizer)
        if self._transformer is None:
            embedding = getattr(first, "embedding", None)  # of a static encoder, such as model2vec
        else:
            embedding = self._transformer.get_input_embeddings()
        if embedding is None or not isinstance(tokenizer, Tokenizer):
            return None
        return tokenizer, embedding.weight.detach().float().cpu().numpy()
