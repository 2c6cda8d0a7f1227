"""Each topic's share of the documents in each group or period, with intervals."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from topicgraph.analysis.result import Result
from topicgraph.io.dates.periods import Periods, parse_periods
from topicgraph.text.strings import encodable

if TYPE_CHECKING:
    import pandas as pd

Z_95 = 1.959964
MAX_FULL_TABLE = 1_000_000  # Past this many rows, which is all a spreadsheet opens, zeros go.


@dataclass(frozen=True)
class Breakdown:
    """The documents, parted into groups or periods.

    Attributes:
        index: Each document's part.
        kinds: The same for each entry of the result's ``totals``.
        counts: ``[part, topic + 1]``, without non-answers. Column 0 holds those in no topic.
        parents: ``[part, parent]``.
        totals: Each part's documents, without non-answers.
    """

    result: Result
    labels: list[str]
    index: np.ndarray
    kinds: np.ndarray
    counts: sparse.csr_array
    parents: sparse.csr_array
    totals: np.ndarray

    def count(self, chosen: np.ndarray) -> np.ndarray:
        """How many of each part's documents a mask over the ``totals`` has chosen."""
        return self.result.totals.count_by(self.kinds, len(self.labels), chosen)

    def __getitem__(self, parts: slice) -> "Breakdown":
        names = ("labels", "counts", "parents", "totals")
        return replace(self, **{name: getattr(self, name)[parts] for name in names})


def wilson_interval(count: np.ndarray, total: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The 95% interval of a proportion, which stays sound for small groups and shares of 0."""
    centre = count + Z_95**2 / 2
    spread = Z_95 * np.sqrt(count * (1 - count / total) + Z_95**2 / 4)
    low, high = np.clip(np.array([centre - spread, centre + spread]) / (total + Z_95**2), 0, 1)
    return low, high


def by_group(result: Result) -> Breakdown | None:
    """The groups, largest first; ``None`` if the records have none."""
    totals = result.totals
    if totals.groups is None or not len(totals.sizes):
        return None
    label_of = {cell: encodable(cell).strip() or "(blank)" for cell in dict.fromkeys(totals.groups)}
    labels = list(dict.fromkeys(label_of.values()))
    sizes = np.bincount(_parts(totals.groups, label_of, labels), totals.sizes)
    labels = [labels[part] for part in np.argsort(-sizes, kind="stable")]
    index, kinds = (_parts(of.groups or (), label_of, labels) for of in (result.records, totals))
    return _count(result, labels, index, kinds)


def _parts(cells: Sequence[str], label_of: dict[str, str], labels: list[str]) -> np.ndarray:
    number = {label: part for part, label in enumerate(labels)}
    part_of = {cell: number[label] for cell, label in label_of.items()}
    return np.fromiter(map(part_of.__getitem__, cells), np.int64, len(cells))


def periods_of(result: Result, periods: Periods | None) -> Periods | None:
    """``periods`` if given, or else the records' dates read with the default settings."""
    if periods is None and result.records.times is not None:
        return parse_periods(result.records.times)
    return periods


def by_period(result: Result, periods: Periods) -> Breakdown:
    """The periods in order, then a last part for any documents without a readable date."""
    kinds, last = periods.index if periods.kinds is None else periods.kinds, len(periods.labels)
    labels = [*periods.labels, "(no date)"] if (kinds < 0).any() else periods.labels
    return _count(result, labels, *(np.where(i < 0, last, i) for i in (periods.index, kinds)))


def shares_table(breakdown: Breakdown, part: str, names: Sequence[str]) -> "pd.DataFrame":
    """One row for each part and topic. Topic -1 has a row where it has documents.

    Non-answers are in no ``size`` and no ``total``, and texts that do not fit are in topic -1.
    If there are any, ``no_answers`` and ``not_fitting`` give the part's number of them.
    """
    import pandas as pd

    counts, result = breakdown.counts, breakdown.result
    if np.prod(counts.shape) <= MAX_FULL_TABLE:
        rows, columns = np.nonzero((counts.toarray() > 0) | (np.arange(counts.shape[1]) > 0))
    else:
        rows, columns = counts.nonzero()
    size, total = counts[rows, columns], breakdown.totals[rows]
    with np.errstate(invalid="ignore"):  # A part that has only non-answers has no shares.
        share, (low, high) = size / total, wilson_interval(size, total)
    apart = {"no_answers": ~result.totals.answered, "not_fitting": result.totals.misfits}
    return pd.DataFrame(
        {
            part: np.array(breakdown.labels, object)[rows],
            "topic": columns - 1,
            "name": np.array(["(unassigned)", *map(encodable, names)], object)[columns],
            "size": size,
            "total": total,
            "share": share,
            "low": low,
            "high": high,
            "topic_id": np.array(["", *result.topic_ids], object)[columns],
            "parent": np.array(["", *map(encodable, result.parents)], object)[columns],
            **{key: breakdown.count(mask)[rows] for key, mask in apart.items() if mask.any()},
            **result.counted_column,
        }
    ).round(6)


def _count(result: Result, labels: list[str], index: np.ndarray, kinds: np.ndarray) -> Breakdown:
    totals = result.totals
    answers = kinds, len(labels), totals.answered
    in_none = totals.count_by(kinds, len(labels), totals.answered & (totals.counted < 0))
    counts = sparse.hstack([sparse.csr_array(in_none[:, None]), totals.topics_by(*answers)], "csr")
    counts.sort_indices()
    parents = totals.parents_by(*answers)
    return Breakdown(result, labels, index, kinds, counts, parents, totals.count_by(*answers))
