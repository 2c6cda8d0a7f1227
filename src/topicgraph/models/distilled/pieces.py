"""The pieces that a student reads a text as. Unlike words, they also cover typos and new words."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np
import regex
from scipy import sparse

from topicgraph.models.distilled.subwords import Subwords
from topicgraph.text.corpus import Corpus
from topicgraph.text.strings import encodable
from topicgraph.text.terms.lookup import Lookup
from topicgraph.text.tokens.spaced import Spaced
from topicgraph.text.tokens.tokenizer import normalize

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_MAX_CHARACTERS = 20_000
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_TO_SPACES = "".join(c if c.isalnum() else " " for c in map(chr, range(128)))
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
# From here on, Unicode has the scripts in which one or two characters make a word.
_FIRST_IDEOGRAPH = 0x2E80


@dataclass(frozen=True, eq=False)
class Pieces:
    """A teacher's subwords or, without a ``tokenizer``, runs of characters.

    Attributes:
        known: The sorted token ids, or hashes of runs, that the student has a vector for.
        tokenizer: The teacher's, as compressed JSON.
        max_characters: How much of a text is read.
    """

    known: np.ndarray
    tokenizer: bytes = b""
    max_characters: int = _MAX_CHARACTERS

    @classmethod
    def of_tokenizer(cls, tokenizer: "Tokenizer", texts: Sequence[str], limit: int) -> Self:
        """The tokens of ``texts``, then the commonest others that are in their alphabet."""
        tokenizer.no_padding()
        tokenizer.no_truncation()
        packed = zlib.compress(tokenizer.to_str().encode(), 1)
        special = set(tokenizer.get_added_tokens_decoder())
        subwords = Subwords(tokenizer)
        size = tokenizer.get_vocab_size(with_added_tokens=False)
        if size > limit:
            tokens = list(map(tokenizer.id_to_token, range(size)))  # get_vocab is far slower.
            used = set(subwords.read(Spaced.of(texts).shortened(_MAX_CHARACTERS))[0].tolist())
            letters = set("".join(tokens[i] for i in used if i < size))
            others = [i for i, token in enumerate(tokens) if token and letters.issuperset(token)]
            kept = used | set(others[: max(limit - len(used), 0)])
        else:
            kept = set(tokenizer.get_vocab(with_added_tokens=False).values())
        self = cls(np.array(sorted(kept - special), np.uint64), packed)
        vars(self)["_subwords"] = subwords
        return self

    @classmethod
    def of_characters(cls, texts: Sequence[str], limit: int) -> Self:
        """The commonest runs among those that occur twice."""
        runs, counts = np.unique(_runs(texts, _MAX_CHARACTERS)[0], return_counts=True)
        best = np.argsort(-counts, kind="stable")[: min(limit, max((counts > 1).sum(), 1))]
        return cls(np.sort(runs[best]))

    def __getstate__(self) -> dict:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _subwords(self) -> Subwords:
        from tokenizers import Tokenizer

        return Subwords(Tokenizer.from_str(zlib.decompress(self.tokenizer).decode()))

    @cached_property
    def _lookup(self) -> Lookup:
        return Lookup(self.known)

    def is_whole(self, word: str) -> bool:
        """Whether the teacher has one piece for ``word``."""
        return self._subwords.is_whole(word)

    def read(self, texts: Sequence[str]) -> Corpus:
        """Each text's known pieces, as indices into ``known``."""
        if self.tokenizer:
            return self.read_spaced(Spaced.of(texts))
        return self._lookup.known_tokens(*_runs(texts, self.max_characters))

    def read_spaced(self, spaced: Spaced) -> Corpus:
        """The same, with a tokenizer, for texts that have been cut at their spaces already."""
        found = self._subwords.read(spaced.shortened(self.max_characters))
        return self._lookup.known_tokens(*found)

    def unknown(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each text's share of unknown runs, and the sum of 128 signs that each of those hashes to.

        Texts that share new words get similar sums, and others nearly orthogonal ones.
        """
        runs, offsets = _runs(texts, self.max_characters)
        is_unknown = ~self._lookup.find(runs)[0]
        owners = np.repeat(np.arange(len(texts)), np.diff(offsets))[is_unknown]
        distinct, columns = np.unique(runs[is_unknown], return_inverse=True)
        first = (distinct ^ distinct >> np.uint64(29)) * _MULTIPLIER
        second = (first ^ first >> np.uint64(32)) * _MULTIPLIER
        third = (second ^ second >> np.uint64(29)) * _MULTIPLIER
        bits = np.unpackbits(np.column_stack([second, third]).astype("<u8").view(np.uint8), axis=1)
        entries = (np.ones(len(owners), np.float32), (owners, columns))
        counts = sparse.csr_array(entries, shape=(len(texts), len(distinct)))
        return counts.sum(1) / np.maximum(np.diff(offsets), 1), counts @ (2 * bits - np.float32(1))


def _words(text: str) -> list[str]:
    text = normalize(text)
    return text.translate(_TO_SPACES).split() if text.isascii() else _WORD.findall(text)


def _runs(texts: Sequence[str], length: int) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of all runs of four characters, and of one and two ideographs."""
    padded = [f" {' '.join(_words(text[:length]))} \0" for text in texts]
    codes = np.frombuffer(encodable("".join(padded)).encode("utf-32-le"), np.uint32)
    edges = np.cumsum([0, *map(len, padded)])
    is_ideograph = codes >= _FIRST_IDEOGRAPH
    is_letter = (codes > 0) & ~is_ideograph
    runs, offsets = _runs_of(codes, is_letter, 4, edges)
    if is_ideograph.any():
        for width in (2, 1):
            more, more_offsets = _runs_of(codes, is_ideograph, width, edges)
            runs = np.insert(runs, np.repeat(offsets[1:], np.diff(more_offsets)), more)
            offsets += more_offsets
    return runs, offsets


def _runs_of(
    codes: np.ndarray, is_allowed: np.ndarray, width: int, edges: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The hashes of the runs of one width, and the offsets of the texts that ``edges`` divide."""
    count = max(len(codes) - width + 1, 0)
    hashes, is_run = np.full(count, width, np.uint64), np.ones(count, bool)
    for step in range(width):
        hashes *= _MULTIPLIER
        hashes += codes[step : step + count]
        is_run &= is_allowed[step : step + count]
    starts = np.flatnonzero(is_run)
    return hashes[starts], np.searchsorted(starts, edges)
