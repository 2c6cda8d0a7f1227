"""Readable terms: one form of each word, negations with their words, and a corpus's phrases.

Terms overlap, so that a topic's counts say how much of a word belongs to a phrase: "my card isn't
working" holds "card not working", "card" and "not working". It does not hold "working".
"""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from topicgraph.text.corpus import Corpus
from topicgraph.text.rules import VERSION
from topicgraph.text.terms import grammar as g
from topicgraph.text.terms.korean import bare_nouns
from topicgraph.text.terms.lookup import Lookup
from topicgraph.text.terms.spans import Spans, Tokens, find_links, find_phrases, find_units, joined
from topicgraph.text.terms.spelling import spell, spelling_weight
from topicgraph.text.terms.word_forms import stems
from topicgraph.text.text_languages import document_languages

# A phrase is in this many different texts, so that a saved model quotes nobody.
MIN_TEXTS = 3
# Its words stand side by side this many times as often as by chance.
MIN_LIFT = 2
# At most this share of its uses run on into another word.
MAX_CONTINUED = 0.7
# A particle belongs to a word if it follows this share of the word's uses.
MIN_PARTICLE_SHARE = 0.3
# Phrases are learned from about this many tokens, and texts are read in blocks of as many.
_BLOCK_TOKENS = 1_000_000


@dataclass(frozen=True)
class Passages:
    """Texts as ``Terms`` reads them.

    Attributes:
        corpus: Every token, as an index into ``words``.
        words: The distinct words.
        is_stop: For each word, whether it is a stop word.
        opens_clause: For each token, whether punctuation or the text's start is before it.
        is_read: For each token, whether it counts: not in boilerplate, nor in a token list.
    """

    corpus: Corpus
    words: list[str]
    is_stop: np.ndarray
    opens_clause: np.ndarray
    is_read: np.ndarray


@dataclass(frozen=True, eq=False)
class Terms:
    """What it takes to find a vocabulary's terms in a text.

    Attributes:
        languages: Whose stemmers apply.
        function_words: The roles (see ``grammar``) of the words that have particular ones.
        banned: The stems of the user's stop words.
        forms: The stems of the vocabulary's words as seen in training, so that a new release of the
            stemmer does not change how they are read.
        phrasal_verbs: The keys of the words that take a particle.
        ids: The vocabulary's id for each key (see ``spans``).
        version: That of the ``Rules``, which the preprocessor saves.
    """

    languages: list[str]
    function_words: dict[str, int]
    banned: frozenset[str] = frozenset()
    forms: dict[str, str] = field(default_factory=dict)
    phrasal_verbs: tuple[int, ...] = ()
    ids: dict[int, int] = field(default_factory=dict)
    version: int = VERSION

    @classmethod
    def of(cls, languages: list[str], own_stop_words: Collection[str]) -> Self:
        """A reader that knows no term yet."""
        banned = frozenset(stems(sorted(own_stop_words), languages))
        return cls(languages, g.function_words(languages), banned)

    def candidates(self, passages: Passages) -> tuple[Self, list[str]]:
        """A reader of the terms in ``passages`` that this one lacks, and their spellings by id."""
        hashes, roles = self._describe(passages)
        sample = _sample(passages.corpus)
        tokens = _tokens(passages, sample, hashes, roles)
        texts = _different_texts(passages.corpus, sample, tokens)
        # A new phrasal verb would take its uses away from a known word.
        verbs = self.phrasal_verbs or self._find_phrasal_verbs(tokens, texts)

        units = find_units(tokens, np.array(verbs, np.uint64))
        is_compound = (units.last > units.first) | (units.unsaid >= 0)
        is_english = "en" in self.languages
        phrases = _common_phrases(tokens, units, texts, is_english)
        compounds = Spans.concatenate([units[is_compound], phrases])
        token_ids, shown = passages.corpus.token_ids[sample], self._shown(passages)
        spelled: dict[int, str] = {}
        for is_counted in self._spelling_tokens(passages):
            counted = compounds[is_counted[sample][compounds.first]]
            spelled |= spell(counted, token_ids, shown, is_english)
            spelled |= _spell_words(passages, shown, hashes, roles, passages.is_read & is_counted)
        numbers: dict[str, int] = {}
        new = {key: term for key, term in spelled.items() if key not in self.ids}
        ids = {key: numbers.setdefault(term, len(numbers)) for key, term in new.items()}
        return replace(self, phrasal_verbs=verbs, ids=ids), list(numbers)

    def adopting(
        self, reader: Self, candidates: list[str], chosen: dict[str, int], words: list[str]
    ) -> Self:
        """This reader, and of the ``candidates`` those that have an id in ``chosen``.

        ``words`` are those of the passages in which they were found.
        """
        ids = {
            key: chosen[candidates[i]] for key, i in reader.ids.items() if candidates[i] in chosen
        }
        stem_of = dict(zip(words, self._stems(words), strict=True))
        used = {stem_of.get(word) for term in chosen for word in term.split()}
        forms = dict(sorted((word, stem) for word, stem in stem_of.items() if stem in used))
        return replace(reader, ids=self.ids | ids, forms=self.forms | forms)

    def find(self, passages: Passages) -> tuple[np.ndarray, np.ndarray]:
        """The token at which each known term starts, in order, and the term's id."""
        hashes, roles = self._describe(passages)
        keys, ids = self._table
        starts, found = [np.empty(0, np.int64)], [np.empty(0, np.int32)]
        for block in _blocks(passages.corpus) if len(ids) else ():
            tokens = _tokens(passages, block, hashes, roles)
            units = find_units(tokens, np.array(self.phrasal_verbs, np.uint64))
            phrases = find_phrases(units, find_links(tokens, units))
            spans = Spans.concatenate([phrases, units[units.roles & g.TERM != 0]])
            is_known, rows = keys.find(spans.keys)
            known = np.flatnonzero(is_known)
            known = known[np.argsort(spans.first[known], kind="stable")]
            starts.append(spans.first[known] + block.start)
            found.append(ids[rows[known]])
        return np.concatenate(starts), np.concatenate(found)

    def to_dict(self) -> dict[str, Any]:
        return {
            "languages": list(self.languages),
            "function_words": dict(sorted(self.function_words.items())),
            "banned": sorted(self.banned),
            "forms": dict(self.forms),
            "phrasal_verbs": [f"{key:016x}" for key in self.phrasal_verbs],
            "ids": {f"{key:016x}": i for key, i in sorted(self.ids.items())},
        }

    @classmethod
    def from_dict(cls, state: dict[str, Any], num_terms: int, version: int = VERSION) -> Self:
        self = cls(
            languages=list(state["languages"]),
            function_words={word: int(roles) for word, roles in state["function_words"].items()},
            banned=frozenset(state["banned"]),
            forms={word: str(stem) for word, stem in state["forms"].items()},
            phrasal_verbs=tuple(int(key, 16) for key in state["phrasal_verbs"]),
            ids={int(key, 16): int(i) for key, i in state["ids"].items()},
            version=version,
        )
        if not all(0 <= i < num_terms for i in self._table[1].tolist()):
            raise ValueError("a term is not in the vocabulary")
        return self

    @cached_property
    def _table(self) -> tuple[Lookup, np.ndarray]:
        keys = sorted(self.ids)
        ids = np.array([self.ids[key] for key in keys], np.int32)
        return Lookup(np.array(keys, np.uint64)), ids

    def _stems(self, words: Sequence[str]) -> list[str]:
        return list(map(self.forms.get, words, stems(words, self.languages, self.version)))

    def _shown(self, passages: Passages) -> list[str]:
        """Each word as a term shows it."""
        if self.version == 1:
            return passages.words
        counts = np.bincount(passages.corpus.token_ids, minlength=len(passages.words))
        words = bare_nouns(passages.words, counts.tolist())
        if self.languages[:1] == ["tr"]:  # A name's endings follow an apostrophe.
            words = [word.partition("'")[0] for word in words]
        return words

    def _spelling_tokens(self, passages: Passages) -> Iterator[np.ndarray]:
        """The tokens that spell the terms: all, and then those that overrule them."""
        yield np.ones(len(passages.is_read), bool)
        if len(self.languages) > 1:  # Stems meet across languages, as "better" and "Bett" do.
            found = document_languages(passages.corpus, passages.words, self.languages)
            yield np.repeat(found == self.languages[0], passages.corpus.lengths)

    def _describe(self, passages: Passages) -> tuple[np.ndarray, np.ndarray]:
        """Each word's stem as a hash, and its roles. Words with no role are not stemmed."""
        roles = g.roles_of(passages.words, passages.is_stop, self.function_words)
        used = np.flatnonzero(roles)
        found = self._stems([passages.words[i] for i in used.tolist()])
        roles[used[np.fromiter(map(self.banned.__contains__, found), bool, len(found))]] = 0
        hashes = np.zeros(len(roles), np.uint64)
        hashes[used] = _hashes(found)
        return hashes, roles

    def _find_phrasal_verbs(self, tokens: Tokens, texts: np.ndarray) -> tuple[int, ...]:
        if "en" not in self.languages:
            return ()
        listed = _hashes(self._stems(g.PHRASAL_VERBS.split()))
        verbs, keys = tokens.particles
        is_common = _texts_with(keys, texts[verbs]) >= MIN_TEXTS
        is_usual = _uses(keys) >= MIN_PARTICLE_SHARE * _uses(tokens.stems)[verbs]
        is_open = np.isin(tokens.stems[verbs + 1], _hashes(self._stems(g.OPEN_PARTICLES)))
        learned = keys[is_common & is_usual & is_open & tokens.having(g.TERM | g.OPENS)[verbs]]
        return tuple(np.union1d(joined(listed[::2], listed[1::2]), learned).tolist())


def _hashes(strings: Sequence[str]) -> np.ndarray:
    digests = (hashlib.blake2b(s.encode(errors="replace"), digest_size=8).digest() for s in strings)
    return np.frombuffer(b"".join(digests), "<u8")


def _tokens(
    passages: Passages, which: slice | np.ndarray, hashes: np.ndarray, roles: np.ndarray
) -> Tokens:
    ids = passages.corpus.token_ids[which]
    clauses = np.cumsum(passages.opens_clause[which])
    # A stock opening such as "the staff were not" gives no term, but still negates what follows.
    negating = g.NEGATES_NEXT | g.NEGATES_PREVIOUS | g.NEGATION_GAP
    read = np.where(passages.is_read[which], roles[ids], roles[ids] & negating)
    return Tokens(hashes[ids], read, clauses)


def _blocks(corpus: Corpus) -> Iterator[slice]:
    """The tokens, in stretches of whole texts."""
    targets = np.arange(0, corpus.offsets[-1], _BLOCK_TOKENS)
    edges = np.union1d(corpus.offsets[np.searchsorted(corpus.offsets, targets)], corpus.offsets[-1])
    return map(slice, edges[:-1].tolist(), edges[1:].tolist())


def _sample(corpus: Corpus) -> np.ndarray:
    """The tokens of a fixed random choice of the texts."""
    rows = np.random.default_rng(0).permutation(len(corpus))
    is_chosen = np.zeros(len(corpus), bool)
    is_chosen[rows[: np.searchsorted(np.cumsum(corpus.lengths[rows]), _BLOCK_TOKENS) + 1]] = True
    return np.flatnonzero(np.repeat(is_chosen, corpus.lengths))


def _different_texts(corpus: Corpus, sample: np.ndarray, tokens: Tokens) -> np.ndarray:
    """For each token, a number that is the same for all texts with the same words but numbers."""
    rows = np.repeat(np.arange(len(corpus)), corpus.lengths)[sample]
    sums = np.zeros(len(corpus), np.uint64)
    np.add.at(sums, rows, tokens.stems * (tokens.roles != 0))
    return sums[rows]


def _numbered(keys: np.ndarray) -> np.ndarray:
    """For each key, its place among the different ones. ``np.unique`` takes thrice as long."""
    ordered = np.sort(keys)
    return Lookup(np.append(ordered[:1], ordered[1:][ordered[1:] > ordered[:-1]])).find(keys)[1]


def _uses(keys: np.ndarray) -> np.ndarray:
    """For each key, how often it occurs."""
    numbers = _numbered(keys)
    return np.bincount(numbers)[numbers]


def _texts_with(keys: np.ndarray, texts: np.ndarray) -> np.ndarray:
    """For each key, in how many different texts it occurs."""
    numbers = _numbered(keys)
    shares = 1 / _uses(joined(keys, texts))  # A key's uses in one text add up to one.
    return np.rint(np.bincount(numbers, shares)).astype(int)[numbers]


def _common_phrases(tokens: Tokens, units: Spans, texts: np.ndarray, is_english: bool) -> Spans:
    links, uses = find_links(tokens, units), _uses(units.keys)
    together = _uses(joined(units.keys[links], units.keys[links + 1]))
    links = links[together * len(uses) >= MIN_LIFT * uses[links] * uses[links + 1]]
    phrases = find_phrases(units, links)
    if is_english:  # Where a noun comes last, "order new" shows itself by always going on.
        goes_on = np.isin(phrases.last + 1, units.first[1:][_is_adjacent(tokens, units)])
        numbers = _numbered(phrases.keys)
        ends_often = np.bincount(numbers, goes_on) <= MAX_CONTINUED * np.bincount(numbers)
        phrases = phrases[ends_often[numbers]]
    return phrases[_texts_with(phrases.keys, texts[phrases.first]) >= MIN_TEXTS]


def _is_adjacent(tokens: Tokens, units: Spans) -> np.ndarray:
    """For each unit but the first, whether it could be a noun that the one before it describes."""
    left, right = units.last[:-1], units.first[1:]
    is_noun = tokens.having(g.CLOSES)[right] & ~tokens.having(g.VERB)[right]
    return (right == left + 1) & (tokens.clauses[left] == tokens.clauses[right]) & is_noun


def _spell_words(
    passages: Passages,
    words: list[str],
    hashes: np.ndarray,
    roles: np.ndarray,
    is_counted: np.ndarray,
) -> dict[int, str]:
    """The commonest form of each stem among some tokens; of equals, the shortest."""
    counts = np.bincount(passages.corpus.token_ids[is_counted], minlength=len(words))
    used = np.flatnonzero((counts > 0) & (roles & g.TERM != 0)).tolist()
    times, keys = counts.tolist(), hashes.tolist()
    ranked = sorted(
        used, key=lambda i: (-times[i] * spelling_weight(words[i]), len(words[i]), words[i])
    )
    return {keys[i]: words[i] for i in reversed(ranked)}
