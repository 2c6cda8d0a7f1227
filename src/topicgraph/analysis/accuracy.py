"""How often the model agrees with a person, and each topic's share once that is allowed for."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from topicgraph.analysis.corrected_shares import corrected_counts, rows_to_halve
from topicgraph.analysis.result import Result
from topicgraph.analysis.to_code import audited_rows, is_in_doubt, random_rows


@dataclass(frozen=True)
class Accuracy:
    """The arrays have an entry for each topic, which is NaN where the audit cannot tell.

    Attributes:
        rows: The coded rows that judge the model: a random sample, of which it was taught none.
        waiting: Coded rows that do not count yet, since too many above them were skipped.
        more_rows: How many more would about halve an interval.
        agreement: The share of the ``rows`` on which both gave exactly the same topics.
        given, meant: The ``rows`` to which the model, and the person, gave each topic.
        share, low, high: The corrected share of all answers, and its 95% interval.
    """

    rows: int
    waiting: int
    more_rows: int
    agreement: float
    micro_f1: float
    given: np.ndarray
    meant: np.ndarray
    precision: np.ndarray
    recall: np.ndarray
    f1: np.ndarray
    share: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def summary(self) -> dict[str, Any]:
        """For ``metrics.json``."""
        return {key: value for key, value in vars(self).items() if np.ndim(value) == 0}


def accuracy_of(result: Result) -> Accuracy | None:
    """``None`` unless a random sample of these documents has been coded."""
    audited = audited_rows(result)
    if not audited or not len(rows := random_rows(result, audited)):
        return None
    given = result.members[rows].toarray() > 0
    meant = np.array([np.isin(result.topic_ids, audited[row]) for row in rows.tolist()])
    is_judged = _is_judged(result, meant)
    # Copies of a common text that was taught tell of the shares, but not of the model's skill.
    is_new = np.ones(len(rows), bool) if result.is_taught is None else ~result.is_taught[rows]
    if not is_new.any():
        return None

    # Rows that a person taught are known. In a streamed run, the held ones stand for all.
    in_doubt = is_in_doubt(result)
    is_known = result.answered & ~in_doubt
    scale = result.total / result.answered.sum()
    known = np.minimum(scale * (is_known @ result.members), result.sizes)
    doubtful = round(scale * in_doubt.sum())
    sampled = np.array([given.sum(0), (~given).sum(0)])
    sizes = np.maximum([result.sizes - known, doubtful - result.sizes + known], sampled)
    found = np.array([(given & meant).sum(0), (~given & meant).sum(0)])
    counts = corrected_counts(found, sampled, sizes)

    def judged(count: np.ndarray, total: np.ndarray | int) -> np.ndarray:
        is_defined = is_judged & (np.asarray(total) > 0)
        return np.divide(count, total, out=np.full(len(count), np.nan), where=is_defined)

    given, meant = given[is_new], meant[is_new]
    both = (given & meant).sum(0)
    either = given.sum(0) + meant.sum(0)
    share, low, high = (judged(known + count, result.total).clip(max=1) for count in counts)
    return Accuracy(
        rows=len(given),
        waiting=int(in_doubt[list(audited)].sum()) - len(rows),
        more_rows=rows_to_halve(len(rows), doubtful),
        agreement=float((given == meant)[:, is_judged].all(1).mean()),
        micro_f1=float(2 * both[is_judged].sum() / max(either[is_judged].sum(), 1)),
        given=given.sum(0),
        meant=meant.sum(0),
        precision=judged(both, given.sum(0)),
        recall=judged(both, meant.sum(0)),
        f1=judged(2 * both, either),
        share=share,
        low=low,
        high=high,
    )


def is_held_up(result: Result) -> bool:
    """Whether rows of the audit are coded, but none counts, for those skipped above them."""
    if not (audited := audited_rows(result)):
        return False
    return bool(is_in_doubt(result)[list(audited)].any()) and not len(random_rows(result, audited))


def _is_judged(result: Result, meant: np.ndarray) -> np.ndarray:
    """Who codes by a frame alone says nothing of the topics that were found beside it."""
    is_offered = np.isin(result.topic_ids, result.audited.offered)
    in_frame = np.array(result.in_frame, bool)
    if in_frame.any() and not meant[:, ~in_frame].any():
        return is_offered & in_frame
    return is_offered
