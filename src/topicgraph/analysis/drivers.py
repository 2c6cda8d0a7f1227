"""What each theme does to the score, with the others held equal. See docs/scores.md."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

from topicgraph.analysis.opinions import (
    COMPLAINT,
    CONSTANT,
    NPS,
    PRAISE,
    SCORE,
    SILENT,
    Opinions,
    Stances,
)
from topicgraph.analysis.regression import CONFIDENCE, Estimates, Regression
from topicgraph.io.scores.scale import Scale, Tally

FEWEST = 5  # scored texts, for an effect to be shown
# If this share of the texts have as many themes, a theme comes only in another's place.
_FIXED = 0.8
_SELDOM_PRAISED = 0.25  # of the texts that mention a theme
# Tone contradicts a scale from this correlation on, if chance gives as much only once in 100.
_OPPOSED, _STANDARD_ERRORS = 0.1, 2.33


@dataclass(frozen=True, eq=False)
class Effects:
    """Of each theme on one measure, in its points.

    Attributes:
        overall: The measure's mean over all scored texts.
        means: Over those that mention each theme.
        of_any: The effect of any mention.
        by_side: Themes by ``SIDES``. Without tones, every mention is on neither side.
        any_costs: Whether a theme is bad news however it is spoken of, as a delay is. Of any other
            theme, only the complaints count.
        costly: Whether what counts goes with a worse score, beyond chance.
        impact: How much better ``overall`` would be if what counts cost nothing.
        is_relative: Whether an effect is the gap to a typical theme, and not to no mention.
    """

    overall: float
    means: np.ndarray
    of_any: Estimates
    by_side: Estimates
    any_costs: np.ndarray
    costly: np.ndarray
    impact: np.ndarray
    is_relative: bool


@dataclass(frozen=True, eq=False)
class Drivers:
    """The themes' effects on a column of scores.

    Attributes:
        counts: The texts with a score, by theme and side.
        nps: In points of the Net Promoter Score, for a scale of 0 to 10.
        verdicts: Which themes only put the score into words, and so are nothing to fix.
        is_turned: Whether the texts showed that the other end is best, as ``scale`` now has it.
        seems_reversed: Whether they contradict the user, whose word stands.
    """

    scale: Scale
    tally: Tally
    counts: np.ndarray
    effects: Effects
    nps: Effects | None
    verdicts: np.ndarray
    is_turned: bool
    seems_reversed: bool

    @classmethod
    def of(cls, opinions: Opinions, sample: Stances, scale: Scale, verdicts: np.ndarray) -> Self:
        """Some text must have a score. The ``sample`` is all the texts, or a random part."""
        if is_turned := not scale.is_stated and _is_opposed(opinions, scale):
            scale = replace(scale, lower_is_better=not scale.lower_is_better)
        design = _Design(opinions, sample)
        effects = design.effects(SCORE, -1 if scale.lower_is_better else 1)
        nps = design.effects(NPS, 1) if opinions.tally.gives_nps(scale) else None
        counts, seems_reversed = design.counts, _is_opposed(opinions, scale)
        return cls(scale, opinions.tally, counts, effects, nps, verdicts, is_turned, seems_reversed)

    @property
    def better(self) -> int:
        """The sign of a gain."""
        return -1 if self.scale.lower_is_better else 1

    @property
    def is_to_fix(self) -> np.ndarray:
        """Whether each theme has a clear cost."""
        return self.effects.costly & ~self.verdicts

    @property
    def is_estimated(self) -> np.ndarray:
        """Whether enough scored texts bear on what each theme costs."""
        has_sides = self.counts[:, [COMPLAINT, PRAISE]].any()
        of_complaints = self.effects.by_side.value[:, COMPLAINT]
        return ~np.isnan(of_complaints if has_sides else self.effects.of_any.value)

    @property
    def by_impact(self) -> list[int]:
        """The themes: first those with a clear cost, and in each part the greatest impact first."""
        impact = np.nan_to_num(self.effects.impact, nan=-1)
        return np.lexsort((-self.counts.sum(1), -impact, ~self.is_to_fix)).tolist()

    @property
    def to_fix(self) -> list[int]:
        """The themes with a clear cost, the greatest impact first."""
        return self.by_impact[: np.count_nonzero(self.is_to_fix)]

    @property
    def why_nothing_to_fix(self) -> str:
        if (self.effects.costly & self.verdicts).any():
            return "Only verdicts on the whole go with a worse score, and they name nothing to fix."
        if not self.is_estimated.any():
            return "There are too few scores to tell."
        return "No topic goes with a worse score by more than chance explains."


def _is_opposed(opinions: Opinions, scale: Scale) -> bool:
    """Whether complaints plainly come with the scores that the ``scale`` takes as better."""
    opposition = opinions.agreement if scale.lower_is_better else -opinions.agreement
    return bool(opposition > max(_OPPOSED, _STANDARD_ERRORS / np.sqrt(opinions.tally.scored)))


class _Design:
    """The scored texts, by themes and sides."""

    def __init__(self, opinions: Opinions, sample: Stances) -> None:
        self.opinions = opinions
        self.products = opinions.products.toarray()
        self.rows = sample.table
        self.counts = opinions.sums_of(CONSTANT).astype(np.int64)
        spoken = opinions.breadths[1:]
        self.is_relative = bool(spoken.max() >= _FIXED * spoken.sum())

    def effects(self, measure: int, better: int) -> Effects:
        """``measure`` is a column of the stances, and ``better`` the sign of a gain."""
        sizes = self.counts.sum(1)
        of_any = self._estimate(sizes[:, None], measure).reshaped(sizes.shape)
        by_side = self._estimate(self.counts, measure)

        scored = self.products[CONSTANT, CONSTANT]
        any_gain = np.maximum(-better * of_any.value, 0) * sizes / scored
        side_gain = np.maximum(-better * by_side.value, 0) * self.counts / scored
        is_clear = _beyond_chance(np.column_stack([by_side.p, of_any.p]))
        side_costs = is_clear[:, :-1] & (side_gain > 0)
        is_seldom_praised = self.counts[:, PRAISE] < _SELDOM_PRAISED * sizes
        any_costs = is_clear[:, -1] & (is_seldom_praised | side_costs[:, PRAISE])
        any_costs &= any_gain > np.where(side_costs, side_gain, 0)[:, COMPLAINT]
        impact = np.where(any_costs, any_gain, np.nan_to_num(side_gain[:, COMPLAINT]))

        sums = self.opinions.sums_of(measure).sum(1)
        return Effects(
            overall=float(self.products[measure, CONSTANT] / scored),
            means=sums / np.where(sizes > 0, sizes, np.nan),
            of_any=of_any,
            by_side=by_side,
            any_costs=any_costs,
            costly=any_costs | side_costs[:, COMPLAINT],
            impact=np.where(np.isnan(of_any.value), np.nan, impact),
            is_relative=self.is_relative,
        )

    def _estimate(self, counts: np.ndarray, measure: int) -> Estimates:
        """In the shape of the ``counts``: a row a theme, and a column a side or one for all."""
        pooled = np.ones((self.counts.size // counts.size, 1))
        themes = sparse.kron(sparse.eye_array(counts.size), pooled)
        # People who say nothing differ from the rest, so they are nobody's comparison.
        others = np.eye(-SILENT)[:, [SILENT, CONSTANT, measure]]
        chosen = sparse.csr_array(sparse.block_diag([themes, others]))
        fit = Regression(chosen.T @ self.products @ chosen, self.rows @ chosen)

        contrasts = np.eye(counts.size)
        if self.is_relative:
            sizes = counts.sum(1)
            shares = counts / np.maximum(sizes, 1)[:, None]
            levels = np.sum(shares * fit.coefficients[:-1].reshape(counts.shape), 1)
            typical = _typical_others(levels, sizes)[:, :, None] * shares
            contrasts -= np.repeat(typical.reshape(len(counts), -1), counts.shape[1], 0)
        found = fit.estimate(np.pad(contrasts, ((0, 0), (0, 1))))
        return found.reshaped(counts.shape).only(counts >= FEWEST)


def _beyond_chance(p: np.ndarray) -> np.ndarray:
    """Among many estimates some are extreme by luck, so the rate of false discoveries is held."""
    from statsmodels.stats.multitest import fdrcorrection

    is_known = ~np.isnan(p)
    is_clear = np.zeros(p.shape, bool)
    is_clear[is_known] = fdrcorrection(p[is_known], 1 - CONFIDENCE)[0]
    return is_clear


def _typical_others(levels: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """For each theme, weights that average the middle half of the others' ``levels``.

    Against their plain mean, one bad theme would make all the rest look good.
    """
    weights = np.zeros((len(levels), len(levels)))
    order = np.argsort(levels, kind="stable")
    order = order[sizes[order] >= FEWEST]
    for theme, row in enumerate(weights):
        others = order[order != theme]
        cut = (len(others) + 1) // 4
        middle = others[cut : len(others) - cut]
        row[middle] = sizes[middle] / sizes[middle].sum()
    return weights
