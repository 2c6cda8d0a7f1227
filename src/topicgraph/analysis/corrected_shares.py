"""A topic's share, corrected by a random sample that a person coded.

The model's answer is known for every text, so the texts fall into two strata of known sizes:
those that it gave the topic, and the others. The sample tells how many of each really have it.
This is prediction-powered inference for an answer of yes or no. Its usual normal interval has no
width where the sample shows no mistake, so each stratum gets an interval of its own, and the two
are joined by their distances from the estimate (Zou and Donner's MOVER).
"""

import math

import numpy as np
from scipy.special import betaincinv

_TAIL = 0.025
# Between Clopper and Pearson's 0, which is too wide, and Jeffreys's half, which can be too short.
_PRIOR = 0.25


def corrected_counts(
    hits: np.ndarray, sampled: np.ndarray, sizes: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """How many texts have each topic, and the 95% interval of that.

    Each argument is ``[2, K]``: first for the texts that the model gave a topic, then the others.

    Args:
        hits: The sampled texts to which the person gave the topic.
        sampled, sizes: The texts in the sample, and in all.
    """
    usual = hits.sum(1, keepdims=True) / sampled.sum(1, keepdims=True).clip(min=1)
    rate = np.where(sampled > 0, hits / sampled.clip(min=1), usual)
    low, high = _bounds(hits, sampled)
    # The sampled texts themselves are known, so that a whole census leaves no doubt.
    weight = np.sqrt(sizes * (sizes - sampled).clip(min=0))
    count = (sizes * rate).sum(0)
    below = np.hypot(*(weight * (rate - low)))
    above = np.hypot(*(weight * (high - rate)))
    fewest, most = hits.sum(0), (sizes - sampled + hits).sum(0)
    return count, np.floor(count - below).clip(min=fewest), np.ceil(count + above).clip(max=most)


def rows_to_halve(sampled: int, size: int) -> int:
    """How many more of ``size`` texts halve an interval, whose width goes as sqrt(1/n - 1/N)."""
    return math.ceil(4 * sampled * size / (size + 3 * sampled)) - sampled


def _bounds(hits: np.ndarray, count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A proportion's interval, from quantiles of beta distributions."""

    def lower(hits: np.ndarray) -> np.ndarray:
        bound = betaincinv(hits + _PRIOR, count - hits + 1 - _PRIOR, _TAIL)
        return np.where(hits == 0, 0, bound)

    return lower(hits), 1 - lower(count - hits)
