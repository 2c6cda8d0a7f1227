"""A passage that recurs across unrelated texts is not a theme.

A passage is a whole line or sentence, or the words that open or end a text. Only its hash is kept.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Self

import numpy as np
from scipy import sparse

from topicgraph.text.in_bulk import text_hashes
from topicgraph.text.strings import text_hash
from topicgraph.text.tokens.tokenizer import tokenize

# A passage must be in this many different texts, and in this share of them. A text's subject
# tends to come first, so an opening needs more.
MIN_TEXTS = 8
_LINE_SHARE, _ENDING_SHARE, _OPENING_SHARE = 0.01, 0.02, 0.05
# With so many, neither a line of its own nor a place at the edge need mark it.
_UNMARKED_SHARE = 0.2
# In bytes, which is fair to Chinese. An ending that starts inside a sentence must be a long one.
_SHORTEST, _SHORTEST_UNMARKED = 20, 60
_MOST_WORDS = 400
# How much more alike than other texts those that hold a passage may be.
_MAX_LIKENESS, _CHANCE = 1.5, 0.01
_MAX_PASSES = 4

_WORD = re.compile(r"[^\s。！？]++[。！？]*+\s*+|[。！？]++\s*+")
_ENDS_SENTENCE = re.compile(r"[.!?:\]。！？।]\s*\Z|\n")
_AFTER_SENTENCE = re.compile(r"(?<=[.!?।] )|(?<=[。！？\n])")
_NUMBER = re.compile(r"\d\d*")  # Unlike \d+, this lets the scan skip to the next digit.

_OPENING, _ENDING = 1, -1
# The characters that are spelt for a tag, and those of them that it is made of.
_OUTERMOST = {_OPENING: (slice(40), slice(8)), _ENDING: (slice(-40, None), slice(-8, None))}

Spares = Callable[[str, float], bool]
"""Whether a passage is no boilerplate, although this share of unrelated texts hold it."""
_Candidate = tuple[str, "Passages", list[int]]  # A passage, its hash, and the rows that hold it.


def spares_nothing(passage: str, share: float) -> bool:
    return False


def fingerprint(passage: str) -> str:
    """A hash that is the same in every process, whatever the case, spacing and numbers."""
    return hashlib.blake2b(_spelling(passage).encode(errors="replace"), digest_size=8).hexdigest()


@dataclass(frozen=True)
class Passages:
    """The hashes of recurring passages.

    Attributes:
        lines: Whole lines.
        edges: Openings and endings: the side, a tag of the outermost word by which to look one
            up, the number of words, and the hash.
        sentences: Whole sentences, wherever they stand.
    """

    lines: frozenset[str] = frozenset()
    edges: frozenset[tuple[int, int, int, str]] = frozenset()
    sentences: frozenset[str] = frozenset()

    @classmethod
    def find(cls, texts: Sequence[str], spares: Spares = spares_nothing) -> Self:
        """The boilerplate of some distinct texts."""
        found = cls()
        # Taking one footer off may show another.
        for _ in range(_MAX_PASSES):
            more = _find_once(texts, spares)
            if not more:
                break
            found = cls.union([found, more])
            texts = list(dict.fromkeys(map(more.remove, texts)))
        return found

    @classmethod
    def union(cls, passages: Sequence["Passages"]) -> Self:
        return cls(
            frozenset(line for passage in passages for line in passage.lines),
            frozenset(edge for passage in passages for edge in passage.edges),
            frozenset(sentence for passage in passages for sentence in passage.sentences),
        )

    def __bool__(self) -> bool:
        return bool(self.lines or self.edges or self.sentences)

    def rows_to_read(self, texts: Sequence[str]) -> Sequence[int]:
        """The texts that may hold one of the passages."""
        if self.sentences:
            return range(len(texts))
        may_hold = np.array([bool(self.lines) and "\n" in text for text in texts], bool)
        for side, lengths in self._lengths.items():
            may_hold |= np.isin(_tags(texts, side), list(lengths))
        return np.flatnonzero(may_hold).tolist()

    def remove(self, text: str) -> str:
        """``text`` without the passages, unless they are all that it says."""
        rest = self._cut(text)
        return rest if rest is text or any(map(str.isalpha, rest)) else text

    def _cut(self, text: str) -> str:
        for _ in range(_MAX_PASSES):
            before = text
            for side in self._lengths:
                text = self._cut_edge(text, side)
            if self.lines and "\n" in text:
                text = _without(self.lines, text, text.split("\n"), "\n")
            if self.sentences:
                text = _without(self.sentences, text, _AFTER_SENTENCE.split(text), "")
            if text is before:
                break
        return text

    def _cut_edge(self, text: str, side: int) -> str:
        tag = _tag(text, side)
        if lengths := self._lengths[side].get(tag):
            words = _WORD.findall(text)
            for length in lengths:
                cut = length if side == _OPENING else max(len(words) - length, 0)
                passage, rest = (words[:cut], words[cut:])[::side]
                if (side, tag, length, fingerprint("".join(passage))) in self.edges:
                    return "".join(rest).strip()
        return text

    @cached_property
    def _lengths(self) -> dict[int, dict[int, list[int]]]:
        """For each side and tag, the lengths to try, longest first."""
        lengths: dict[int, dict[int, list[int]]] = {}
        for side, tag, length in sorted({edge[:3] for edge in self.edges}, reverse=True):
            lengths.setdefault(side, {}).setdefault(tag, []).append(length)
        return lengths


def are_unrelated(texts: Sequence[str], groups: Sequence[Sequence[int]]) -> list[bool]:
    """For each group of rows, whether its texts are hardly more like each other than like all."""
    if not groups:
        return []
    vectors = _unit_vectors(texts)
    everything = vectors.sum(axis=0)
    verdicts = []
    for rows in groups:
        members = vectors[list(rows)]
        total, with_themselves = members.sum(axis=0), (members.data**2).sum()
        within = (total @ total - with_themselves) / (len(rows) * (len(rows) - 1))
        overall = (total @ everything - with_themselves) / (len(rows) * (len(texts) - 1))
        verdicts.append(bool(within <= _MAX_LIKENESS * overall + _CHANCE))
    return verdicts


def _without(hashes: frozenset[str], text: str, pieces: list[str], separator: str) -> str:
    """The very same ``text`` if none of its ``pieces`` has one of the hashes."""
    kept = [piece for piece in pieces if not piece or fingerprint(piece) not in hashes]
    return separator.join(kept).strip() if len(kept) < len(pieces) else text


def _find_once(texts: Sequence[str], spares: Spares) -> Passages:
    words = [_WORD.findall(text) for text in texts]
    edges = (_common_edges(words, side) for side in (_OPENING, _ENDING))
    candidates = {
        hashed: rows
        for passage, hashed, rows in chain(_common_lines(texts), _common_sentences(texts), *edges)
        if not spares(passage, len(rows) / len(texts))
    }
    if not candidates:
        return Passages()
    # What some write as their whole text is an answer, wherever else it turns up.
    alone = set(map(fingerprint, texts))
    every = Passages.union(list(candidates))
    rests = [every._cut(text) for text in texts]
    says_more = [any(map(str.isalpha, rest)) for rest in rests]
    holders = {}
    for passage, rows in candidates.items():
        distinct = list({rests[row]: row for row in rows if says_more[row]}.values())
        hashes = {*passage.lines, *passage.sentences, *(edge[3] for edge in passage.edges)}
        is_answer = hashes <= alone and len(rows) < len(texts) / 10
        if len(distinct) >= max(MIN_TEXTS, len(rows) / 2) and not is_answer:
            holders[passage] = distinct
    verdicts = are_unrelated(rests, list(holders.values()))
    found = [
        passage for passage, is_unrelated in zip(holders, verdicts, strict=True) if is_unrelated
    ]
    if found and _are_the_themes(texts, Passages.union(found)):
        found = [passage for passage in found if len(candidates[passage]) > len(texts) / 2]
    return Passages.union(found)


def _common_lines(texts: Sequence[str]) -> Iterator[_Candidate]:
    holders = defaultdict(list)
    for row, text in enumerate(texts):
        if "\n" in text:
            for line in dict.fromkeys(map(_spelling, text.split("\n"))):
                holders[line].append(row)
    for line, rows in holders.items():
        if len(rows) >= max(MIN_TEXTS, _LINE_SHARE * len(texts)) and any(map(str.isalpha, line)):
            yield line, Passages(lines=frozenset([fingerprint(line)])), rows


def _common_sentences(texts: Sequence[str]) -> Iterator[_Candidate]:
    """Those inside a text, such as a form's second question. The edges have their own search."""
    holders = defaultdict(list)
    for row, text in enumerate(texts):
        for sentence in dict.fromkeys(map(_spelling, _AFTER_SENTENCE.split(text)[1:-1])):
            holders[sentence].append(row)
    for sentence, rows in holders.items():
        is_common = len(rows) >= max(MIN_TEXTS, _UNMARKED_SHARE * len(texts))
        if is_common and len(sentence.encode(errors="replace")) >= _SHORTEST:
            yield sentence, Passages(sentences=frozenset([fingerprint(sentence)])), rows


def _common_edges(texts: Sequence[list[str]], side: int) -> Iterator[_Candidate]:
    """Walk inwards from one side, a word at a time, for as long as enough texts agree."""
    least = max(MIN_TEXTS, (_OPENING_SHARE if side == _OPENING else _ENDING_SHARE) * len(texts))
    inwards = [words[::side] for words in texts]
    # The rows that agree, on how many words, and how many held the last passage on the way.
    stack = [(list(range(len(texts))), 0, 0)]
    while stack:
        rows, length, last_held = stack.pop()
        rows = [row for row in rows if len(inwards[row]) > length]
        branches = defaultdict(list)
        for row in rows:
            branches[_spelling(inwards[row][length])].append(row)
        if length and len(rows) >= least:
            passage = "".join(inwards[rows[0]][:length][::side])
            size = len(passage.strip().encode(errors="replace"))
            before_cut = length - 1 if side == _OPENING else length
            marked = sum(bool(_ENDS_SENTENCE.search(inwards[row][before_cut])) for row in rows)
            is_whole = size >= _SHORTEST and marked > len(rows) / 2
            # With no full stop before it, a footer starts where the texts part ways.
            part_ways = max(map(len, branches.values())) < len(rows) / 2
            if side == _ENDING and part_ways and len(rows) > 0.8 * last_held:
                is_footer = _starts_a_footer(passage, len(rows) / len(texts))
                is_whole |= size >= (_SHORTEST if is_footer else _SHORTEST_UNMARKED)
            if is_whole:
                last_held = len(rows)
                edge = (side, _tag(passage, side), length, fingerprint(passage))
                yield passage, Passages(edges=frozenset([edge])), rows
        if length < _MOST_WORDS:
            stack += [(r, length + 1, last_held) for r in branches.values() if len(r) >= least]


def _starts_a_footer(passage: str, share: float) -> bool:
    """With two capitalised words, as a signature does; or with one, if very many texts end so."""
    words = passage.split()
    if len(words) < 4 or not words[0].istitle():
        return False
    return words[1].istitle() or (share >= _UNMARKED_SHARE and len(words[0]) > 1)


def _are_the_themes(texts: Sequence[str], passages: Passages) -> bool:
    """Whether most texts are one of some stock sentences, with few other words between them."""
    rests = {row: rest for row, text in enumerate(texts) if (rest := passages.remove(text)) != text}
    if len(rests) < len(texts) / 2:
        return False
    kept: Counter[str] = Counter()
    removed: set[str] = set()
    for row, rest in rests.items():
        words = set(tokenize(_spelling(rest)))
        kept.update(words)
        removed |= set(tokenize(_spelling(texts[row]))) - words
    return sum(count > 1 for count in kept.values()) < 2 * len(removed)


def _spelling(passage: str) -> str:
    return _NUMBER.sub("0", " ".join(passage.lower().split()))


def _tag(text: str, side: int) -> int:
    """Sixteen bits of the outermost few characters: enough to look up, too few to read."""
    wide, narrow = _OUTERMOST[side]
    return text_hash(_spelling(text[wide])[narrow]) & 0xFFFF


def _tags(texts: Sequence[str], side: int) -> np.ndarray:
    """The ``_tag`` of each, from one spelling of them all."""
    wide, narrow = _OUTERMOST[side]
    spelt = _spelling("\0".join([text[wide] for text in texts])).split("\0")
    if len(spelt) != len(texts):
        return np.array([_tag(text, side) for text in texts], int)
    return text_hashes([edge.strip()[narrow] for edge in spelt]) & 0xFFFF


def _unit_vectors(texts: Sequence[str]) -> sparse.csr_array:
    """A row for each text: its words, weighted by their rarity."""
    ids: dict[str, int] = {}
    bags = [{ids.setdefault(word, len(ids)) for word in tokenize(text)} for text in texts]
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    columns = np.array([word for bag in bags for word in bag], np.int64)
    weights = np.log((1 + len(bags)) / np.bincount(columns))[columns]
    weights /= np.sqrt(np.bincount(rows, weights**2))[rows]
    return sparse.csr_array((weights, (rows, columns)), (len(bags), len(ids) + 1))
