"""The signs that some columns of a sheet were sorted without the others."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from topicgraph.edits.sheet_rows import tidy
from topicgraph.report.csv_safe import storable
from topicgraph.report.workbook import CUT
from topicgraph.text.cleaning.debris import repair
from topicgraph.text.masking import mask

_ESCAPE = re.compile("_x([0-9A-F]{4})_")  # How a workbook stores a control character.


def key_parts(key: str) -> list[str]:
    """A row's position, its topic's id and its text's checksum, each blank if it is missing."""
    return [*key.split(":"), "", ""][:3]


def key_span(key: str) -> slice | None:
    """Where a mention's passage lies in its document; ``None`` for a document's own key."""
    offsets = key.split(":")[3:]
    is_span = len(offsets) == 2 and all(map(str.isdecimal, offsets))
    return slice(*map(int, offsets)) if is_span else None


def shows(cell: str, text: str) -> bool:
    """Whether ``cell`` is ``text``, but for what was masked or cut."""
    hidden = mask(repair(text))
    # The cell may have been masked by an earlier release, which took less.
    return _is_same(cell, text) or _is_same(mask(cell), mask(tidy(hidden)))


def _is_same(cell: str, text: str) -> bool:
    """Spreadsheets change spaces and line ends, so only letters and digits are compared."""
    shown, whole = _letters(cell), _letters(text)
    return whole.startswith(shown) if cell.endswith(CUT.strip()) else shown == whole


def _letters(text: str) -> str:
    plain = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), storable(text))
    return "".join(filter(str.isalnum, plain))


def first_displaced(written: Sequence[str], found: Sequence[str]) -> int | None:
    """The first changed cell of a column that was reordered rather than typed into.

    Sorting keeps how often each value occurs. It also changes about as many cells as a shuffle
    would, or else leaves equal values together. A few cells may have been typed afterwards.
    """
    changed = [row for row, cell in enumerate(found) if cell != written[row]]
    counts = Counter(written)
    typed = (Counter(found) - counts).total()
    fewest = 3 if len(counts) == len(written) else 6  # Swapping two names is an ordinary edit.
    if len(changed) - typed < fewest or typed > len(changed) / 4:
        return None
    by_shuffle = len(written) - sum(count**2 for count in counts.values()) / len(written)
    span = found[changed[0] : changed[-1] + 1]
    is_grouped = len(list(groupby(span))) <= len(set(span)) + 2 * typed
    is_grouped &= len(span) >= 2 * len(set(span))
    return changed[0] if len(changed) >= by_shuffle / 2 or is_grouped else None
