"""The rounds of coding: which rows to offer a person, and what to make of their codes."""

import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from scipy.special import bdtrc

from topicgraph.analysis.accuracy import Accuracy, accuracy_of
from topicgraph.analysis.result import Result
from topicgraph.analysis.to_code import RowsToCode, audit_rows, audited_rows, is_in_doubt
from topicgraph.edits.apply import apply_edit
from topicgraph.edits.hand_in import held_by_audit
from topicgraph.errors import TopicGraphError, TopicGraphWarning
from topicgraph.fitting.fitted import Fitted
from topicgraph.fitting.frames import as_documents
from topicgraph.fitting.reading import Reading
from topicgraph.fitting.settings import teachable
from topicgraph.io.coded_rows import CodedRows
from topicgraph.io.columns.names import fold, listing
from topicgraph.io.in_memory import documents_of
from topicgraph.jobs.intake import Intake
from topicgraph.models.protocol import TeachableModel
from topicgraph.support.matrices import one_blas_thread
from topicgraph.text.in_bulk import earliest, looked_up
from topicgraph.text.preprocessor import STATUSES
from topicgraph.text.strings import as_text, counted, gist, single_spaced
from topicgraph.topics.audited import Audited, check_of
from topicgraph.topics.edits import Audit, Edit, Teach
from topicgraph.wording import Setting

REVIEW_ROWS = 100
_POOL, _POOL_PER_ROW = 6_000, 20  # different texts to choose among, once there are codes; at least
_BY_CHANCE = 1e-6  # A random audit is this seldom taken for a chosen one, and refused.
_COMMON = 5  # copies. Such a text is worth teaching, even if one of them is in the audit.


def rows_to_code(fitted: Fitted, result: Result, reading: Reading | None = None) -> RowsToCode:
    """The next batch to review, and the audit's sample. No row is in both.

    With the ``reading`` of the result's documents, they need not be read again.
    """
    held = audited_rows(result)
    audited = held if result.audited.is_drawn else {}  # Ours would replace the user's own sample.
    audit = audit_rows(result, audited)
    if not isinstance(fitted.model, TeachableModel):
        return RowsToCode([], audit, audited)
    texts: Sequence[Any] = result.records.texts
    keys = list(map(single_spaced, map(as_text, texts)))
    copies = Counter(keys)
    barred = {keys[row] for row in audit if copies[keys[row]] < _COMMON}
    barred |= {keys[row] for row in held}
    in_audit = set(audit)
    rows = [row for row, key in enumerate(keys) if key not in barred and row not in in_audit]
    chosen = worth_coding(fitted, texts, REVIEW_ROWS, rows, reading)
    return RowsToCode(chosen.tolist(), audit, audited)


@one_blas_thread()
def worth_coding(
    fitted: Fitted,
    documents: Sequence[Any],
    count: int,
    among: Sequence[int] | None = None,
    reading: Reading | None = None,
) -> np.ndarray:
    """The positions of up to ``count`` different texts that nobody has coded, the best first."""
    model = teachable(fitted.model, fitted.name, "Choosing rows to code")
    among = range(len(documents)) if among is None else among
    texts = [as_text(documents[row]) for row in among]
    first = dict(zip(reversed(texts), reversed(among), strict=True))
    exact = Counter(texts)
    size = max(_POOL_PER_ROW * count, _POOL * model.has_codes)
    new = list(compress(exact, ~model.knows(list(exact))))
    rows: dict[str, int] = {}
    copies = Counter[str]()
    for text in earliest(new, size, looked_up(exact, new)):
        rows.setdefault(key := gist(text), first[text])
        copies[key] += exact[text]
    positions, weights = np.array(list(rows.values()), int), np.array(list(copies.values()), int)
    pool = [documents[row] for row in positions]
    wholes = reading.select(positions) if reading else fitted.reader.whole.read(pool)
    is_kept = wholes.status != STATUSES.index("no_answer")
    if not is_kept.any():
        return positions[is_kept]
    pool = list(compress(pool, is_kept))
    read = fitted.reader.with_passages(wholes.select(np.flatnonzero(is_kept)), pool)
    chosen = model.suggest(as_documents(pool, read), weights[is_kept], count)
    return positions[is_kept][chosen]


def coded_rows(intake: Intake, coded: object) -> CodedRows:
    """A job's coded rows. ``coded`` has a value for each document, or names their column."""
    rows = CodedRows()
    if coded is None:
        return rows
    if not isinstance(coded, str):
        intake.refuse_if_streamed(coded=coded)
        return rows.add(documents_of(intake.shown), coded)
    names = list(intake.shown.columns)
    column = coded if coded in names else next((n for n in names if fold(n) == fold(coded)), None)
    if column is None:
        others = f"one of {listing(names)}" if names else "a further column of the file"
        raise TopicGraphError(
            f"There is no column {coded!r} beside the texts. Set ",
            Setting("coded"),
            f" to {others}.",
        )
    for chunk in intake.chunks:
        records = chunk.records()
        rows.add(records.texts, records.columns[column], chunk.start)
    if not rows:
        raise TopicGraphError(
            f"The column {column!r} is empty. Code some rows, or leave ", Setting("coded"), " out."
        )
    return rows


@contextmanager
def telling(tell: Callable[[str], object]) -> Iterator[None]:
    """What an edit warns of is among a job's notes."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", TopicGraphWarning)
        yield
    for warning in caught:
        if issubclass(warning.category, TopicGraphWarning):
            tell(str(warning.message))


def teaching(fitted: Fitted, coded: CodedRows) -> Teach:
    if not coded:
        raise TopicGraphError("No row is coded, so there is nothing to learn. Code some first.")
    return Teach(coded.texts, fitted.topics.code_names().read_all(coded))


def without_spoiled_audit(fitted: Fitted, edit: Edit) -> Fitted:
    """A program that teaches an audit's rows gives up that audit."""
    if not (held := held_by_audit(fitted, edit)):
        return fitted
    warnings.warn(
        f"The model is taught {counted(len(held), 'row')} of its audit, which therefore no longer "
        "judges it. Audit other rows.",
        TopicGraphWarning,
        stacklevel=4,
    )
    return replace(fitted, audited=Audited())


def own_audit(fitted: Fitted, result: Result, coded: CodedRows) -> tuple[Fitted, Accuracy]:
    """An audit of rows that the user drew."""
    texts: Sequence[Any] = result.records.texts
    if fitted.suggested and _are_chosen(fitted.suggested, result, coded.positions):
        raise TopicGraphError(
            "Too many of these rows were chosen by suggest, so they are no random sample and "
            "cannot judge the model. Teach those, and audit rows that are drawn at random."
        )
    edit = Audit(
        coded.positions, coded.texts, fitted.topics.code_names().read_all(coded), len(texts), False
    )
    fitted = apply_edit(fitted, edit)
    accuracy = accuracy_of(replace(result, audited=fitted.audited))
    if accuracy is None:
        raise TopicGraphError(
            "An audit needs coded rows that the model was not taught, and there are none. Draw "
            "rows at random, and code them without looking at the model's answers."
        )
    is_left_out = np.zeros(len(texts), bool) if result.is_taught is None else result.is_taught
    if taught := int((is_left_out & ~is_in_doubt(result))[coded.positions].sum()):
        message = f"The audit leaves out {counted(taught, 'row')} that the model was taught."
        warnings.warn(message, TopicGraphWarning, stacklevel=3)
    return fitted, accuracy


def _are_chosen(suggested: frozenset[int], result: Result, rows: Sequence[int]) -> bool:
    """Whether more of these rows were suggested than a random sample would have."""
    is_chosen = np.array([check_of(text) in suggested for text in result.records.texts])
    in_doubt = is_in_doubt(result)
    own = is_chosen[rows][in_doubt[rows]]
    if not len(own):
        return False
    usual = is_chosen[in_doubt].mean()
    return own.mean() > (1 + usual) / 2 or bdtrc(own.sum() - 1, len(own), usual) < _BY_CHANCE
