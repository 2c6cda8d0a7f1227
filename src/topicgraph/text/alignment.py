"""Where a part of a text lies in another version of it: before cleaning, or after masking."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

import numpy as np

from topicgraph.text.passages import Span

# Other letters count singly, so that a word whose encoding was repaired still matches in part.
_TOKEN = re.compile(r"[A-Za-z0-9]+|\S")
_SPACES = re.compile("[\0- \xa0]+")
_SEARCHED = 200_000  # characters
_MAX_GROWTH = 3  # A character that was decoded wrongly takes up to this many.


def carry_spans(spans: Sequence[Span], source: str, target: str) -> list[Span]:
    """The ``spans`` of ``source``, as spans of ``target``.

    An end in what the two share is exact. Any other is placed between the nearest shared words.
    """
    if (shift := target.find(source)) >= 0:
        return [(start + shift, end + shift) for start, end in spans]
    if not spans:
        return []
    starts, ends = np.transpose(spans)
    if (shift := _SPACES.sub("", target).find(printed := _SPACES.sub("", source))) >= 0 and printed:
        ours, theirs = _printed(source), _printed(target)[shift : shift + len(printed)]
        starts = theirs[np.searchsorted(ours, starts).clip(max=len(ours) - 1)]
        ends = theirs[(np.searchsorted(ours, ends) - 1).clip(min=0)] + 1
        return list(zip(starts.tolist(), np.maximum(starts, ends).tolist(), strict=True))
    ours, theirs = _shared_tokens(source[:_SEARCHED], target[:_SEARCHED])
    # Two tokens that touch in the source may lie apart in the target, so starts follow the
    # tokens' starts, and ends their ends.
    starts = _carried(starts, ours, theirs, 0, len(target))
    ends = _carried(ends, ours, theirs, 1, len(target))
    return list(zip(starts.tolist(), np.maximum(starts, ends).tolist(), strict=True))


def _printed(text: str) -> np.ndarray:
    """The places of the characters that are no spaces."""
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
    return np.flatnonzero((codes > ord(" ")) & (codes != ord("\xa0")))


def _shared_tokens(source: str, target: str) -> tuple[np.ndarray, np.ndarray]:
    """The spans, in each text, of the tokens that both have in the same order."""
    ours, theirs = list(_TOKEN.finditer(source)), list(_TOKEN.finditer(target))
    matcher = SequenceMatcher(None, [token[0] for token in theirs], [token[0] for token in ours])
    pairs = [
        (ours[mine + step].span(), theirs[other + step].span())
        for other, mine, size in matcher.get_matching_blocks()
        for step in range(size)
    ]
    nothing_shared = [((0, len(source)), (0, len(target)))]
    spans = np.array(pairs or nothing_shared)
    return spans[:, 0], spans[:, 1]


def _carried(
    places: np.ndarray, ours: np.ndarray, theirs: np.ndarray, side: int, length: int
) -> np.ndarray:
    known, found = ours.ravel(), theirs.ravel()
    between = np.interp(places, known, found)
    beyond = places - places.clip(known[0], known[-1])
    carried = np.rint(between + _MAX_GROWTH * beyond).astype(int)
    nearest = np.searchsorted(ours[:, side], places).clip(max=len(ours) - 1)
    is_shared = ours[nearest, side] == places
    return np.where(is_shared, theirs[nearest, side], carried).clip(0, length)
