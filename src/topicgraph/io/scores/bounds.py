"""Which values are on a score's scale, and which are codes or strays."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from topicgraph.errors import TopicGraphError
from topicgraph.wording import Setting

Bounds = tuple[float, float]

_TOPS = (5, 10, 100)
_FEW = 0.07  # of the values may lie just beyond a scale
_CODED = 0.3  # of the values may be codes far beyond it, such as 99
_CLIFF = 0.1  # Past a scale's end, the next value is at most this common, beside the end.
_ENOUGH = 20  # values at an end, to tell a cliff from chance
_PLENTY = 60  # values, among which a scale's top ones are sure to occur
_FAR_CODES: set[float] = {77, 88, 97, 98, 99, 997, 998, 999}
_NEGATIVE_CODES = {-1, -7, -8, -9, -77, -88, -97, -98, -99, -999}
_BOUNDS = re.compile(r"\[?\s*(-?\d+(?:\.\d+)?)\s*(?:-|–|to|\.\.|,|:)\s*(-?\d+(?:\.\d+)?)\s*\]?")


def stated_bounds(typed: str | Sequence[float]) -> Bounds:
    """From ``1-5``, ``-2 to 2`` or a pair of numbers."""
    is_pair = isinstance(typed, Sequence) and not isinstance(typed, str)
    match = _BOUNDS.fullmatch(",".join(map(str, typed)) if is_pair else str(typed).strip())
    if not match or float(match[1]) >= float(match[2]):
        raise TopicGraphError(
            Setting("report.score_scale"),
            f" must be the lowest and the highest score, such as 1-5, not {typed!r}.",
        )
    return float(match[1]), float(match[2])


def likely_bounds(counts: Counter[float], top: float | None = None) -> tuple[Bounds, bool]:
    """What these values may lie between, and whether those are the ends of a well-known scale.

    If not, they only keep codes out, and may be infinite. ``top`` is what the cells are out of.
    """
    if top is None and (codes := _high_codes(counts)):
        rest = Counter({value: count for value, count in counts.items() if value not in codes})
        (low, high), is_known = likely_bounds(rest)
        return (low, min(high, min(codes) - 1)), is_known
    negatives = [value for value in counts if value < 0]
    is_coded = _NEGATIVE_CODES.issuperset(negatives) and _share(counts, negatives) <= _CODED
    if top is None and _share(counts, [value for value in counts if 2 * value % 1]) > 0.5:
        # A measurement or an average, which has no ends.
        return (0 if negatives and is_coded else -math.inf, math.inf), False
    limit = top or next((end for end in _TOPS if _ends_at(counts, end)), math.inf)
    values = [value for value in counts if value <= limit] or [limit]
    high = top or max(values)
    if high < 4 or not is_coded:
        return (-math.inf, limit), False
    low = min((value for value in values if value >= 0), default=0)

    if high == 5:  # Among stars, a few zeros stand for "not rated".
        below = [value for value in values if 0 <= value < 1]
        return (low if any(below) or _share(counts, below) > _FEW else 1, 5), True
    if 8 <= high <= 10 and limit == 10 and (high > 8 or counts.total() <= _PLENTY):
        return (1 if low == 1 and counts[1] >= _ENOUGH else 0, 10), True
    return (0, limit), False


def _high_codes(counts: Counter[float]) -> set[float]:
    """The values that stand for "don't know" and the like, by a gap or a cliff below them."""
    if (far := _FAR_CODES.intersection(counts)) and max(counts.keys() - far, default=11) <= 10:
        return far
    high = {value for value in counts if value > 5}
    if not high or _share(counts, list(high & {8, 9})) > _CODED:
        return set()
    if high <= {8, 9} and counts.total() >= 2 * _ENOUGH:
        return high
    if counts.total() <= _PLENTY or counts[10]:
        return set()
    is_cliff = counts[8] <= _CLIFF * counts[7]
    return high & {8, 9} if is_cliff and (not counts[8] or counts[7] >= _ENOUGH) else set()


def _ends_at(counts: Counter[float], end: float) -> bool:
    near = [value for value in counts if end < value <= 2 * end]
    far = [value for value in counts if value > 2 * end]
    if len(far) > 5 or _share(counts, far) > _CODED or _share(counts, near) > _FEW:
        return False
    beyond = sum(counts[value] for value in near if value <= end + 1)
    # Few scales end between 11 and 20, but many do between 6 and 10.
    is_sure = counts[end] >= _ENOUGH or end > _TOPS[0]
    return not near or (is_sure and beyond <= max(_CLIFF * counts[end], 1))


def _share(counts: Counter[float], values: list[float]) -> float:
    return sum(counts[value] for value in values) / counts.total()
