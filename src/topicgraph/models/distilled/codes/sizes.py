"""Among many codes, some swallow their neighbours. This gives part of those texts back."""

import numpy as np
from scipy.special import softmax

_MANY_CODES = (10, 40)  # The correction fades in between these. Few sizes tell nothing of chance.
_ROUNDS = 8


def evening(logits: np.ndarray, noise: float) -> np.ndarray:
    """What to add to each code's logits, so that the sizes differ less.

    The sizes' logarithms shrink towards their mean by the part of their variance that mistakes
    alone would cause (James and Stein). So sizes that really differ much hardly move.

    Args:
        logits: Texts by codes.
        noise: The standard deviation that mistakes give those logarithms.
    """
    chances = softmax(logits, axis=1)
    sizes = np.log1p(chances.sum(0))
    shrinkage = min(noise**2 / max(sizes.var(), 1e-9), 1)
    shrinkage *= np.interp(len(sizes), _MANY_CODES, (0, 1))
    wanted = chances.sum(0) * np.exp(-shrinkage * (sizes - sizes.mean()))
    wanted *= len(chances) / wanted.sum()
    factors = np.ones(len(sizes), np.float32)
    for _ in range(_ROUNDS):  # Sinkhorn's
        reached = (1 / (chances @ factors)) @ chances
        factors = ((wanted + 1e-6) / (reached + 1e-6)).astype(np.float32)
    return np.log(factors)
