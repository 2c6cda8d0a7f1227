"""Documents as they are shown to a reader."""

import re
import textwrap
from itertools import accumulate, compress

import numpy as np

from topicgraph.analysis.result import Result
from topicgraph.text.alignment import carry_spans
from topicgraph.text.cleaning.debris import repair
from topicgraph.text.masking import mask
from topicgraph.text.passages import Span
from topicgraph.text.strings import as_text, encodable, one_line
from topicgraph.text.tokens.tokenizer import tokenize
from topicgraph.topics.naming.term_table import unnegated_roots, word_roots

_SEARCHED = 50_000  # The characters of a document in which its telling part is sought.
_SENTENCE_END = re.compile(r"(?<=[.!?।])\s+|(?<=[。！？])|\n")
_SALUTATION = re.compile(r"\A[^,:\n]{1,40}[,:] ")
_SPACE = re.compile(" ")
_CUT = "… "
_AROUND_A_PASSAGE = 240  # characters; more would bury it


def quote(result: Result, row: int) -> str:
    """A whole document as its writer meant it, masked if the result asks for that."""
    return result.recall.each(_as_meant)(as_text(result.records.texts[row]), result.mask)


def _as_meant(text: str, is_masked: bool) -> str:
    text = encodable(repair(text))
    return mask(text) if is_masked else text


def mention_spans(result: Result, row: int, shown: str) -> list[Span]:
    """Where each of a document's mentions lies in ``shown``, which is all of its ``quote``."""
    mentions = result.every_mention
    if mentions.spans is None:
        return [(0, len(shown))] * len(mentions.of_row(row))
    spans = mentions.spans[mentions.of_row(row)].tolist()
    return carry_spans(spans, as_text(result.records.texts[row]), shown)


def excerpt(result: Result, row: int, length: int, topic: int | None = None) -> str:
    """A ``quote`` on one line of at most ``length`` characters: its part on ``topic``.

    That is by default its main one.
    """
    return marked_excerpt(result, row, length, topic)[0]


def marked_excerpt(
    result: Result, row: int, length: int, topic: int | None = None, mention: int | None = None
) -> tuple[str, list[Span]]:
    """An ``excerpt``, and where the topic's passages lie in it, if the documents were cut.

    With a ``mention``, its passage is the only one.
    """
    topic = int(result.assignments[row]) if topic is None else topic
    if result.mentions is None or result.mentions.spans is None:
        return _richest_sentences(result, row, length, topic), []
    line = one_line(quote(result, row), _SEARCHED)
    own = np.array(result.mentions.of_row(row), int)
    chosen = result.mentions.topics[own] == topic if mention is None else own == mention
    spans = list(compress(mention_spans(result, row, line), chosen))
    if not spans:
        return one_line(line, length), []

    def worth(span: Span) -> float:
        return sum(_top_words_in(line[slice(*span)], result.top_words[topic], None).values())

    start = _window(line, max(spans, key=worth), min(length, _AROUND_A_PASSAGE))
    opening = _CUT * (start > 0)
    text = one_line(opening + line[start:], min(length, _AROUND_A_PASSAGE))
    marks = np.clip(np.array(spans) + len(opening) - start, len(opening), len(text)).tolist()
    return text, [(first, last) for first, last in marks if first < last]


def _window(line: str, passage: Span, length: int) -> int:
    """Where to begin so that a passage comes early and whole: at its sentence, if that is near."""
    start, end = passage
    earliest = max(start - length // 4, end - length + 2 * len(_CUT))
    if earliest <= 0 or len(line) <= length:
        return 0
    for boundary in _SENTENCE_END, _SPACE:
        if (found := boundary.search(line, earliest, start)) is not None:
            return found.end()
    return start


def _richest_sentences(result: Result, row: int, length: int, topic: int) -> str:
    """Of a long document, the run of sentences that is richest in the topic's top words."""
    text = quote(result, row)[:_SEARCHED]
    whole = one_line(text, _SEARCHED)
    if len(whole) <= length or topic < 0:
        return one_line(whole, length)
    room = length - 2 * len(_CUT)
    sentences = _SENTENCE_END.split(_SALUTATION.sub("\\g<0>\n", text))
    lines = (one_line(sentence, _SEARCHED) for sentence in sentences)
    passages = [part for line in lines for part in textwrap.wrap(line, max(room // 2, 1))]
    cleaned = None if result.cleaned is None else result.cleaned[row][:_SEARCHED]
    said = None if cleaned is None or cleaned == text else set(tokenize(cleaned))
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
        if unnegated_roots(term) <= roots or (not term.isascii() and term in passage)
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
