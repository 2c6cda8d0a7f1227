"""Between a distilled model's texts and its ``Coding``, which knows only vectors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from topicgraph.models.distilled.codes import later_edits, next_rows, sharing_out
from topicgraph.models.distilled.codes.coding import Coding, Seen
from topicgraph.models.distilled.codes.context import Context
from topicgraph.models.distilled.codes.planting import embed, named_directions
from topicgraph.models.distilled.codes.taught_rows import NO_KEY, Rows, text_keys
from topicgraph.models.distilled.regions import Regions
from topicgraph.models.distilled.text_space import TextSpace
from topicgraph.models.protocol import Placement
from topicgraph.training.codes import Frame, Lessons, WholeRows
from topicgraph.training.data import Inputs

_FURTHER_CODE = 0.9  # its proportion, beside 1 for the main code's
_TEXTS_FOR_SIZES = 3_000


@dataclass(frozen=True)
class Teaching:
    """``place`` is where the model puts texts by its ``regions`` alone."""

    space: TextSpace
    regions: Regions
    coding: Coding | None
    place: Callable[[Inputs], Placement]
    seed: int

    def of_frame(self, frame: Frame, seeds: Sequence[Inputs]) -> Coding:
        """The coding of a model that has just been fitted with this frame."""
        count, total = len(seeds), len(self.regions.centers)
        outside = list(range(count, total)) if frame.is_closed else []
        rest = frame.rest if frame.is_closed and frame.rest is not None else -1
        directions = named_directions(self.space, frame, seeds)
        coding = self._blank(frame.lessons.corpus, directions)
        coding = replace(coding, frame=count, is_closed=frame.is_closed, outside=outside, rest=rest)
        named = [frame.names, frame.descriptions]
        groups = [(texts, list(range(count))) for texts in named]
        groups += [(texts, [code] * len(texts.texts)) for code, texts in enumerate(seeds)]
        for texts, parts in groups:
            coding = replace(coding, rows=coding.rows + self._named(coding, texts, parts))
        topics = np.where(np.isin(np.arange(total), outside), -1, np.arange(total))
        return replace(self, coding=coding).taught(frame.lessons, topics)

    def taught(self, lessons: Lessons, topics: np.ndarray) -> Coding:
        coding = self.coding or self._blank(lessons.corpus, self.regions.centers[:0])
        if not len(lessons.documents):
            return coding
        new = self._seen(coding, self.regions, lessons.documents).coded(lessons.parts)
        is_by_passage = lessons.documents.passages is not None
        wholes = lessons.corpus.select(np.arange(min(len(lessons.corpus.texts), _TEXTS_FOR_SIZES)))
        sample = WholeRows(wholes.texts, wholes)
        return coding.taught(
            self.regions, topics, new, self._seen(coding, self.regions, sample), is_by_passage
        )

    def placed(self, documents: WholeRows) -> Placement:
        """The units of the ``documents``, under all that was taught."""
        coding = self.coding
        placed = self.place(documents.units)
        if coding is None or not len(placed.topics):
            return placed
        assert placed.vectors is not None
        assert placed.fits is not None
        before = coding.before(self.regions)
        seen = self._seen(coding, before, documents, placed)
        coded = coding.code(seen)
        is_read = placed.topics >= 0
        if documents.rows is not None:
            own = np.where(is_read, coding.first_parts(before, placed.vectors), -1)
            coded = sharing_out.among_passages(
                coding, coded, before.centers, placed.vectors, documents.rows, own
            )
            is_read |= coded.marks.any(1) & placed.vectors.any(1)
        coded = coding.after_edits(self.regions, placed.vectors, coded)
        is_read |= coded.is_taught

        parts = np.where(is_read, coded.parts, -1)
        marks = coded.marks & is_read[:, None]
        theta = self.regions.proportions(placed.vectors, parts.clip(min=0))
        theta = np.maximum(theta, _FURTHER_CODE * marks * theta.max(1, keepdims=True))
        theta[parts < 0] = 1
        theta /= theta.sum(1, keepdims=True)
        several = marks if coding.gives_several or documents.rows is not None else None
        fits = placed.fits | coded.is_taught
        return replace(
            placed,
            theta=theta,
            topics=parts,
            fits=fits,
            marks=several,
            no_code=is_read & (parts < 0),
        )

    def suggested(self, documents: WholeRows, copies: np.ndarray, count: int) -> np.ndarray:
        if self.coding is None:
            vectors = embed(self.space, documents.wholes)
            rows = np.flatnonzero(vectors.any(1))
            return rows[next_rows.choose(vectors[rows], np.sqrt(copies[rows]), count, self.seed)]
        seen = self._seen(self.coding, self.coding.before(self.regions), documents)
        rows = np.flatnonzero(seen.vectors.any(1))
        return rows[self.coding.suggest(seen[rows], copies[rows], count, self.seed)]

    def known(self, originals: Sequence[str], vectors: np.ndarray | None) -> np.ndarray:
        is_known = np.zeros(len(originals), bool)
        if self.coding is not None and self.coding.coder is not None:
            is_known = self.coding.rows.find(text_keys(originals)) >= 0
        if vectors is not None:
            nearest = later_edits.nearest_correction(self.regions.rules, vectors)
            is_known |= nearest >= later_edits.SAME_TEXT
        return is_known

    def _blank(self, corpus: Inputs, names: np.ndarray) -> Coding:
        """With a context and no rows. The model's anchors stand in for a corpus that is missing."""
        cut = self.space.cut(corpus.texts)
        vectors = self.space.vectors(corpus.texts, cut, corpus.corpus)
        vectors = np.vstack([vectors[vectors.any(1)], self.regions.anchors])
        context = Context.learn(self.space, vectors, cut, names, self.seed)
        none = vectors[:0]
        priors = np.zeros((0, len(self.regions.centers)), bool)
        rows = Rows.of(text_keys([]), none, context.rough_profiles(none), priors, [])
        return Coding(context, rows, rules_before=len(self.regions.rules))

    def _named(self, coding: Coding, texts: Inputs, parts: list[int]) -> Rows:
        """Names and examples teach like coded rows, but say nothing of how the person codes."""
        vectors = embed(self.space, texts)
        profiles = coding.context.profiles(self.space, self.space.cut(texts.texts))
        priors = np.array(parts, int)[:, None] == np.arange(len(self.regions.centers))
        keys = np.full(len(parts), NO_KEY, np.uint64)
        rows = Rows.of(keys, vectors, profiles, priors, [[part] for part in parts])
        return rows[np.flatnonzero(vectors.any(1))]

    def _seen(
        self,
        coding: Coding,
        regions: Regions,
        documents: WholeRows,
        placed: Placement | None = None,
    ) -> Seen:
        """``placed`` is from :attr:`place`, if that has been asked already."""
        wholes = documents.wholes
        cut = self.space.cut(wholes.texts)
        vectors = self.space.vectors(wholes.texts, cut, wholes.corpus)
        smoothed = coding.context.smoothed(vectors)
        profiles = coding.context.profiles(self.space, cut)
        if documents.rows is None:
            rows, own = np.arange(len(vectors)), coding.first_parts(regions, vectors, smoothed)
        else:
            placed = placed or self.place(documents.units)
            assert placed.vectors is not None
            rows, own = documents.rows, coding.first_parts(regions, placed.vectors)
            own[placed.topics < 0] = -1
            profiles = coding.context.with_passages(profiles, placed.vectors, rows)
        priors = sharing_out.of_rows(own, rows, len(vectors), len(regions.centers))
        return Seen(text_keys(documents.originals), vectors, profiles, priors, smoothed)
