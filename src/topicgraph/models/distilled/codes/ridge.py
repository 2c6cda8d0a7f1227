"""Ridge regression on a kernel and on plain features, with each row's left-out prediction."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy.linalg


@dataclass(frozen=True, eq=False)
class Ridge:
    """Minimises ``sum(weight * (target - design @ x) ** 2) + x' penalty x``, for any targets.

    Attributes:
        factor: The lower Cholesky factor of the normal equations.
        whitened: The design's rows, solved against it, as columns.
    """

    factor: np.ndarray
    whitened: np.ndarray
    weights: np.ndarray

    @classmethod
    def of(cls, design: np.ndarray, penalty: np.ndarray, weights: np.ndarray) -> Self:
        scaled = design * np.sqrt(weights, dtype=float)[:, None]
        factor = scipy.linalg.cholesky(scaled.T @ scaled + penalty, lower=True)
        return cls(factor, scipy.linalg.solve_triangular(factor, design.T, lower=True), weights)

    def solve(self, targets: np.ndarray) -> np.ndarray:
        projected = self._projected(targets)
        return scipy.linalg.solve_triangular(self.factor, projected, lower=True, trans="T")

    def left_out(self, targets: np.ndarray) -> np.ndarray:
        """What each row would be predicted as, had it not been among the rows."""
        leverage = self.weights * np.einsum("ij,ij->j", self.whitened, self.whitened)
        misses = targets - self.whitened.T @ self._projected(targets)
        return targets - misses / (1 - leverage[:, None])

    def _projected(self, targets: np.ndarray) -> np.ndarray:
        return self.whitened @ (self.weights[:, None] * targets)
