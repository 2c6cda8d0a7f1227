"""A table that was pasted with the Markdown fences around it."""

import re
from dataclasses import replace
from itertools import chain, islice

from topicgraph.io.text_files import TextFile

# A spreadsheet that saves the file again pads the fence with separators.
_FENCE = re.compile(r'\s*"?(`{3,}|~{3,}) ?(\w*)"?[\s,;]*')
# A sentence or two may introduce the table, and a few more may follow it.
_MOST_ABOVE, _MOST_BELOW = 3, 5


def inside_fences(file: TextFile) -> TextFile:
    """The file, narrowed to what is between its fences if they enclose the bulk of it."""
    filled = ((n, line) for n, line in enumerate(file.lines(any_end=True), 1) if line.strip())
    head = list(islice(filled, _MOST_ABOVE + 1))
    above = next((i for i, (_, line) in enumerate(head) if _FENCE.fullmatch(line)), None)
    # After an odd number of quotes, the fence is inside a cell.
    if above is None or sum(line.count('"') for _, line in head[:above]) % 2:
        return file
    opening = last = head[above][0]
    closing = inside = below = 0
    for last, line in chain(head[above + 1 :], filled):
        below += 1
        if (fence := _FENCE.fullmatch(line)) and not fence[2]:
            closing, inside, below = last, inside + below - 1, 0
    if not closing and not above and below:  # The copy ended before the closing fence.
        closing, inside, below = last + 1, below, 0
    if below > _MOST_BELOW or inside <= above + below:
        return file
    note = f"Read only lines {opening + 1:,} to {closing - 1:,}, which are inside Markdown fences."
    return replace(file, only=range(opening + 1, closing), notes=(*file.notes, note))


def has_text_outside(whole: TextFile, inside: TextFile) -> bool:
    """Whether narrowing a file to its fences left out more than the fences."""
    if inside.only is None:
        return False
    lines = enumerate(whole.lines(any_end=True), 1)
    outside = (line for number, line in lines if number not in inside.only and line.strip())
    return not all(map(_FENCE.fullmatch, outside))
