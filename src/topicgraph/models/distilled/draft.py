"""How a space of texts is learned. Most of it is drafted while the teacher still reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from topicgraph.discovery.spectrum import spectrum
from topicgraph.models.distilled.one_offs import piece_weights
from topicgraph.models.distilled.pieces import Pieces
from topicgraph.models.distilled.student import Student, latent_table
from topicgraph.models.distilled.text_space import TextSpace, View, known_pairs, pair_codes
from topicgraph.support.matrices import principal_axes, unit
from topicgraph.text.corpus import Corpus
from topicgraph.text.terms.lookup import Lookup
from topicgraph.text.tokens.scanner import keep_tokens
from topicgraph.text.tokens.spaced import Spaced
from topicgraph.training.data import Inputs
from topicgraph.vectors.teacher import MAX_SUBWORDS, Lexicon, SomeRows, Table

CHANNELS = 128
_GRAPH_CHANNELS = 128
_MAX_PAIRS = 20_000
_WEIGHTS = (1, 0.75, 0.5)  # of a text's pieces, pairs of pieces and terms, in the student's input
_OPPOSITES_RAMP = (0.04, 0.12)  # A term's weight in a text: about 0.2 among three, 0.02 among 100.


@dataclass(frozen=True, eq=False)
class Emphasis:
    """What counts how much, in one corpus.

    Attributes:
        graph: The word graph's view, beside 1 for the student's.
        opposites: The pairs of terms that take sides, and the weight of their view.
        doubt: See ``Student``.
        mutes_one_offs: See ``piece_weights``.
    """

    graph: float
    opposites: tuple[np.ndarray, float]
    doubt: float
    mutes_one_offs: bool


@dataclass(frozen=True, eq=False)
class Draft:
    """All of a space that needs no answer of the teacher's.

    Attributes:
        space: It has no views yet.
        features: The sample's, a row for each text.
        table: A first vector for each piece.
        student: Ready for the targets of the sample's first texts, if there will be any.
        others: The views beside the student's, each with the sample's directions and its weight.
    """

    space: TextSpace
    features: sparse.csr_array
    table: Table
    student: Student | None
    others: list[tuple[View, np.ndarray, float]]

    @classmethod
    def of(
        cls,
        sample: Inputs,
        vocabulary: Sequence[str],
        subwords: Lexicon | None,
        taught: int,
        emphasis: Emphasis,
    ) -> Self:
        """The first ``taught`` texts will get targets. ``subwords`` are the teacher's, if any."""
        space, cut = _without_views(sample, vocabulary, subwords, taught, emphasis.mutes_one_offs)
        features = space.features(cut, sample.corpus)
        table: Table
        if subwords:
            table = SomeRows(subwords[1], space.pieces.known.astype(int))
        else:
            table = latent_table(features[:, : cut.num_words], CHANNELS)
        student = Student(features[:taught], table, emphasis.doubt) if taught else None

        others = []
        first_term = cut.num_words + len(space.pairs)
        if emphasis.graph:
            # A teacher's pieces hold the stop words too, which often carry an intent.
            used, graph = _compact(cut if subwords else sample.corpus)
            columns = used if subwords else first_term + used
            vectors = spectrum(graph, _GRAPH_CHANNELS, table[used] if subwords else None)
            others.append((*View.of(columns, vectors).centered_on(features), emphasis.graph))

        # Neither a teacher nor the company of words tells "works" from "does not work".
        opposed, weight = emphasis.opposites
        if len(opposed):
            poles = np.kron(np.eye(len(opposed), dtype=np.float32), [[1], [-1]]).astype(np.float32)
            sides = View.of(first_term + opposed.ravel(), poles, _OPPOSITES_RAMP)
            others.append((sides, sides.directions(features), weight))
        return cls(space, features, table, student, others)

    def finished(self, targets: np.ndarray | None) -> tuple[TextSpace, np.ndarray]:
        """The space and the sample's vectors, given a sentence vector for each taught text."""
        every = np.arange(self.table.shape[0])
        first = View.of_table(self.table[every] if targets is None else self._taught(targets))
        students = (*first.centered_on(self.features), 1.0)
        views, directions, weights = zip(students, *self.others, strict=True)

        scale = np.repeat(weights, [len(view.center) for view in views]).astype(np.float32)
        joined = np.hstack(directions)
        projection = scale[:, None] * principal_axes(joined * scale, CHANNELS)
        return replace(self.space, views=views, projection=projection), unit(joined @ projection)

    def _taught(self, targets: np.ndarray) -> np.ndarray:
        """Each feature's vector, in the main directions of the teacher's space."""
        assert self.student is not None
        targets = unit(targets - targets.mean(0))
        axes = principal_axes(targets, CHANNELS)
        width = self.table.shape[1]
        is_teachers = bool(self.space.pieces.tokenizer) and width == targets.shape[1]
        into_targets = axes if is_teachers else np.zeros((width, axes.shape[1]), np.float32)
        return self.student.learn(targets @ axes, into_targets)


def _without_views(
    sample: Inputs,
    vocabulary: Sequence[str],
    subwords: Lexicon | None,
    taught: int,
    mutes_one_offs: bool,
) -> tuple[TextSpace, Corpus]:
    """A space that gives texts their features, and the sample's pieces."""
    texts = sample.texts
    if subwords:
        pieces = Pieces.of_tokenizer(subwords[0], texts, MAX_SUBWORDS)
        spaced = Spaced.of(texts)
        cut = pieces.read_spaced(spaced)
    else:
        pieces = Pieces.of_characters(texts, MAX_SUBWORDS)
        cut = pieces.read(texts)
    # Runs of characters overlap already, and only a teacher can tell what a pair means.
    pairs = _common_pairs(cut, taught if subwords else 0)
    kinds = (cut, known_pairs(cut, Lookup(pairs)), sample.corpus)
    frequency = np.concatenate([kind.presence.sum(0) for kind in kinds])
    rarity = (1 + np.log((1 + len(texts)) / (1 + frequency))).astype(np.float32)
    if subwords:
        if mutes_one_offs:
            rarity[: cut.num_words] *= piece_weights(spaced, cut, pieces)
        words = [term for term in vocabulary if term.isalpha()]
        return TextSpace(pieces, pairs, words, rarity, _WEIGHTS), cut
    usual = float(np.quantile(pieces.unknown(texts)[0], 0.95))
    return TextSpace(pieces, pairs, [], rarity, _WEIGHTS, novelty=(usual + 0.05, usual + 0.5)), cut


def _common_pairs(cut: Corpus, taught: int) -> np.ndarray:
    """The commonest pairs that recur, of those in the first ``taught`` texts."""
    codes = pair_codes(cut)
    pairs, counts = np.unique(codes[codes >= 0], return_counts=True)
    is_pair, places = Lookup(pairs).find(codes[: cut.offsets[taught]])
    counts *= np.bincount(places[is_pair], minlength=len(pairs)) > 0
    return np.sort(pairs[np.argsort(-counts, kind="stable")[: min((counts > 1).sum(), _MAX_PAIRS)]])


def _compact(corpus: Corpus) -> tuple[np.ndarray, Corpus]:
    """The ids that at least two texts have (or all that occur), and the corpus of only those."""
    frequency = corpus.presence.sum(0)
    is_used = frequency >= min(2, frequency.max())
    kept = keep_tokens(corpus, is_used[corpus.token_ids])
    ids = (np.cumsum(is_used) - 1).astype(np.int32)
    return np.flatnonzero(is_used), Corpus(ids[kept.token_ids], kept.offsets, int(is_used.sum()))
