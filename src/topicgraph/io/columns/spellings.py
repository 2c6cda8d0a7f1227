"""One spelling for each group or label, however it was typed."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from topicgraph.io.columns.names import fold, listing


def usual_spellings(cells: Iterable[str], noun: str, notes: list[str]) -> dict[str, str]:
    """For each cell, the commonest of those that differ from it only by case or padding.

    ``cells`` may be a ``Counter``.
    """
    variants: dict[str, Counter[str]] = defaultdict(Counter)
    for cell, count in Counter(cells).items():
        variants[fold(cell)][cell] = count
    usual: dict[str, str] = {}
    merged = []
    for key, counts in variants.items():
        trimmed = Counter[str]()
        for cell, count in counts.items():
            trimmed[cell.strip()] += count
        spelling = trimmed.most_common(1)[0][0]
        usual |= dict.fromkeys(counts, spelling)
        if key and len(counts) > 1:
            merged.append(spelling)
    if merged:
        notes.append(
            f"Counted {noun}s that differ only by case or padding as one: {listing(merged, 5)}."
        )
    return usual
