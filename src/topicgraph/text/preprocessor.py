"""Documents to word ids, in the same way when fitting and ever after."""

import string
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice, pairwise
from typing import Any, Self

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.corpus import Corpus
from topicgraph.text.detection import detect_stop_words
from topicgraph.text.languages import language_codes
from topicgraph.text.older_boilerplate import boilerplate_tokens
from topicgraph.text.options import TextOptions
from topicgraph.text.rules import Rules
from topicgraph.text.stop_words import built_in_stop_words, is_lone_character, own_stop_words
from topicgraph.text.terms.readable import Passages, Terms
from topicgraph.text.tokens.markup import strip_markup
from topicgraph.text.tokens.scanner import Scan, keep_tokens, scan
from topicgraph.text.tokens.tokenizer import BREAK, normalize, split_for_phrases, split_piece
from topicgraph.text.vocabulary import choose_new_words, choose_vocabulary, nothing_left
from topicgraph.wording import hint

STATUSES = (
    "ok",
    "empty",
    "only_stop_words",
    "no_known_words",
    "no_answer",
    "dropped",
    "no_theme",
    "no_code",
)
_OK, _EMPTY, _ONLY_STOP_WORDS, _NO_KNOWN_WORDS = range(4)

# A corpus's languages are common by definition, so a sample shows them.
_SAMPLE_DOCUMENTS = 3_000
_SAMPLE_TOKENS = 300_000


@dataclass
class Encoded:
    """One row for every input document. ``status`` holds indices into ``STATUSES``."""

    corpus: Corpus
    status: np.ndarray


@dataclass
class _Sifted:
    """A scan, and what is not read of it.

    Attributes:
        is_stop: For each word, whether it is removed from strings.
        is_content: For each token, whether it is no stop word.
        is_boilerplate: For each token, whether it is in boilerplate.
    """

    scanned: Scan
    is_stop: np.ndarray
    is_content: np.ndarray
    is_boilerplate: np.ndarray

    @cached_property
    def content(self) -> Corpus:
        """The documents without stop words and boilerplate."""
        return keep_tokens(self.scanned.corpus, self.is_content & ~self.is_boilerplate)

    @property
    def num_content_words(self) -> int:
        return int(np.count_nonzero(np.bincount(self.content.token_ids)))

    @cached_property
    def passages(self) -> Passages:
        corpus, words = self.scanned.corpus, self.scanned.words
        opens_clause = np.zeros(len(corpus.token_ids) + 1, bool)
        opens_clause[self.scanned.breaks] = opens_clause[corpus.offsets] = True
        is_read = self.scanned.in_text & ~self.is_boilerplate
        return Passages(corpus, words, self.is_stop, opens_clause[:-1], is_read)

    def terms(self, reader: Terms, ids: dict[str, int]) -> Corpus:
        """The terms of the strings, and the tokens of the token lists as they are."""
        scanned = self.scanned
        starts, found = reader.find(self.passages)
        if not scanned.is_text.all():
            listed = np.array([ids.get(word, -1) for word in scanned.words], np.int32)
            listed = listed[scanned.corpus.token_ids]
            tokens = np.flatnonzero(~scanned.in_text & self.is_content & (listed >= 0))
            at = np.searchsorted(starts, tokens)
            starts, found = np.insert(starts, at, tokens), np.insert(found, at, listed[tokens])
        return Corpus(found, np.searchsorted(starts, scanned.corpus.offsets), len(ids))


@dataclass
class _Candidates:
    """Documents as indices into ``words``, and what finds those if they are terms."""

    corpus: Corpus
    words: list[str]
    reader: Terms | None


@dataclass(eq=False, repr=False)
class Preprocessor:
    """A fitted tokenizer and vocabulary. Make one with ``fit`` or ``from_dict``.

    Attributes:
        vocabulary: The word of each id: most widespread first, ties in alphabetical order.
        filters: How many words and tokens each step removed, and the limits that applied.
        languages: The codes of the built-in stop lists in use.
        stop_words: Removed from strings.
        token_stop_words: Removed from token lists: the user's own, as typed.
        boilerplate: In a model of format 1 or 2, the hashes of runs of words that it removes.
        letters_only: See ``TextOptions``.
        from_tokens: Whether the vocabulary comes from token lists, and so from another tokenizer.
        rules: The constants that the reading depends on.
        terms: Finds word forms and phrases, in a vocabulary that has them.
    """

    vocabulary: list[str] = field(default_factory=list)
    filters: dict[str, int] = field(default_factory=dict)
    languages: list[str] = field(default_factory=list)
    stop_words: frozenset[str] = frozenset()
    token_stop_words: frozenset[str] = frozenset()
    boilerplate: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    letters_only: bool = False
    from_tokens: bool = False
    rules: Rules = field(default_factory=Rules)
    terms: Terms | None = None

    @classmethod
    def fit(
        cls, docs: Iterable[object], options: TextOptions, phrases: bool = False
    ) -> tuple[Self, Encoded]:
        """Learn the stop words and the vocabulary in one pass, and encode ``docs``.

        With ``phrases``, the vocabulary of strings holds readable terms: see ``Terms``.
        """
        own = own_stop_words(options.stop_words)
        self = cls(letters_only=bool(options.letters_only), token_stop_words=frozenset(own))
        self.terms = Terms([], {}) if phrases else None
        scanned = scan(docs, split := self._splitter())
        _require_words(scanned)
        sample = _sample_texts(scanned)
        self.from_tokens = len(sample) == 0
        own_words = {word for entry in own for word in _words(entry, split)}
        self.stop_words = frozenset(own_words)
        if not self.from_tokens:
            self._add_built_in_stop_words(options, sample, scanned.words)

        self.terms = Terms.of(self.languages, own_words) if phrases and len(sample) else None
        sifted = self._sift(scanned)
        candidates = self._candidates(sifted)
        found, words = candidates.corpus, candidates.words
        if self.terms is not None and not len(found.token_ids):
            raise TopicGraphError(
                hint(
                    "The documents hold only stop words and numbers: check that "
                    "{dataset.text_column} names the column with the texts, or set "
                    "{text.language=none} to keep stop words."
                )
            )
        chosen, self.filters = choose_vocabulary(found, words, options, phrases)
        self = self._adding(chosen, candidates, scanned)
        corpus = _renumbered(found, words, self._ids)
        self.filters["removed_as_stop_words"] = len(scanned.words) - sifted.num_content_words
        if not self.vocabulary:
            raise nothing_left(self.filters)
        self.filters |= {"tokens_seen": len(found.token_ids), "tokens_kept": len(corpus.token_ids)}
        return self, Encoded(corpus, _statuses(scanned, sifted.content, corpus))

    def extended(self, docs: Iterable[object]) -> Self:
        """A copy whose vocabulary goes on with the commonest of the unknown terms of ``docs``.

        The known terms keep their ids, and are found in a text exactly where they were.
        """
        scanned = scan(docs, self._splitter())
        candidates = self._candidates(self._sift(scanned))
        min_df = self.filters.get("min_df", 1)
        chosen = choose_new_words(candidates.corpus, candidates.words, self._ids, min_df)
        return self._adding(chosen, candidates, scanned)

    def encode(self, docs: Iterable[object]) -> Encoded:
        """The known words of each document, which do not depend on the other documents."""
        scanned = scan(docs, self._splitter())
        sifted = self._sift(scanned)
        if self.terms is None:
            corpus = _renumbered(sifted.content, scanned.words, self._ids)
        else:
            corpus = sifted.terms(self.terms, self._ids)
        return Encoded(corpus, _statuses(scanned, sifted.content, corpus))

    def tokenize(self, text: str) -> list[str]:
        """Every word of ``text`` in the vocabulary's spelling, known or not, stop words too.

        The terms that start at a word stand in its place.
        """
        return next(self.tokenize_all([text]))

    def tokenize_all(self, texts: Iterable[str]) -> Iterator[list[str]]:
        """``tokenize`` for many texts, which is far quicker where there are terms to find."""
        split, texts = self._splitter(), iter(texts)
        if self.terms is None:
            yield from (_words(text, split) for text in texts)
            return
        while batch := list(islice(texts, _SAMPLE_DOCUMENTS)):
            scanned = scan(batch, split)
            # The "working" of "not working" keeps its place, but must not count as that term.
            fillers = [word + "_" if word in self._ids else word for word in scanned.words]
            starts, ids = self.terms.find(self._sift(scanned).passages)
            rest = np.setdiff1d(np.arange(len(scanned.corpus.token_ids)), starts)
            at = np.searchsorted(starts, rest)
            ids = np.insert(ids, at, scanned.corpus.token_ids[rest] + len(self.vocabulary))
            offsets = np.searchsorted(np.insert(starts, at, rest), scanned.corpus.offsets)
            spellings = self.vocabulary + fillers
            tokens = [spellings[i] for i in ids.tolist()]
            yield from (tokens[start:end] for start, end in pairwise(offsets.tolist()))

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, with the stop words spelled out and no training text."""
        return {
            "vocabulary": list(self.vocabulary),
            "filters": dict(self.filters),
            "languages": list(self.languages),
            "stop_words": sorted(self.stop_words),
            "token_stop_words": sorted(self.token_stop_words),
            "boilerplate": [f"{run:016x}" for run in self.boilerplate.tolist()],
            "letters_only": self.letters_only,
            "from_tokens": self.from_tokens,
            "rules": self.rules.to_dict(),
            "terms": None if self.terms is None else self.terms.to_dict(),
        }

    @classmethod
    def from_dict(cls, state: dict[str, Any]) -> Self:
        """The inverse of ``to_dict``."""
        try:
            self = cls(
                rules=Rules.from_dict(state["rules"]),
                vocabulary=list(state["vocabulary"]),
                filters=dict(state["filters"]),
                languages=list(state["languages"]),
                stop_words=frozenset(state["stop_words"]),
                token_stop_words=frozenset(state["token_stop_words"]),
                boilerplate=np.array([int(run, 16) for run in state["boilerplate"]], np.uint64),
                letters_only=bool(state["letters_only"]),
                from_tokens=bool(state["from_tokens"]),
            )
            if state["terms"] is not None:
                self.terms = Terms.from_dict(
                    state["terms"], len(self.vocabulary), self.rules.version
                )
            if not all(isinstance(word, str) for word in self.vocabulary):
                raise TypeError("a word is not a string")
        except TopicGraphError:
            raise
        except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
            raise TopicGraphError(
                f"The saved vocabulary is damaged ({error!r}). Restore the model or fit it again."
            ) from None
        return self

    @cached_property
    def _ids(self) -> dict[str, int]:
        return _numbered(self.vocabulary)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """From our tokenizer's spelling to the commonest one in the user's token lists."""
        return {normalize(word): word for word in reversed(self.vocabulary)}

    def _splitter(self) -> Callable[[str], list[str]]:
        if self.from_tokens:
            return self._split_like_tokens
        longest, version = self.rules.max_word_length, self.rules.version
        if self.terms is None:
            return partial(split_piece, letters_only=self.letters_only, longest=longest)
        return partial(
            split_for_phrases, letters_only=self.letters_only, longest=longest, version=version
        )

    def _split_like_tokens(self, piece: str) -> list[str]:
        # Another tokenizer may have kept what ours would change: "NASA", "end-to-end", ":)".
        for whole in (piece, piece.strip(string.punctuation)):
            if whole in self._ids:
                return [whole]
            if spelling := self._spellings.get(normalize(whole)):
                return [spelling]
        words = split_piece(piece, self.letters_only, self.rules.max_word_length)
        if not any(word in self._spellings for word in words):
            words = split_piece(piece, True, self.rules.max_word_length) or words
        return [self._spellings.get(word, word) for word in words]

    def _add_built_in_stop_words(
        self, options: TextOptions, sample: Corpus, words: list[str]
    ) -> None:
        codes = language_codes(options.language)
        if codes is None:
            self.languages, detected = detect_stop_words(sample, words)
            self.stop_words |= detected
        else:
            self.languages = codes
            self.stop_words = self.stop_words.union(*map(built_in_stop_words, codes))

    def _is_stop_word(self, words: list[str]) -> np.ndarray:
        """For each word, whether it is removed from strings."""
        is_stop = np.fromiter(map(self.stop_words.__contains__, words), bool, len(words))
        if self.languages:
            is_stop |= np.fromiter(map(is_lone_character, words), bool, len(words))
        return is_stop

    def _sift(self, scanned: Scan) -> _Sifted:
        ids, words = scanned.corpus.token_ids, scanned.words
        is_stop = self._is_stop_word(words)
        is_own = np.fromiter(map(self.token_stop_words.__contains__, words), bool, len(words))
        in_text = is_own if self.from_tokens else is_stop
        is_content = ~np.where(scanned.in_text, in_text[ids], is_own[ids])
        return _Sifted(scanned, is_stop, is_content, self._is_boilerplate(scanned, is_content))

    def _is_boilerplate(self, scanned: Scan, is_content: np.ndarray) -> np.ndarray:
        if not len(self.boilerplate):
            return np.zeros(len(is_content), bool)
        covered = boilerplate_tokens(scanned.corpus, scanned.words, self.boilerplate, is_content)
        return scanned.in_text & covered

    def _candidates(self, sifted: _Sifted) -> _Candidates:
        """What the documents could add to the vocabulary."""
        scanned = sifted.scanned
        if self.terms is None:
            return _Candidates(sifted.content, scanned.words, None)
        reader, found = self.terms.candidates(sifted.passages)
        as_typed = np.unique(scanned.corpus.token_ids[~scanned.in_text]).tolist()
        found = list(dict.fromkeys([*found, *(scanned.words[i] for i in as_typed)]))
        return _Candidates(sifted.terms(reader, _numbered(found)), found, reader)

    def _adding(self, chosen: list[str], candidates: _Candidates, scanned: Scan) -> Self:
        terms = self.terms
        if terms is not None and candidates.reader is not None:
            ids = {term: i for i, term in enumerate(chosen, len(self.vocabulary))}
            terms = terms.adopting(candidates.reader, candidates.words, ids, scanned.words)
        return replace(self, vocabulary=self.vocabulary + chosen, terms=terms)


def _words(text: str, split: Callable[[str], list[str]]) -> list[str]:
    return [word for piece in strip_markup(text).split() for word in split(piece) if word != BREAK]


def _numbered(words: list[str]) -> dict[str, int]:
    return {word: i for i, word in enumerate(words)}


def _renumbered(corpus: Corpus, words: list[str], ids: dict[str, int]) -> Corpus:
    """``corpus``, which numbers ``words``, with only the words that have ``ids``."""
    token_ids = np.array([ids.get(word, -1) for word in words], np.int32)[corpus.token_ids]
    return keep_tokens(Corpus(token_ids, corpus.offsets, len(ids)), token_ids >= 0)


def _statuses(scanned: Scan, content: Corpus, known: Corpus) -> np.ndarray:
    has_only_stop_words = (content.lengths == 0) & (scanned.corpus.lengths > 0)
    return np.select(
        [known.lengths > 0, scanned.is_blank, has_only_stop_words],
        [_OK, _EMPTY, _ONLY_STOP_WORDS],
        _NO_KNOWN_WORDS,
    ).astype(np.uint8)


def _require_words(scanned: Scan) -> None:
    if len(scanned.corpus) == 0:
        raise TopicGraphError(
            hint("There are no documents to read: check {dataset.path}, or pass a list of texts.")
        )
    if not scanned.words:
        raise TopicGraphError(
            "No document holds a word: ",
            hint("check that {dataset.text_column} names the column with the texts."),
        )


def _sample_texts(scanned: Scan) -> Corpus:
    """A fixed random choice of the documents that came as strings."""
    rows = np.flatnonzero(scanned.is_text & (scanned.corpus.lengths > 0))
    rows = np.random.default_rng(0).permutation(rows)[:_SAMPLE_DOCUMENTS]
    within_budget = np.searchsorted(np.cumsum(scanned.corpus.lengths[rows]), _SAMPLE_TOKENS)
    return scanned.corpus.select(rows[: max(within_budget, 100)])
