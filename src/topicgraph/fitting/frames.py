"""From the user's codes and coded rows to what a model is fitted with, and to its named topics."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.fitting.reading import Reader, Reading
from topicgraph.io.code_frame import Code, CodeFrame
from topicgraph.io.coded_rows import CodedRows
from topicgraph.io.columns.names import fold, listing
from topicgraph.models.protocol import Placement
from topicgraph.support.matrices import membership
from topicgraph.text.strings import as_text, counted
from topicgraph.topics.code_names import CodeNames, names_in
from topicgraph.topics.labels import Mentions
from topicgraph.topics.taxonomy import Topics
from topicgraph.training.codes import Frame, Lessons, WholeRows
from topicgraph.training.data import Inputs
from topicgraph.wording import Route, Setting

CORPUS_TEXTS = 20_000
_REST = {"other", "others", "misc", "miscellaneous", "something else", "sonstiges", "autre"}
_REST |= {"autres", "otro", "otros", "altro", "outros", "overig", "其他", "その他"}
_JOINS = re.compile(r"[_#]|(?<=[a-z]{2})(?=[A-Z][a-z])")  # as in lost_card and LostCard
_WORD = re.compile(r"[^\W\d_]{2}")


def with_coded_names(frame: CodeFrame, coded: CodedRows) -> CodeFrame:
    """Without a frame, the coded rows' own codes are one."""
    if frame or not coded:
        return frame
    names = names_in(coded.cells)
    if all(re.fullmatch(r"[Tt]\d+", name) for name in names):
        raise TopicGraphError(
            "The coded rows name no codes, or only the topics' ids of an earlier model. Give ",
            Setting("codes"),
            "; or, to teach that model, ",
            Route("call its teach", "run topicgraph update on its folder"),
            ".",
        )
    note = f"Took {counted(len(names), 'code')} from the coded rows: {listing(names, 60)}."
    return CodeFrame([Code(name) for name in names], [note])


def usable(
    texts: Sequence[Any], codes: Sequence[Sequence[int] | None]
) -> tuple[list[Any], list[list[int]], list[str]]:
    """Each different text with its codes, and what to tell of the rows that cannot keep theirs.

    A model tells rows apart by their texts, so one text gets its commonest codes, or the latest.
    """
    given: dict[str, list[Any]] = {}
    documents = {}
    for text, own in zip(texts, codes, strict=True):
        if own is not None:
            key = " ".join(as_text(text).split())
            given.setdefault(key, []).append(list(own))
            documents[key] = text
    blank = sum(map(bool, given.pop("", [])))
    chosen = []
    overruled = 0
    for options in given.values():
        sets = list(map(frozenset, options))
        best = max(reversed(dict.fromkeys(sets)), key=sets.count)
        chosen.append(options[sets.index(best)])
        overruled += len(sets) - sets.count(best)
    notes = {
        f"{counted(blank, 'coded row')} with no text cannot have a code.": blank,
        f"The same text is coded in several ways, and gets its commonest codes. That changes "
        f"{counted(overruled, 'coded row')}.": overruled,
    }
    return [documents[key] for key in given], chosen, [note for note in notes if notes[note]]


def as_documents(documents: Sequence[Any], reading: Reading) -> WholeRows:
    originals = list(map(as_text, documents))
    if reading.passages is None:
        return WholeRows(originals, reading.inputs())
    return WholeRows(originals, reading.inputs(), reading.units.inputs(), reading.passages.rows)


def lessons_of(
    reader: Reader, texts: Sequence[Any], parts: Sequence[Sequence[int]], corpus: Reading
) -> Lessons:
    inputs = corpus.inputs()
    sample = inputs.select(inputs.distinct_sample(CORPUS_TEXTS)[0])
    return Lessons(as_documents(texts, reader.read(texts)), parts, sample)


def coded_parts(frame: CodeFrame, coded: CodedRows) -> tuple[list[Any], list[list[int]], list[str]]:
    """:func:`usable` for the rows of a fit, whose codes are the frame's, by their places in it."""
    places = {name: place for place, name in enumerate(frame.names)}
    numbers = {code.name: code.number for code in frame.codes if code.number}
    names = CodeNames({name: name for name in places}, numbers).read_all(coded)
    return usable(coded.texts, [None if own is None else [places[n] for n in own] for own in names])


def model_frame(frame: CodeFrame, reader: Reader, lessons: Lessons, discover: bool) -> Frame:
    def read(texts: list[str]) -> Inputs:
        """Not cleaned, since "Don't know" may be a code. A mere number says nothing."""
        texts = [_JOINS.sub(" ", text) if _WORD.search(text) else "" for text in texts]
        return Inputs(corpus=reader.preprocessor.encode(texts).corpus, texts=texts)

    rest = next((k for k, name in enumerate(frame.names) if fold(name) in _REST), None)
    names = read(["" if k == rest else name for k, name in enumerate(frame.names)])
    descriptions = read([code.description for code in frame.codes])
    has_examples = any(code.examples for code in frame.codes) or any(lessons.parts)
    if not (has_examples or any(names.texts) or any(descriptions.texts)):
        raise TopicGraphError(
            f"Names such as {listing(frame.names, 3)} do not say what their codes are for. Give "
            "each a description or an example, or some coded rows."
        )
    return Frame(names, descriptions, lessons, not discover, rest)


def named(topics: Topics, frame: CodeFrame) -> Topics:
    """The first parts' topics are the frame's. No topic that was found takes a code's name."""
    codes = dict(zip(topics.mapping.tolist(), frame.codes, strict=False))
    taken = set(map(fold, frame.names))
    entries = []
    for number, topic in enumerate(topics.entries):
        if code := codes.get(number):
            parent = code.parent or topic.parent
            topic = replace(topic, name=code.name, parent=parent, is_code=True, number=code.number)
        elif fold(topic.suggested) in taken:
            topic = replace(topic, suggested=f"{topic.suggested} (found)")
        entries.append(topic)
    if any(code.parent for code in frame.codes):  # The user's tree is theirs alone.
        for number, topic in enumerate(entries):
            code = codes.get(number)
            parent = (code.parent or code.name) if code else "Outside the frame"
            entries[number] = replace(topic, parent=parent)
    return replace(topics, entries=tuple(entries))


def all_codes(
    topics: Topics, placed: Placement, mains: np.ndarray
) -> tuple[np.ndarray, Mentions | None]:
    """Each unit's main topic, and all of its topics. If the main one was dropped, another is."""
    if placed.marks is None:
        return mains, None
    given = placed.marks @ membership(topics.mapping, len(topics)) > 0
    mains = np.where((mains < 0) & given.any(1), given.argmax(1), mains)
    rows, numbers = np.nonzero(given)
    order = np.lexsort((numbers != mains[rows], rows))
    return mains, Mentions(rows[order], numbers[order])
