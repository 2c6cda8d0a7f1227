"""A classifier that learns, from coded rows, how a person's codes differ from the model's own."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import scipy.linalg

from topicgraph.models.distilled.codes.context import Context
from topicgraph.models.distilled.codes.ridge import Ridge
from topicgraph.models.distilled.codes.sizes import evening
from topicgraph.models.distilled.codes.taught_rows import NO_KEY, Rows
from topicgraph.support.matrices import membership

ONE_ONLY = 1e9  # a threshold that no score reaches
_MAX_LANDMARKS = 1_200
_MAX_ROWS = 20_000  # that are learned from. The others still keep their codes.
# The profiles' weight beside 1 for the vectors', the ridge's penalty, and the weight of a hint.
# Where a text has several codes, each shows in a few of its words only.
_ONE_CODE = (0.2, 0.25, 0.0)
_SEVERAL_CODES = (0.7, 0.6, 0.025)
_NEARLY = 0.7  # of the threshold, for a text's best code if it has no other
_SEVERAL_SHARE = 0.03  # of the coded rows must have several codes, for other texts to get several
_TRUST, _TRUST_IN_NONE = 0.5, 0.3  # The score that the model's own answer starts with.
_CENTER_WEIGHT = 3  # A topic that was found counts as this many rows at its centre.
_THRESHOLDS = np.linspace(0.24, 0.5, 14)
_USUAL_THRESHOLD, _ROWS_FOR_THRESHOLD = 0.36, 50
_SHARPNESS = 20  # from scores to logits
_SIZE_NOISE = 0.25


@dataclass(frozen=True, eq=False)
class Classes:
    """What a coder tells apart: the user's topics, and a last class for none of them.

    Attributes:
        of_parts: Each of the model's parts' class; -1 stands for the last.
        in_frame: For each topic, whether it is a code of the user's frame.
    """

    of_parts: np.ndarray
    in_frame: np.ndarray

    def marks(self, parts: np.ndarray) -> np.ndarray:
        """From rows by parts to rows by classes. A row with no topic is of the last class."""
        members = membership(self.of_parts, len(self.in_frame))
        topics = parts[:, : len(self.of_parts)] @ members > 0
        return np.column_stack([topics, ~topics.any(1)])


@dataclass(frozen=True, eq=False)
class Coder:
    """A class's score is some trust in the model's own answer, plus a regression on what is left.

    So with no rows near it, a text stays where it was.

    Attributes:
        landmarks: Smoothed vectors of coded rows, on which the kernel is centred.
        weights: The regression's, for the landmarks and then the profile, by classes.
        trust: Each class's score for a text that the model itself puts there.
        bias: What each class's score has to begin with.
        threshold: The score from which a text gets a code beside its best. ``ONE_ONLY``, if a text
            has one code only.
        hint_weights: The frame's codes by classes: what a hint from a code's name adds.
        width: The kernel is ``exp(width * (cosine - 1))``.
    """

    landmarks: np.ndarray
    weights: np.ndarray
    trust: np.ndarray
    bias: np.ndarray
    threshold: float
    hint_weights: np.ndarray
    width: float = 1.5

    @classmethod
    def learn(
        cls, context: Context, rows: Rows, classes: Classes, centers: Rows, several: bool = False
    ) -> Self:
        """``centers`` stand for the parts that were found, which have no name to learn from.

        With ``several``, a text can get several codes until enough rows show that none has.
        """
        rows = rows[np.flatnonzero(rows.vectors.any(1))[-_MAX_ROWS:]]
        is_coded = np.append(rows.keys != NO_KEY, np.zeros(len(centers), bool))
        weights = np.repeat([1.0, _CENTER_WEIGHT], [len(rows), len(centers)])
        rows += centers
        priors, targets = classes.marks(rows.priors), classes.marks(rows.codes)
        several &= bool(is_coded.sum() < _ROWS_FOR_THRESHOLD)
        several |= (targets[is_coded].sum(1) > 1).sum() > _SEVERAL_SHARE * is_coded.sum()
        targets = _with_found_topics(targets, priors, is_coded, classes, several)

        smoothed = context.smoothed(rows.vectors)
        chosen = np.random.default_rng(0).permutation(len(rows))[:_MAX_LANDMARKS]
        nothing = np.zeros(targets.shape[1], np.float32)
        profile_weight, penalty, hint = _SEVERAL_CODES if several else _ONE_CODE
        of_codes = membership(classes.of_parts[: len(context.name_usual)], targets.shape[1])
        self = cls(smoothed[chosen], nothing, nothing, nothing, ONE_ONLY, hint * of_codes.toarray())
        design = self._design(context, smoothed, rows.profiles)
        # Copies of a text make the landmarks' kernel singular.
        kernel = design[chosen, : len(chosen)] + 1e-3 * np.eye(len(chosen))
        plain = np.eye(len(context.phrases)) / profile_weight
        ridge = Ridge.of(design, penalty * scipy.linalg.block_diag(kernel, plain), weights)

        trust = _trust(targets[is_coded], priors[is_coded], classes)
        offsets = trust * priors + context.hints(rows.profiles) @ self.hint_weights
        residuals, threshold = targets - offsets, ONE_ONLY
        if several:
            left_out = ridge.left_out(residuals) + offsets
            threshold = _threshold(left_out[is_coded], targets[is_coded])
        solution = ridge.solve(residuals).astype(np.float32)
        return replace(self, weights=solution, trust=trust, threshold=threshold)

    @property
    def gives_several(self) -> bool:
        return self.threshold < ONE_ONLY

    def scores(
        self, context: Context, smoothed: np.ndarray, profiles: np.ndarray, priors: np.ndarray
    ) -> np.ndarray:
        """Texts by classes; about 1 for a sure code. ``priors`` are texts by classes too."""
        design = self._design(context, smoothed, profiles)
        hints = context.hints(profiles) @ self.hint_weights
        return design @ self.weights + self.trust * priors + hints + self.bias

    def evened(self, scores: np.ndarray, in_frame: np.ndarray) -> Self:
        """With a bias against the codes that take too much of a corpus with these ``scores``."""
        codes = np.flatnonzero(in_frame)
        inside = scores[np.isin(scores.argmax(1), codes)][:, codes]
        if not len(inside):
            return self
        bias = self.bias.copy()
        bias[codes] += evening(_SHARPNESS * inside, _SIZE_NOISE) / _SHARPNESS
        return replace(self, bias=bias)

    def _design(self, context: Context, smoothed: np.ndarray, profiles: np.ndarray) -> np.ndarray:
        kernel = np.exp(self.width * (smoothed @ self.landmarks.T - 1))
        return np.hstack([kernel, (profiles - context.usual) / context.spread])


def decide(scores: np.ndarray, threshold: float) -> np.ndarray:
    """Texts by classes: every code over the ``threshold`` or, if there is none, the best class."""
    marks = scores > threshold
    marks[:, -1] = False
    bare = np.flatnonzero(~marks.any(1))
    is_faint = (scores[bare].max(1) < _NEARLY * threshold) & (threshold < ONE_ONLY)
    marks[bare, np.where(is_faint, -1, scores[bare].argmax(1))] = True
    return marks


def _with_found_topics(
    targets: np.ndarray, priors: np.ndarray, is_coded: np.ndarray, classes: Classes, several: bool
) -> np.ndarray:
    """Who codes by a frame says nothing against a topic that was found beside it."""
    if not classes.in_frame.any():
        return targets
    is_unused = np.append(~classes.in_frame, False) & ~targets[is_coded].any(0)
    has_room = targets[:, -1:] | several
    targets = targets | (priors & is_unused & has_room)
    targets[:, -1] = ~targets[:, :-1].any(1)
    return targets


def _trust(targets: np.ndarray, priors: np.ndarray, classes: Classes) -> np.ndarray:
    """A guess from a name gives way to any rows. A found topic gives way where it was wrong.

    Having no code keeps half of its trust at least, for the texts that are unlike all rows.
    Without a frame, a topic on which every row agrees with the model has nothing to learn.
    """
    is_guess = np.append(classes.in_frame, False)
    counts = np.where(is_guess, targets.sum(0), (priors & ~targets).sum(0))
    in_none = _TRUST_IN_NONE * (1 - 0.5 * counts[-1] / (1 + priors[:, -1].sum()))
    trust = np.append(_TRUST / (1 + counts[:-1]), in_none).astype(np.float32)
    if not classes.in_frame.any():
        trust[:-1][(targets == priors).all(0)[:-1]] = 1
    return trust


def _threshold(scores: np.ndarray, targets: np.ndarray) -> float:
    """The one with the best F1."""
    if len(scores) < _ROWS_FOR_THRESHOLD:
        return _USUAL_THRESHOLD

    def f1(threshold: float) -> float:
        given = decide(scores, threshold)
        return 2 * (given & targets).sum() / (given.sum() + targets.sum())

    return max(_THRESHOLDS.tolist(), key=f1)
