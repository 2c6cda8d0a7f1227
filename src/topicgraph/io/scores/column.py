"""From a column of scores as typed to its scale, or to a refusal that names the cause."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from topicgraph.errors import TopicGraphError
from topicgraph.io.scores.bounds import Bounds, likely_bounds
from topicgraph.io.scores.cells import Cell, is_date, read_cell
from topicgraph.io.scores.scale import UNNAMED, Scale, listed
from topicgraph.io.scores.word_scales import takes_a_side, word_scale
from topicgraph.text.strings import counted, one_line
from topicgraph.wording import hint

_UNREADABLE = 0.05  # of the filled cells, beyond which the rest would be a biased sample
_OFF_USUAL = 0.3  # of the values; with more off an earlier run's scale, the scale has changed
_OFF_STATED = 0.9
_FULL_SCALE = 5  # steps; a shorter one may be the start of another
_MANY = 50  # scores; if none of so many is above 5, they are out of 5


def settle_scale(
    typed: Sequence[str],
    name: str = UNNAMED,
    lower_is_better: bool = False,
    bounds: Bounds | None = None,
    usual: Scale | None = None,
) -> tuple[Scale, list[str]]:
    """The scale of these cells, and notes that quote some of them.

    Without ``bounds`` it is worked out. A ``usual`` one stays unless they plainly have another.
    """
    counts = Counter(typed)
    cells = {text: cell for text in counts if (cell := read_cell(text)) != Cell()}
    filled = Counter({text: counts[text] for text in cells})
    if not filled:
        raise TopicGraphError(
            f"'{name}' holds no score: every cell is blank or says that there is none. ",
            hint("Check {dataset.score_column}."),
        )
    notes: list[str] = []
    if usual and _suits(usual, cells, filled):
        scale = usual
    else:
        numbered = sum(filled[text] for text, cell in cells.items() if cell.value is not None)
        if numbered < filled.total() / 2:
            scale = _in_words(cells, name, lower_is_better, notes)
            if bounds and bounds != (scale.low, scale.high):
                notes.append(
                    hint("Words have a scale of their own: {report.score_scale} is unused.")
                )
        else:
            scale = _in_numbers(cells, filled, bounds)
            is_reversed = _direction(cells, lower_is_better, name, notes)
            scale = replace(scale, lower_is_better=is_reversed)
    unread = {text: filled[text] for text, cell in cells.items() if scale.value(cell) is None}
    if unread:
        notes.append(_tolerated(Counter(unread), filled.total(), name))
    if bounds and _share_off(scale, cells, filled) > _OFF_STATED:
        raise TopicGraphError(
            f"Hardly any score of '{name}' lies between {bounds[0]:g} and {bounds[1]:g}. ",
            hint("Check {report.score_scale}."),
        )
    return replace(scale, name=name), notes


def _suits(scale: Scale, cells: dict[str, Cell], filled: Mapping[str, int]) -> bool:
    unread = sum(filled[text] for text, cell in cells.items() if scale.value(cell) is None)
    is_read = unread <= _UNREADABLE * sum(filled.values())
    values = [value for cell in cells.values() if (value := scale.value(cell)) is not None]
    is_too_wide = sum(filled.values()) >= _MANY and scale.high > 5 >= max(values, default=0)
    return is_read and not is_too_wide and _share_off(scale, cells, filled) <= _OFF_USUAL


def _share_off(scale: Scale, cells: dict[str, Cell], filled: Mapping[str, int]) -> float:
    off = sum(filled[text] for text, cell in cells.items() if not scale.holds(scale.value(cell)))
    return off / sum(filled.values())


def _in_numbers(cells: dict[str, Cell], filled: Mapping[str, int], bounds: Bounds | None) -> Scale:
    numbered = {text: cell for text, cell in cells.items() if cell.value is not None}
    tops = Counter[float | None]()
    for text, cell in numbered.items():
        tops[cell.top] += filled[text]
    said = tops.most_common(1)[0][0]
    usual = {text: cell for text, cell in numbered.items() if cell.top == said}

    values = Counter[float]()
    for text, cell in usual.items():
        values[cell.value or 0.0] += filled[text]
    # A bare "Good" counts as it does in "4 - Good".
    known = word_scale({cell.label for cell in cells.values()})
    words = {cell.label: cell.value or 0.0 for cell in usual.values() if cell.label in known}
    # Past "5 - Very good", "6 - Did not stay" is no score.
    is_whole = len({known[label] for label in words}) == len(set(known.values())) >= _FULL_SCALE
    if not bounds and is_whole and min(values) == min(words.values()):
        bounds = min(words.values()), max(words.values())
    (low, high), has_ends = (bounds, True) if bounds else likely_bounds(values, said)
    return Scale(low, high, has_ends, top=high if has_ends else said, words=words)


def _in_words(cells: dict[str, Cell], name: str, lower_is_better: bool, notes: list[str]) -> Scale:
    labels = {cell.label for cell in cells.values()}
    words = word_scale(labels)
    steps = sorted((words[label], label) for label in labels if label in words)
    if lower_is_better and any(takes_a_side(label) for _, label in steps):
        raise TopicGraphError(
            f"'{name}' holds words, which say themselves what is better: ",
            hint("leave out {report.lower_is_better}."),
        )
    notes.append(f"Counted {', '.join(f'{label!r} as {value:g}' for value, label in steps)}.")
    low, high = min(words.values()), max(words.values())
    return Scale(low, high, True, lower_is_better, words=words, in_words=True)


def _direction(cells: dict[str, Cell], asked: bool, name: str, notes: list[str]) -> bool:
    """Whether lower is better. Cells such as "1 - Very satisfied" settle it."""
    words = word_scale({cell.label for cell in cells.values()})
    ranked = sorted(
        (words[cell.label], cell.value, text)
        for text, cell in cells.items()
        if cell.label in words and cell.value is not None
    )
    if not ranked or ranked[0][0] == ranked[-1][0]:
        return asked
    _, worst, _ = ranked[0]
    _, best, text = ranked[-1]
    if asked and best > worst:
        if not takes_a_side(cells[text].label):
            return True
        raise TopicGraphError(
            f"In '{name}' higher is better, as {text!r} shows: ",
            hint("leave out {report.lower_is_better}."),
        )
    if best < worst and not asked:
        notes.append(f"Took lower scores as better, because of {text!r}.")
    return best < worst


def _tolerated(unread: Counter[str], filled: int, name: str) -> str:
    """A note on the cells that could not be read, if they are few."""
    commonest = listed({repr(one_line(text, 40)): count for text, count in unread.most_common()})
    share = unread.total() / filled
    if share <= _UNREADABLE or (unread.total() == 1 and share < 0.2):
        return f"Cannot read these as scores: {commonest}."
    fix = "Replace them with numbers or leave them blank, or name another column."
    if is_date(unread.most_common(1)[0][0]):
        fix = (
            'They are dates. If a spreadsheet made them of scores such as "4/5", export the file '
            "again without opening it; otherwise name another column."
        )
    raise TopicGraphError(
        f"Cannot read {unread.total():,} of the {counted(filled, 'filled cell')} of '{name}' as "
        f"scores: {commonest}.\n{fix}"
    )
