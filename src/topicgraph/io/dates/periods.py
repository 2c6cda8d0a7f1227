"""A column of dates, sorted into days, weeks, months, quarters or years."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from textwrap import shorten

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.io.dates.date_orders import evident_order, order_note
from topicgraph.io.dates.days import day_parts, placeholders, read_days
from topicgraph.text.strings import counted
from topicgraph.wording import Setting, hint

DATE_ORDERS = ("dmy", "mdy", "ymd")
# The longest span, in days, that each period is chosen for.
PERIODS = {"day": 31, "week": 182, "month": 1096, "quarter": 3653, "year": np.inf}


@dataclass(frozen=True)
class Periods:
    """The periods that have documents, in order.

    Attributes:
        period: ``day``, ``week``, ``month``, ``quarter`` or ``year``.
        starts: Each period's first day.
        index: Each document's period, or -1 if its date is blank or unreadable.
        blank: The documents with no date, or with a placeholder for one.
        remarks: How the dates were read, where there was a choice.
        kinds: If the documents are a sample, the same for each date of all documents.
    """

    period: str
    labels: list[str]
    starts: list[date]
    index: np.ndarray
    blank: int
    unreadable: int
    kinds: np.ndarray | None = None
    remarks: tuple[str, ...] = ()

    @property
    def note(self) -> str:
        """The remarks, and a count of the documents without a period if there are any."""
        undated = self.blank + self.unreadable
        count = (
            f"No period for {counted(undated, 'document')}: "
            f"{self.blank:,} with a blank date and {self.unreadable:,} with an unreadable one."
        )
        return " ".join([*self.remarks, count] if undated else self.remarks)


def parse_periods(
    times: Sequence[str],
    *,
    date_order: str | None = None,
    period: str | None = None,
    sizes: np.ndarray | None = None,
) -> Periods:
    """Read a column of dates. Raises if it has none, or if day and month cannot be told apart.

    ``sizes`` says how many documents have each date; by default one.
    """
    for key, value, choices in ("date_order", date_order, DATE_ORDERS), ("period", period, PERIODS):
        if value is not None and value not in choices:
            raise TopicGraphError(
                Setting(f"report.{key}"), f" must be one of {', '.join(choices)}, not {value!r}."
            )

    # Without their times, even a million cells have few distinct values.
    distinct: dict[str, int] = {}
    cell_of = np.array([distinct.setdefault(day, len(distinct)) for day in day_parts(times)], int)
    cells = list(distinct)
    sizes = np.bincount(cell_of, sizes).astype(int)
    order = date_order or evident_order(cells, sizes)
    days = read_days(cells, order)
    if not any(days):
        # Whole words only: masking would not know half of an address.
        example = shorten(next((time for time in times if time.strip()), ""), 40, placeholder="…")
        raise TopicGraphError(
            hint("No cell of {dataset.time_column} is a date (such as "),
            f"{example!r}). ",
            hint(
                "Name a column of dates like 2024-04-03 or 3 April 2024, and check "
                "{report.date_order} if you set it."
            ),
        )

    remarks = order_note(cells, days, order)
    is_blank = np.array([not cell for cell in cells])
    if unreal := placeholders(cells, days):
        remarks.append(f"Took {' and '.join(map(str, sorted(unreal)))} for a blank date.")
        is_blank |= [day in unreal for day in days]
        days = [None if day in unreal else day for day in days]

    period = period or suitable_period(days, sizes)
    cell_starts = [day and period_start(day, period) for day in days]
    starts = sorted({start for start in cell_starts if start})
    position: dict[date | None, int] = {start: number for number, start in enumerate(starts)}
    index = np.array([position.get(start, -1) for start in cell_starts])
    labels = [period_label(start, period) for start in starts]
    blank = int(sizes[is_blank].sum())
    unreadable = int(sizes[index < 0].sum()) - blank
    return Periods(
        period, labels, starts, index[cell_of], blank, unreadable, remarks=tuple(remarks)
    )


def suitable_period(days: Sequence[date | None], sizes: np.ndarray) -> str:
    dated = [(day.toordinal(), size) for day, size in zip(days, sizes, strict=True) if day]
    ordinals, sizes = np.array(sorted(dated)).T
    # Each end is left out, so that a mistyped year does not decide.
    total = sizes.sum()
    left_out = math.ceil(total / 100) if total >= 10 else 0
    ranks = [left_out, total - 1 - left_out]
    first, last = ordinals[np.searchsorted(sizes.cumsum(), ranks, "right")]
    # Dates that were written as weeks, months, quarters or years are not cut any finer.
    periods = list(PERIODS)
    for coarse in list(PERIODS)[1:]:
        if all(day == period_start(day, coarse) for day in days if day):
            periods = periods[periods.index(coarse) :]
    return next(period for period in periods if last - first <= PERIODS[period])


def period_start(day: date, period: str) -> date:
    if period == "day":
        return day
    if period == "week":
        return day - timedelta(day.weekday())
    months = {"month": 1, "quarter": 3, "year": 12}[period]
    return date(day.year, day.month - (day.month - 1) % months, 1)


def period_label(start: date, period: str) -> str:
    if period == "quarter":
        return f"{start.year}-Q{start.month // 3 + 1}"
    return start.strftime(
        {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m", "year": "%Y"}[period]
    )
