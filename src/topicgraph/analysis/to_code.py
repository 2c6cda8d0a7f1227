"""The rows that a person is asked to code, and which of the audit's count as a random sample."""

import math
from collections import Counter
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from topicgraph.discovery.hierarchy import luck
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.strings import as_text

if TYPE_CHECKING:
    from topicgraph.analysis.result import Result

AUDIT_ROWS = 500
_MOST_AUDITED = 1 / 3  # of a small file at a time, so that rows are left to learn from
_CODED_SHARE = 0.9  # of the rows down to some place must be coded, for those to count
# People code a text as common as "Nothing" in several ways, so one coded copy settles no others.
_MANY_COPIES = 5
_SEED = 7_919  # No other choice of rows follows this order.


@dataclass(frozen=True)
class RowsToCode:
    """Rows of a result's records.

    Attributes:
        review: Those most worth coding, the best first.
        audit: A random sample, in the order in which it is to be coded.
        audited: The topic ids that a person has given to some of that sample.
    """

    review: list[int]
    audit: list[int]
    audited: dict[int, list[str]]


def audited_rows(result: "Result") -> dict[int, list[str]]:
    """The person's topic ids by row, if the model's audit is of these very documents."""
    return result.audited.among(result.records.texts, result.positions, result.totals.count())


def is_in_doubt(result: "Result") -> np.ndarray:
    """Whether a row's topics are the model's guess: it has an answer, and nobody has coded it."""
    is_open = result.answered.copy()
    for row in np.flatnonzero(result.status == STATUSES.index("empty")).tolist():
        is_open[row] = bool(as_text(result.records.texts[row]).strip())
    if result.is_taught is not None:
        taught = {
            row: result.records.texts[row] for row in np.flatnonzero(result.is_taught).tolist()
        }
        copies = Counter(as_text(text).strip().casefold() for text in taught.values())
        for row, text in taught.items():
            is_open[row] &= copies[as_text(text).strip().casefold()] >= _MANY_COPIES
    return is_open


def random_order(result: "Result") -> np.ndarray:
    """The rows in doubt, in an order that follows from their positions alone."""
    rows = np.flatnonzero(is_in_doubt(result))
    positions = rows if result.positions is None else np.array(result.positions)[rows]
    return rows[np.argsort(luck(positions, _SEED), kind="stable")]


def audit_rows(result: "Result", audited: dict[int, list[str]]) -> list[int]:
    """The start of the random order: to the end of the batch that is being coded."""
    order = random_order(result)
    batch = max(min(AUDIT_ROWS, math.ceil(_MOST_AUDITED * result.total)), 1)
    reached = np.flatnonzero(np.isin(order, list(audited))).max(initial=-1) + 1
    return order[: (reached // batch + 1) * batch].tolist()


def random_rows(result: "Result", audited: dict[int, list[str]]) -> np.ndarray:
    """The ``audited`` rows that are a random sample. Rows picked from further down are not."""
    order = random_order(result)
    is_coded = np.isin(order, list(audited))
    if result.audited.is_drawn:
        is_dense = is_coded.cumsum() >= _CODED_SHARE * np.arange(1, len(order) + 1)
        is_coded[np.flatnonzero(is_dense).max(initial=-1) + 1 :] = False
    return order[is_coded]
