"""Least squares from the sums of any number of rows, with intervals for sums of coefficients."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

CONFIDENCE = 0.95
# It keeps the equations solvable. What they leave open then has a vast variance, and is dropped.
_RIDGE = 1e-6
_UNDETERMINED = 1e3
_FEWEST_DEGREES = 5


@dataclass(frozen=True, eq=False)
class Estimates:
    """Values with their intervals, and the chance of each if it were truly 0. NaN is unknown."""

    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    p: np.ndarray

    def only(self, is_known: np.ndarray) -> "Estimates":
        return Estimates(*(np.where(is_known, part, np.nan) for part in vars(self).values()))

    def reshaped(self, shape: tuple[int, ...]) -> "Estimates":
        return Estimates(*(part.reshape(shape) for part in vars(self).values()))


class Regression:
    """Of a table's last column on the others. The one before it is a constant 1.

    Args:
        products: ``table.T @ table``, which is all that the coefficients need.
        rows: The table, or a random sample of its rows, which shows how the errors vary.
    """

    def __init__(self, products: np.ndarray, rows: sparse.csr_array) -> None:
        from statsmodels.regression.linear_model import OLS

        count = products[-2, -2]
        centering = np.eye(len(products))
        centering[-2, -1] = -products[-2, -1] / count
        # statsmodels needs dense rows. These few have the same products, and so the same fit.
        sizes, directions = np.linalg.eigh(centering.T @ products @ centering)
        few = (directions * np.sqrt(np.maximum(sizes, 0) + _RIDGE)).T
        model = OLS(few[:, -1], few[:, :-1], hasconst=True)
        self._degrees = count - np.linalg.matrix_rank(products[:-1, :-1], hermitian=True)
        model.df_resid = max(self._degrees, 1)
        self._fit = model.fit()

        residuals = rows @ (centering @ np.append(-self._fit.params, 1))
        scaled = sparse.diags_array(residuals) @ rows[:, :-1]
        spread = (scaled.T @ scaled).toarray() * count / max(len(residuals), 1)
        inverse = self._fit.normalized_cov_params
        self._robust = inverse @ spread @ inverse * count / model.df_resid  # White's, as HC1

    @property
    def coefficients(self) -> np.ndarray:
        """Without the constant's."""
        return self._fit.params[:-1]

    def estimate(self, contrasts: np.ndarray) -> Estimates:
        """``contrasts @ coefficients``, each with the wider of two intervals.

        The usual one is too narrow where a theme's scores vary more than the others', as those of
        complaints do. The robust one is too narrow where a theme's few scores happen to agree.
        """
        contrasts = np.pad(contrasts, ((0, 0), (0, 1)))
        with np.errstate(all="ignore"):
            usual = self._fit.t_test(contrasts)
            robust = self._fit.t_test(contrasts, cov_p=self._robust)
            ends = np.hstack([test.conf_int(1 - CONFIDENCE) for test in (usual, robust)])
        found = usual.effect, np.nanmin(ends, 1), np.nanmax(ends, 1)
        p = np.fmax(usual.pvalue, robust.pvalue).reshape(-1)
        variances = np.sum(contrasts @ self._fit.normalized_cov_params * contrasts, 1)
        is_known = (variances < _UNDETERMINED) & (self._degrees >= _FEWEST_DEGREES)
        return Estimates(*found, p).only(is_known)
