"""The ``report.*`` settings, and what they decide: the files, the periods and the masking."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from topicgraph.analysis.masked import masked
from topicgraph.analysis.result import Result
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.carried import Carried
from topicgraph.io.dates.date_orders import evident_order, order_note
from topicgraph.io.dates.days import day_part, read_days
from topicgraph.io.dates.periods import DATE_ORDERS, PERIODS, Periods, parse_periods
from topicgraph.store.run_files import MODEL_INDEX, ROWS, WORKBOOK
from topicgraph.support.checks import check_options
from topicgraph.wording import hint


def _has_a_say(usual: str, times: Sequence[str]) -> bool:
    """Dates that read only one way are left to themselves, with all the checks that this brings."""
    cells = list(set(map(day_part, times)))
    rival = "mdy" if usual == "dmy" else "dmy"
    readings = zip(read_days(cells, usual), read_days(cells, rival), strict=True)
    return any(ours and theirs and ours != theirs for ours, theirs in readings)


def settled_order(days: Mapping[str, int]) -> str | None:
    """The order that these dates show by themselves, which a later file's may leave open."""
    cells = list(days)
    order = evident_order(cells, np.array(list(days.values())))
    return order if order_note(cells, read_days(cells, order), order) else None


@dataclass(frozen=True)
class ReportSettings:
    """The ``report.*`` settings."""

    examples: bool = True
    date_order: Literal[(*DATE_ORDERS, None)] = None  # type: ignore[valid-type]
    period: Literal[(*PERIODS, None)] = None  # type: ignore[valid-type]
    title: str | None = None
    mask: bool = False
    workbook: bool = True
    topic_word: bool = False
    doc_topics: bool | None = None
    parquet: bool = False
    lower_is_better: bool | None = None
    score_scale: str | list[float] | None = None

    @classmethod
    def checked(cls, options: Mapping[str, Any], carried: Carried) -> Self:
        """What a model has kept private stays so, unless ``options`` say otherwise."""
        privacy = {"mask": carried.mask, "examples": carried.examples}
        privacy = {key: kept for key, kept in privacy.items() if options.get(key) is None}
        return cls(**check_options(cls, {**options, **privacy}, "report."))

    @property
    def table(self) -> str:
        return "documents.parquet" if self.parquet else "documents.csv"

    def files(self, of_rows: bool = True, of_topics: bool = True) -> set[str]:
        """The files that are written whatever the documents are."""
        rows = {self.table: True, "doc_topics.npy": self.doc_topics}
        always = (MODEL_INDEX, "history.csv", "metrics.json", "report.html", "topics.csv")
        topics = dict.fromkeys(always, True)
        topics |= {WORKBOOK: self.workbook, ROWS: self.workbook and of_rows}
        topics["topic_word.csv"] = self.topic_word
        chosen = (rows if of_rows else {}) | (topics if of_topics else {})
        return {name for name, is_written in chosen.items() if is_written}

    def periods(
        self,
        times: Sequence[str] | None,
        carried: Carried,
        counts: tuple[Sequence[str], ArrayLike] | None = None,
    ) -> Periods | None:
        """If ``times`` are a sample's, ``counts`` are all documents' dates and their numbers."""
        if times is None:
            if self.date_order or self.period:
                raise TopicGraphError(
                    hint(
                        "{report.period} and {report.date_order} need dates: set "
                        "{dataset.time_column}."
                    )
                )
            return None
        if counts is None:
            return self._parsed(times, None, carried.date_order)
        own, (days, sizes) = len(times), counts
        both = self._parsed([*times, *days], np.append(np.zeros(own), sizes), carried.date_order)
        return replace(both, index=both.index[:own], kinds=both.index[own:])

    def _parsed(self, times: Sequence[str], sizes: np.ndarray | None, usual: str | None) -> Periods:
        """The model's ``usual`` order holds, unless these dates plainly have another."""

        def parsed(order: str | None) -> Periods:
            return parse_periods(times, date_order=order, period=self.period, sizes=sizes)

        if self.date_order or not usual or not _has_a_say(usual, times):
            return parsed(self.date_order)
        try:
            periods = parsed(usual)
        except TopicGraphError:
            return parsed(None)
        with suppress(TopicGraphError):
            if periods.unreadable and (evident := parsed(None)).unreadable < periods.unreadable:
                return evident
        return periods

    def shown(self, result: Result, carried: Carried) -> Result:
        result.title = self.title
        return masked(result, carried.hidden_words) if self.mask else result
