"""Documents as they are shown to a reader."""

from topicgraph.analysis.result import Result
from topicgraph.text.cleaning.cleaner import repair
from topicgraph.text.masking import mask
from topicgraph.text.strings import as_text, encodable


def quote(result: Result, row: int) -> str:
    """A whole document as its writer meant it, masked if the result asks for that."""
    text = encodable(repair(as_text(result.records.texts[row])))
    return mask(text) if result.mask else text


def shown_id(result: Result, row: int) -> str | int:
    """A document's id or position."""
    if result.records.ids is None:
        return result.position(row)
    return encodable(str(result.records.ids[row]))
