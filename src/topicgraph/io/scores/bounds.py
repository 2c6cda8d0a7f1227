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
    if top is None and _share(counts, [value for value in counts if 2 * value % 1]) > 0.5:
        return (-math.inf, math.inf), False  # a measurement or an average, which has no codes
    is_nine_a_code = counts[9] and not (counts[8] or counts[10]) and counts.total() > 3 * _ENOUGH
    if top is None and is_nine_a_code and _share(counts, [9]) <= _CODED:
        (low, high), is_known = likely_bounds(counts - Counter({9.0: counts[9]}))
        return (low, 8 if high == 10 else high), is_known
    limit = top or next((end for end in _TOPS if _ends_at(counts, end)), math.inf)
    values = [value for value in counts if value <= limit] or [limit]
    high = top or max(values)

    negatives = [value for value in values if value < 0]
    is_coded = _NEGATIVE_CODES.issuperset(negatives) and _share(counts, negatives) <= _CODED
    if high < 4 or not is_coded:
        return (-math.inf, limit), False
    low = min((value for value in values if value >= 0), default=0)

    if high == 5:  # Among stars, a few zeros stand for "not rated".
        below = [value for value in values if 0 <= value < 1]
        return (low if any(below) or _share(counts, below) > _FEW else 1, 5), True
    if 8 <= high <= 10 and limit == 10:
        return (1 if low == 1 and counts[1] >= _ENOUGH else 0, 10), True
    return (0, limit), False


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
