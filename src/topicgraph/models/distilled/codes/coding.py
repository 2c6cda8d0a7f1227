"""All that a distilled model holds of the user's codes, and how it gives them to texts."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from topicgraph.models.distilled.codes import later_edits, next_rows
from topicgraph.models.distilled.codes.coder import Classes, Coder, decide
from topicgraph.models.distilled.codes.context import Context
from topicgraph.models.distilled.codes.taught_rows import NO_KEY, Rows
from topicgraph.models.distilled.regions import Regions

_BLOCK = 2_000
_TEXTS_PER_CODE = 10  # With fewer, a sample says too little of the codes' sizes.


@dataclass(frozen=True, eq=False)
class Seen:
    """Some texts as a coding takes them. The fields are those of ``Rows``, and one more."""

    keys: np.ndarray
    vectors: np.ndarray
    profiles: np.ndarray
    priors: np.ndarray
    smoothed: np.ndarray

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: np.ndarray) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def coded(self, parts: Sequence[Sequence[int]]) -> Rows:
        return Rows.of(self.keys, self.vectors, self.profiles, self.priors, parts)


@dataclass(frozen=True, eq=False)
class Coded:
    """The codes of some texts.

    Attributes:
        parts: Each one's main part, or -1 if no code applies.
        marks: Texts by parts: all of its codes.
        is_taught: Whether a person coded this very text.
    """

    parts: np.ndarray
    marks: np.ndarray
    is_taught: np.ndarray


@dataclass(frozen=True, eq=False)
class Coding:
    """Teaching is one more step among the edits of ``Regions``: it acts on where the rules before
    it put a text, and the rules after it act on its answer. To teach again moves it to the end.

    Attributes:
        frame: How many of the first parts are the codes of a frame.
        is_closed: Whether the user wants no further topics.
        outside: The parts that hold the themes outside a closed frame, and stand for no code.
        rest: The part that takes what has no code, or -1.
        rules_before: How many rules there were when it was last taught.
        classes, coder: ``None`` until a person has coded a row.
    """

    context: Context
    rows: Rows
    frame: int = 0
    is_closed: bool = False
    outside: Sequence[int] = ()
    rest: int = -1
    rules_before: int = 0
    classes: Classes | None = None
    coder: Coder | None = None

    @property
    def gives_several(self) -> bool:
        """Whether any text can have more than one code."""
        if self.coder is None:
            return False
        return self.coder.gives_several or bool((self.rows.codes.sum(1) > 1).any())

    def taught(
        self, regions: Regions, topics: np.ndarray, new: Rows, corpus: Seen, several: bool = False
    ) -> Self:
        """Learned anew, from the rows so far and the ``new`` ones.

        Args:
            topics: Each part's topic, or -1.
            corpus: A sample of the texts that it is for, coded or not.
            several: Whether a text may get several codes, until the rows show otherwise.
        """
        later = regions.rules[self.rules_before :]
        rows = later_edits.caught_up(self.rows, later, len(topics))
        rows = rows[~np.isin(rows.keys, new.keys[new.keys != NO_KEY])] + new
        in_frame = np.isin(np.arange(topics.max() + 1), topics[self._frame_parts(regions)])
        classes = Classes(topics, in_frame)
        centers = self._centers(regions, rows)
        coder = Coder.learn(self.context, rows, classes, centers, several)
        if len(corpus) >= _TEXTS_PER_CODE * in_frame.sum() > 0 and not coder.gives_several:
            priors = classes.marks(corpus.priors)
            scores = coder.scores(self.context, corpus.smoothed, corpus.profiles, priors)
            coder = coder.evened(scores, in_frame)
        return replace(
            self, rows=rows, rules_before=len(regions.rules), classes=classes, coder=coder
        )

    def first_parts(
        self, regions: Regions, vectors: np.ndarray, smoothed: np.ndarray | None = None
    ) -> np.ndarray:
        """Where the ``regions`` put each text, or -1 for nowhere."""
        parts, similarity = regions.locate(vectors)
        codes = np.flatnonzero(regions.weights[: self.frame].any(1))
        rows = np.flatnonzero(np.isin(parts, codes))
        if smoothed is not None and len(rows):  # A guess from names is surer for a neighbourhood.
            best = codes[(smoothed[rows] @ regions.weights[codes].T).argmax(1)]
            parts[rows] = later_edits.after_splits(regions.rules, vectors[rows], best)
        if self.is_closed:
            parts[similarity < regions.threshold * regions.reach] = self.rest
        return np.where(vectors.any(1), parts, -1)

    def before(self, regions: Regions) -> Regions:
        """The ``regions`` that were there when it was taught."""
        centers = regions.centers[: self.rows.codes.shape[1]]
        return replace(regions, rules=regions.rules[: self.rules_before], centers=centers)

    def scores(self, seen: Seen) -> np.ndarray:
        """Texts by classes."""
        assert self.coder is not None
        assert self.classes is not None
        features = seen.smoothed, seen.profiles, self.classes.marks(seen.priors)
        blocks = zip(*(np.array_split(x, len(x) // _BLOCK + 1) for x in features), strict=True)
        return np.vstack([self.coder.scores(self.context, *block) for block in blocks])

    def code(self, seen: Seen) -> Coded:
        """In the parts that there were when it was taught, like the priors of ``seen``."""
        if self.coder is None:
            parts = np.where(seen.priors.any(1), seen.priors.argmax(1), -1)
            return Coded(parts, seen.priors, np.zeros(len(seen), bool))
        parts, marks = self._learned(seen)
        rows = self.rows.find(seen.keys)
        is_taught = rows >= 0
        parts[is_taught] = self.rows.firsts[rows[is_taught]]
        marks[is_taught] = self.rows.codes[rows[is_taught]]
        return Coded(parts, marks, is_taught)

    def after_edits(self, regions: Regions, vectors: np.ndarray, coded: Coded) -> Coded:
        """The same in today's parts, with what has been split, added and corrected."""
        later, count = regions.rules[self.rules_before :], len(regions.centers)
        is_overruled = later_edits.nearest_correction(later, vectors) >= later_edits.SAME_TEXT
        is_taught = coded.is_taught & ~is_overruled
        parts = later_edits.after_splits(later, vectors, coded.parts)
        marks = later_edits.marks_after_splits(later, vectors, coded.marks, count)
        if regions.rules:
            edited = regions.locate(vectors)[0]
            unedited = self.before(regions).locate(vectors)[0]
            is_taken = edited != later_edits.after_splits(later, vectors, unedited)
            is_taken |= later_edits.nearest_correction(regions.rules, vectors) >= regions.radius
            is_taken &= ~is_taught
            parts[is_taken] = edited[is_taken]
            marks[is_taken] = edited[is_taken, None] == np.arange(count)
        marks[:, list(self.outside)] = False
        return Coded(np.where(np.isin(parts, self.outside), -1, parts), marks, is_taught)

    def suggest(self, seen: Seen, copies: np.ndarray, count: int, seed: int) -> np.ndarray:
        """Which of some different texts to code next, the most useful first."""
        if self.coder is None:  # At first, what is common says more than doubts.
            named = self.context.smoothed(self.rows.vectors)
            return next_rows.first_rows(seen.smoothed, copies, named, count)
        taught = self.coder.landmarks
        worth = next_rows.worth(self.scores(seen), self.coder.threshold, seen.smoothed, taught)
        return next_rows.choose(seen.smoothed, np.sqrt(copies) * worth, count, seed)

    def state(self) -> dict[str, Any]:
        state: dict[str, Any] = {}
        for name in _PARTS:
            if (part := getattr(self, name)) is not None:
                state |= {f"codes.{name}.{f.name}": getattr(part, f.name) for f in fields(part)}
        return state | {f"codes.{name}": getattr(self, name) for name in _PLAIN}

    @classmethod
    def restore(cls, state: dict[str, Any]) -> Self | None:
        if "codes.frame" not in state:
            return None
        parts = {}
        for name, kind in _PARTS.items():
            keys = [f"codes.{name}.{field.name}" for field in fields(kind)]
            if keys[0] in state:
                parts[name] = kind(*(state[key] for key in keys))
        return cls(**parts, **{name: state[f"codes.{name}"] for name in _PLAIN})

    def _learned(self, seen: Seen) -> tuple[np.ndarray, np.ndarray]:
        """The coder's main part for each text, and texts by parts."""
        assert self.coder is not None
        assert self.classes is not None
        scores, of_parts = self.scores(seen), self.classes.of_parts
        chosen = decide(scores, self.coder.threshold)
        # A topic's last part is never one that a split has emptied.
        part_of = np.full(scores.shape[1], -1)
        np.maximum.at(part_of, of_parts[of_parts >= 0], np.flatnonzero(of_parts >= 0))
        parts = part_of[np.where(chosen, scores, -np.inf).argmax(1)]
        marks = np.zeros((len(seen), len(of_parts)), bool)
        marks[:, part_of[:-1]] = chosen[:, :-1]
        dropped = seen.priors[:, : len(of_parts)] & (of_parts < 0)
        stays_dropped = (parts < 0) & dropped.any(1)
        parts[stays_dropped] = dropped[stays_dropped].argmax(1)
        return parts, marks

    def _frame_parts(self, regions: Regions) -> list[int]:
        """The frame's parts, and the pieces that those were split into."""
        parts = set(range(self.frame))
        for rule in regions.rules:
            if parts.intersection(rule.sources):
                parts.update(rule.owners.tolist())
        return sorted(parts)

    def _centers(self, regions: Regions, rows: Rows) -> Rows:
        """A row for each part that has no name to learn from, unless it proved to be a code's."""
        is_standing = np.abs(regions.centers).sum(1) > 0
        is_standing[: self.frame] = False
        has_code = rows.codes[:, self._frame_parts(regions)].any(1)
        has_code &= ~(rows.codes & rows.priors).any(1)
        claims, denials = rows.priors[has_code].sum(0), rows.priors[~has_code].sum(0)
        is_standing &= claims <= denials
        outside = list(self.outside)
        if 2 * is_standing[outside].sum() < len(outside):  # The names say little of the codes.
            is_standing[outside] &= denials[outside] > 0
        parts = np.flatnonzero(is_standing)
        vectors = regions.centers[parts]
        priors = parts[:, None] == np.arange(len(regions.centers))
        keys = np.full(len(parts), NO_KEY, np.uint64)
        profiles = self.context.rough_profiles(vectors)
        return Rows.of(keys, vectors, profiles, priors, parts[:, None].tolist())


_PARTS: dict[str, Any] = {"context": Context, "rows": Rows, "classes": Classes, "coder": Coder}
_PLAIN = ("frame", "is_closed", "outside", "rest", "rules_before")
