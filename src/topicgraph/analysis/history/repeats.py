"""Which rows of a file an earlier run has counted already."""

from collections.abc import Iterable

import numpy as np

from topicgraph.analysis.history.entries import Facts

_SAME_FILE = 0.9  # Two files are one export if this part of the smaller is in the larger.
_ODD = np.uint64(0x9E3779B97F4A7C15)  # Multiplying by it spreads a small number over 64 bits.


def find_repeats(new: Facts, earlier: Iterable[Facts]) -> tuple[np.ndarray, bool]:
    """Whether each row is a repeat; and whether its ids were passed over, as mere row numbers."""
    is_repeat = np.zeros(len(new), bool)
    are_numbers = False
    for old in earlier:
        has_old_id = (new.ids > 0) & np.isin(new.ids, old.ids)
        if _only_number_rows(new, old, has_old_id):
            are_numbers = True
            is_repeat |= _by_content(new, ~is_repeat, old, np.ones(len(old), bool))
            continue
        is_repeat |= has_old_id
        is_repeat |= _by_content(new, ~is_repeat & (new.ids == 0), old, np.ones(len(old), bool))
        is_repeat |= _by_content(new, ~is_repeat & (new.ids > 0), old, old.ids == 0)
    return is_repeat, are_numbers


def _only_number_rows(new: Facts, old: Facts, has_old_id: np.ndarray) -> bool:
    """Ids that start again in each export mostly come back, with another text and date."""
    if 2 * has_old_id.sum() <= min(len(new), len(old)):
        return False
    has_its_text = np.isin(_pairs(new.ids, new.texts), _pairs(old.ids, old.texts))
    has_its_day = np.isin(_pairs(new.ids, new.days), _pairs(old.ids, old.days)) & (new.days > 0)
    return bool((has_its_text | has_its_day)[has_old_id].mean() < 0.5)


def _by_content(new: Facts, asked: np.ndarray, old: Facts, pool: np.ndarray) -> np.ndarray:
    """Which of the ``asked`` rows have the text of one in the ``pool``, and its date if both do."""
    if not (asked.any() and pool.any()):
        return np.zeros(len(new), bool)
    is_dated = new.days > 0
    old_pairs = _pairs(old.texts, old.days)[pool]
    by_date = _matched(_pairs(new.texts, new.days), asked & is_dated, old_pairs)
    by_text = _matched(new.texts, asked & ~is_dated, old.texts[pool])
    by_text |= _matched(new.texts, asked & is_dated & ~by_date, old.texts[pool & (old.days == 0)])
    if (by_date | by_text).sum() < _SAME_FILE * min(len(new), len(old)):
        by_text &= ~new.is_short  # Each month has its own "good" and "too slow".
    return by_date | by_text


def _matched(keys: np.ndarray, asked: np.ndarray, old_keys: np.ndarray) -> np.ndarray:
    """Each old key is the match of one row at most, so a third copy after two is new."""
    rows = np.flatnonzero(asked)
    rows = rows[np.argsort(keys[rows], kind="stable")]
    ordered = keys[rows]
    copies_before = np.arange(len(rows)) - np.searchsorted(ordered, ordered)
    old_keys = np.sort(old_keys)
    old_copies = np.searchsorted(old_keys, ordered, "right") - np.searchsorted(old_keys, ordered)
    is_matched = np.zeros(len(keys), bool)
    is_matched[rows] = copies_before < old_copies
    return is_matched


def _pairs(checksums: np.ndarray, others: np.ndarray) -> np.ndarray:
    return checksums + others.astype(np.uint64) * _ODD
