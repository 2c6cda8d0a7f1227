"""A column that has few different cells, such as each row's topic."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Chosen:
    """Each row's cell is one of the ``choices``, so a writer need look only at those."""

    choices: Sequence[Any]
    places: np.ndarray

    def __array__(self, dtype: object = None, copy: bool | None = None) -> np.ndarray:
        return np.fromiter(self.choices, object, len(self.choices)).take(self.places)

    def __iter__(self) -> Iterator[Any]:
        return iter(np.asarray(self).tolist())
