"""Documents as they are shown to a reader."""

import re
import textwrap
from itertools import accumulate

from topicgraph.analysis.result import Result
from topicgraph.text.cleaning.debris import repair
from topicgraph.text.masking import mask
from topicgraph.text.strings import as_text, encodable, one_line
from topicgraph.text.tokens.tokenizer import tokenize
from topicgraph.topics.naming.term_table import word_roots

_SEARCHED = 50_000  # The characters of a document in which its telling part is sought.
_SENTENCE_END = re.compile(r"(?<=[.!?।])\s+|(?<=[。！？])|\n")
_SALUTATION = re.compile(r"\A[^,:\n]{1,40}[,:] ")
_CUT = "… "


def quote(result: Result, row: int) -> str:
    """A whole document as its writer meant it, masked if the result asks for that."""
    text = encodable(repair(as_text(result.records.texts[row])))
    return mask(text) if result.mask else text


def excerpt(result: Result, row: int, length: int) -> str:
    """A ``quote`` on one line of at most ``length`` characters.

    A longer one gives the run of sentences that is richest in its topic's top words.
    """
    text, topic = quote(result, row)[:_SEARCHED], result.assignments[row]
    whole = one_line(text, _SEARCHED)
    if len(whole) <= length or topic < 0:
        return one_line(whole, length)
    room = length - 2 * len(_CUT)
    sentences = _SENTENCE_END.split(_SALUTATION.sub("\\g<0>\n", text))
    lines = (one_line(sentence, _SEARCHED) for sentence in sentences)
    passages = [part for line in lines for part in textwrap.wrap(line, max(room // 2, 1))]
    said = None if result.cleaned is None else set(tokenize(result.cleaned[row][:_SEARCHED]))
    found = [_top_words_in(passage, result.top_words[topic], said) for passage in passages]
    start = _richest(found, [len(passage) + 1 for passage in passages], room)
    return one_line(_CUT * (start > 0) + " ".join(passages[start:]), length)


def _top_words_in(passage: str, top_words: list[str], said: set[str] | None) -> dict[str, float]:
    """What each of the top words in a passage is worth: less, the further down their list it is.

    They are also worth less in a passage with words that cleaning removed, as a signature has.
    """
    words = tokenize(passage)
    roots = {root for word in words for root in word_roots(word)}
    kept = 1 if said is None else sum(word in said for word in words) / max(len(words), 1)
    return {
        term: kept**2 / (rank + 2)
        for rank, term in enumerate(top_words)
        if all(root.lstrip("¬") in roots for root in word_roots(term))
        or (not term.isascii() and term in passage)
    }


def _richest(found: list[dict[str, float]], lengths: list[int], room: int) -> int:
    """The first passage of the richest run that fits the ``room``. A word counts once."""

    def worth(start: int) -> float:
        best: dict[str, float] = {}
        for step, used in enumerate(accumulate(lengths[start : start + room])):
            if used > room:
                break
            for term, value in found[start + step].items():
                # Of two runs with the same words, the one that opens with them is the better.
                best[term] = max(best.get(term, 0), value * (1 - 0.2 * used / room))
        return sum(best.values())

    return max((start for start, terms in enumerate(found) if terms), key=worth, default=0)


def shown_id(result: Result, row: int) -> str | int:
    """A document's id or position."""
    if result.records.ids is None:
        return result.position(row)
    return encodable(str(result.records.ids[row]))
