"""The distilled model's vector for a text: the student's, joined with the word graph's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from topicgraph.models.distilled.pieces import Pieces
from topicgraph.support.matrices import multiply, row_blocks, unit, unit_rows
from topicgraph.text.corpus import Corpus
from topicgraph.text.terms.lookup import Lookup
from topicgraph.text.tokens.scanner import keep_tokens
from topicgraph.text.tokens.spaced import Spaced
from topicgraph.text.typos import Speller

_COUNT_POWER = 0.5  # A long text repeats its subject.


@dataclass(frozen=True, eq=False)
class View:
    """The direction of a text's summed vectors, from the mean direction of the corpus.

    Attributes:
        columns: The features that have a vector here.
        codes, scales: Their vectors, in a byte a value.
        ramp: If not empty, a text has no direction until the largest value of its sum is the
            first of these, and a whole one from the second. So a side that is taken counts only
            where it is much of what a text says.
    """

    columns: np.ndarray
    codes: np.ndarray
    scales: np.ndarray
    center: np.ndarray
    ramp: Sequence[float] = ()

    @classmethod
    def of(cls, columns: np.ndarray, vectors: np.ndarray, ramp: Sequence[float] = ()) -> Self:
        codes = np.empty(vectors.shape, np.int8)
        scales = np.empty((len(vectors), 1), np.float32)
        for rows in row_blocks(len(vectors)):
            scales[rows] = np.abs(vectors[rows]).max(1, keepdims=True) / 127 + 1e-20
            codes[rows] = np.rint(vectors[rows] / scales[rows])
        return cls(columns, codes, scales, np.zeros(vectors.shape[1], np.float32), list(ramp))

    @classmethod
    def of_table(cls, table: np.ndarray) -> Self:
        """From a row for each feature, of zeros for one that has no vector."""
        every = cls.of(np.arange(len(table)), table)
        rows = np.flatnonzero(table.any(1))
        return replace(every, columns=rows, codes=every.codes[rows], scales=every.scales[rows])

    def centered_on(self, features: sparse.csr_array) -> tuple[Self, np.ndarray]:
        """The view from these texts' mean, and their directions in it.

        It is not quite their mean, so that texts that are all alike still have a direction.
        """
        sums = self._sums(features)
        view = replace(self, center=0.99 * unit(sums).mean(0))
        return view, view._directions(sums)

    @cached_property
    def _vectors(self) -> np.ndarray:
        return self.codes * self.scales

    def directions(self, features: sparse.csr_array) -> np.ndarray:
        """Zero for a text with none of the columns."""
        return self._directions(self._sums(features))

    def _sums(self, features: sparse.csr_array) -> np.ndarray:
        return multiply(features[:, self.columns], self._vectors)

    def _directions(self, sums: np.ndarray) -> np.ndarray:
        directions = unit(unit(sums) - self.center)
        if not self.ramp:
            return directions * sums.any(1, keepdims=True)
        lengths = np.interp(np.abs(sums).max(1, keepdims=True), self.ramp, (0, 1))
        return directions * lengths.astype(np.float32)


@dataclass(frozen=True, eq=False)
class TextSpace:
    """A text's features are its pieces, their pairs and its terms. A view gives them a direction.

    Attributes:
        pairs: The sorted codes of the known pairs of neighbouring pieces.
        words: The corpus's words, towards which typos are mended.
        rarity: Each feature's inverse document frequency; less for a piece that is mostly in names.
        weights: The length of each of the three kinds of feature, in a text.
        projection: From the views' directions, side by side, to the text's vector.
        novelty: Without a teacher, new words have no vector. Between these shares of unknown runs,
            a text's vector turns towards a hash of them, so that a new theme still stands apart.
        max_novelty: How far it turns. What is left of a misspelt word must still choose its topic.
        count_power: A feature weighs its count in a text to this power.
    """

    pieces: Pieces
    pairs: np.ndarray
    words: Sequence[str]
    rarity: np.ndarray
    weights: Sequence[float]
    views: tuple[View, ...] = ()
    projection: np.ndarray | None = None
    novelty: Sequence[float] = ()
    max_novelty: float = 0.65
    count_power: float = _COUNT_POWER

    def without(self, directions: np.ndarray, vectors: np.ndarray) -> tuple[Self, np.ndarray]:
        """The space, and some of its ``vectors``, with nothing along these ``directions``."""
        axes = np.linalg.qr(directions.T)[0]
        flattening = np.eye(len(axes), dtype=np.float32) - axes @ axes.T
        return replace(self, projection=self.projection @ flattening), unit(vectors @ flattening)

    def cut(self, texts: Sequence[str]) -> Corpus:
        """The texts' pieces. A teacher cuts a typo into pieces that the corpus never had."""
        if not self.words:
            return self.pieces.read(texts)
        spaced = Spaced.of(texts)
        cut = self.pieces.read_spaced(spaced)
        is_new = self.rarity[: cut.num_words] == self.rarity.max()
        rows = np.flatnonzero(keep_tokens(cut, is_new[cut.token_ids]).lengths)
        mended = self._speller.mend(spaced, rows) if len(rows) else {}
        if not mended:
            return cut
        again = self.pieces.read(list(mended.values()))
        order = np.arange(len(cut))
        order[list(mended)] = len(cut) + np.arange(len(mended))
        return cut.followed_by(again).select(order)

    def has_terms(self, terms: Corpus) -> np.ndarray:
        """Whether each text has a term that was known in fitting."""
        known = len(self.rarity) - len(self.pieces.known) - len(self.pairs)
        return keep_tokens(terms, terms.token_ids < known).lengths > 0

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.words, self.pieces.is_whole)

    @cached_property
    def _known_pairs(self) -> Lookup:
        return Lookup(self.pairs)

    def __getstate__(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def features(self, cut: Corpus, terms: Corpus) -> sparse.csr_array:
        """A row for each text. Terms added after fitting are left out, so no vector changes."""
        rarities = np.split(self.rarity, np.cumsum([cut.num_words, len(self.pairs)]))
        kinds = (cut, known_pairs(cut, self._known_pairs), terms)
        blocks = []
        for kind, rarity, weight in zip(kinds, rarities, self.weights, strict=True):
            counts = kind.counts[:, : len(rarity)].astype(np.float32)
            counts.data **= np.float32(self.count_power)
            blocks.append(unit_rows(counts, rarity) * np.float32(weight))
        return sparse.hstack(blocks, format="csr")

    def vectors(self, texts: Sequence[str], cut: Corpus, terms: Corpus) -> np.ndarray:
        """A vector of length one for each text, or of zeros. ``cut`` is from :meth:`cut`."""
        x = self._directions(self.features(cut, terms))
        if self.novelty:
            shares, sums = self.pieces.unknown(texts)
            weight = np.interp(shares[:, None], self.novelty, (0, self.max_novelty))
            weight = weight.astype(np.float32)
            x = unit((1 - weight) * x + weight * unit(sums[:, : x.shape[1]]))
        return x

    def piece_vectors(self, cut: Corpus) -> np.ndarray:
        """The same for runs of pieces, which have no terms."""
        no_terms = Corpus(cut.token_ids[:0], np.zeros_like(cut.offsets), len(self.rarity))
        return self._directions(self.features(cut, no_terms))

    def state(self) -> dict[str, Any]:
        views = {
            f"view{number}.{name}": getattr(view, name)
            for number, view in enumerate(self.views)
            for name in View.__dataclass_fields__
        }
        return {
            "pieces": self.pieces.known,
            "tokenizer": np.frombuffer(self.pieces.tokenizer, np.uint8),
            "max_characters": self.pieces.max_characters,
            "rarity": self.rarity,
            "pairs": self.pairs,
            "words": list(self.words),
            "feature_weights": list(self.weights),
            "projection": self.projection,
            "novelty": list(self.novelty),
            "max_novelty": self.max_novelty,
            "count_power": self.count_power,
            "views": len(self.views),
            **views,
        }

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self:
        pieces = Pieces(state["pieces"], state["tokenizer"].tobytes(), state["max_characters"])
        views = tuple(
            View(*(state[f"view{number}.{name}"] for name in View.__dataclass_fields__))
            for number in range(state["views"])
        )
        return cls(
            pieces,
            state["pairs"],
            state["words"],
            state["rarity"],
            state["feature_weights"],
            views,
            state["projection"],
            state["novelty"],
            state["max_novelty"],
            state["count_power"],
        )

    def _directions(self, features: sparse.csr_array) -> np.ndarray:
        return unit(np.hstack([view.directions(features) for view in self.views]) @ self.projection)


def pair_codes(cut: Corpus) -> np.ndarray:
    """For each piece, one number for it and the piece before; -1 at the start of a text."""
    codes = np.roll(cut.token_ids, 1).astype(np.int64) * cut.num_words + cut.token_ids
    return np.where(cut.positions() > 0, codes, -1)


def known_pairs(cut: Corpus, known: Lookup) -> Corpus:
    return known.known_tokens(pair_codes(cut), cut.offsets)
