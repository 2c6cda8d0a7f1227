"""The rows of all of a model's runs, each counted once. It is saved with the model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from topicgraph.analysis.history.entries import Facts, Marks, joined
from topicgraph.analysis.history.repeats import find_repeats


@dataclass(frozen=True, eq=False)
class Run:
    """The rows that one run brought.

    Attributes:
        groups: The names of their groups.
        edits: How many edits the model had had when it labelled them.
        texts: The sum of the checksums of all the file's texts, its repeats included.
        scale: The lowest and the highest score, if there are scores.
        repeats: How many of the file's rows an earlier run had.
        ids_are_numbers: Whether its ids were passed over in finding those.
        was_counted: Whether this very file was the one before it too.
    """

    facts: Facts
    marks: Marks
    groups: list[str]
    edits: int
    texts: int
    scale: list[float] | None = None
    repeats: int = 0
    ids_are_numbers: bool = False
    was_counted: bool = False

    @classmethod
    def of(cls, facts: Facts, marks: Marks, groups: list[str], edits: int) -> Self:
        return cls(facts, marks, groups, edits, int(facts.texts.sum()))


@dataclass(frozen=True, eq=False)
class Ledger:
    """The runs, in the order in which they were made."""

    runs: Sequence[Run] = ()

    def adding(self, run: Run, is_new: bool, edits: Sequence[Mapping[str, Any]]) -> Self:
        """The ledger with the rows of ``run`` that it lacks.

        The last run, made again after an edit or with other settings, takes its own place.

        Args:
            is_new: Whether the user gave the rows as new ones.
            edits: The model's record of them.
        """
        earlier = list(self.runs)
        is_repeat, are_numbers = find_repeats(run.facts, (old.facts for old in earlier))
        if earlier and earlier[-1].texts == run.texts and (is_repeat.all() or not is_new):
            is_edited = any(edit["edit"] != "update" for edit in edits[earlier.pop().edits :])
            run = replace(run, was_counted=is_new and not is_edited)
            is_repeat, are_numbers = find_repeats(run.facts, (old.facts for old in earlier))
        breaks = (time for time, edit in enumerate(edits, 1) if edit["moved_topic_ids"])
        last_break = max(breaks, default=0)
        earlier = [_restated(old, run, last_break) for old in earlier]
        if is_repeat.any():
            rows = np.flatnonzero(~is_repeat)
            run = replace(run, facts=run.facts.take(rows), marks=run.marks.take(rows))
        run = replace(run, repeats=int(is_repeat.sum()), ids_are_numbers=are_numbers)
        return type(self)([*earlier, run])

    def state(self) -> tuple[list[dict[str, Any]], dict[str, np.ndarray]]:
        """What JSON can hold, and the arrays."""
        about = []
        arrays = {}
        for number, run in enumerate(self.runs):
            about.append({k: v for k, v in vars(run).items() if k not in ("facts", "marks")})
            for name, cells in (vars(run.facts) | vars(run.marks)).items():
                arrays[f"ledger.{number}.{name}"] = cells
        return about, arrays

    @classmethod
    def restore(cls, about: Sequence[Mapping[str, Any]], arrays: dict[str, np.ndarray]) -> Self:
        """Takes its own out of ``arrays``."""

        def table(kind: Any, number: int) -> Any:
            return kind(*(arrays.pop(f"ledger.{number}.{field.name}") for field in fields(kind)))

        return cls([Run(table(Facts, n), table(Marks, n), **run) for n, run in enumerate(about)])


def _restated(old: Run, new: Run, last_break: int) -> Run:
    """An old row whose text has come again gets the label that this text has now.

    Across a break that is done for all of a run's rows or for none, so that no count is a blend.
    """
    if old.edits == new.edits:
        return old
    texts, rows = np.unique(new.facts.texts, return_index=True)
    places = np.searchsorted(texts, old.facts.texts).clip(max=len(texts) - 1)
    has_come = texts[places] == old.facts.texts
    if has_come.all():
        return replace(old, marks=new.marks.take(rows[places]), edits=new.edits)
    if old.edits < last_break or not has_come.any():
        return old
    sources = np.where(has_come, len(old.facts) + rows[places], np.arange(len(old.facts)))
    return replace(old, marks=joined([old.marks, new.marks]).take(sources))
