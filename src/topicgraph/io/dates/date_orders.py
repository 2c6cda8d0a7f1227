"""Whether a column of dates such as 03/04/05 has the day, the month or the year first.

A date that can be read in one order only is a witness for it. A single witness may be a typo, so
it needs the support of the other dates.
"""

import re
from datetime import date

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.io.dates.days import Days, placeholders, read_days
from topicgraph.wording import hint

_FIRST = {"dmy": "day", "mdy": "month", "ymd": "year"}
_FIX = hint("Set {report.date_order} to dmy (day first), mdy (month first) or ymd (year first).")
# Witnesses are no typos if they have so many rows, or such a share of the rows.
_ENOUGH_ROWS = 5
_ENOUGH_SHARE = 0.25
_MOST_TYPOS = 2
_SHORT_NUMBERS = re.compile(r"\D*\d\d\W+\d\d?\W+\d\d?\D*")


class _Reading:
    """The dates whose order is open, read in one order. ``sizes`` has each one's rows."""

    def __init__(self, order: str, cells: list[str], sizes: np.ndarray) -> None:
        self.order = order
        self.cells = cells
        self.sizes = sizes
        self.days = read_days(cells, order)
        self.fits = np.array([day is not None for day in self.days], bool)
        self.rows = int(sizes[self.fits].sum())
        self.real = set(filter(None, self.days)) - placeholders(cells, self.days)

    @property
    def span(self) -> int:
        return (max(self.real) - min(self.real)).days if self.real else 0

    def witnesses(self, rival: "_Reading") -> np.ndarray:
        return np.flatnonzero(self.fits & ~rival.fits)

    def outweighs(self, rival: "_Reading") -> bool:
        """Whether it has too many witnesses for typos, and the rival at most a typo or two."""
        ours = self.sizes[self.witnesses(rival)].sum()
        theirs = self.sizes[rival.witnesses(self)].sum()
        if len(rival.witnesses(self)) > _MOST_TYPOS or ours < _ENOUGH_ROWS * theirs:
            return False
        return ours >= min(_ENOUGH_ROWS, _ENOUGH_SHARE * self.sizes.sum())


def evident_order(cells: list[str], sizes: np.ndarray) -> str:
    """``dmy``, ``mdy`` or ``ymd``. Raises if the dates, with ``sizes`` rows each, leave it open."""
    readings = zip(cells, *(read_days(cells, order) for order in _FIRST), strict=True)
    # With a month's name, as in 03-Apr-24, the year is last.
    is_open = [
        dmy != mdy or (dmy != ymd and bool(_SHORT_NUMBERS.fullmatch(cell)))
        for cell, dmy, mdy, ymd in readings
    ]
    if not any(is_open):
        return "dmy"
    disputed = [cells[place] for place in np.flatnonzero(is_open)]
    day_first, month_first, year_first = (
        _Reading(order, disputed, sizes[is_open]) for order in _FIRST
    )
    if year_first.outweighs(day_first) and year_first.outweighs(month_first):
        return "ymd"
    year_last = max(day_first, month_first, key=lambda reading: reading.rows)
    if _may_be_year_first(year_first, year_last):
        raise _open_question(year_last, year_first)
    order = _day_or_month(day_first, month_first)
    _refuse_half_converted(cells, is_open, day_first, month_first)
    return order


def order_note(cells: list[str], days: Days, order: str) -> list[str]:
    """A sentence that shows the order taken on one of the dates, if the order matters."""
    others = read_days(cells, "mdy" if order == "dmy" else "dmy")
    for cell, day, other in zip(cells, days, others, strict=True):
        if day and day != other:
            return [f"Read the dates {_FIRST[order]} first: {cell} is {_spelled(day)}."]
    return []


def _may_be_year_first(year_first: _Reading, year_last: _Reading) -> bool:
    if not year_first.rows or year_last.outweighs(year_first):
        return False
    # A column has more days of the month than years.
    years = {day.year for day in year_last.real}
    days = {day.day for day in year_last.real}
    if len(years) != len(days):
        return len(years) > len(days)
    # Too few dates to tell. With slashes or dots and a recent year last, that is the custom.
    return min(years, default=0) < 2010 or any("-" in cell for cell in year_last.cells)


def _day_or_month(day_first: _Reading, month_first: _Reading) -> str:
    if day_first.days == month_first.days:
        return "dmy"
    for reading, rival in (day_first, month_first), (month_first, day_first):
        is_unopposed = len(reading.witnesses(rival)) and not len(rival.witnesses(reading))
        # 1/3 to 12/3 and then 13/3 are a fortnight, or else a year with a typo.
        is_supported = is_unopposed and 2 * reading.span < rival.span
        if reading.outweighs(rival) or is_supported:
            return reading.order
    for_day = [day_first.cells[place] for place in day_first.witnesses(month_first)]
    for_month = [day_first.cells[place] for place in month_first.witnesses(day_first)]
    if for_day and for_month:
        raise TopicGraphError(
            f"The dates put both the day first ({for_day[0]}) and the month first "
            f"({for_month[0]}).\n",
            _FIX,
            " Dates that do not fit are counted as unreadable.",
        )
    raise _open_question(day_first, month_first, *(for_day + for_month)[:1])


def _open_question(one: _Reading, other: _Reading, witness: str = "") -> TopicGraphError:
    why = f"only {witness}, which may be a typo," if witness else "no other date"
    for cell, this, that in zip(one.cells, one.days, other.days, strict=True):
        if this and that and this != that:
            return TopicGraphError(
                f"The date {cell} could be {_spelled(this)} or {_spelled(that)}, and {why} "
                "settles it.\n",
                _FIX,
            )
    return TopicGraphError("The dates do not agree on an order.\n", _FIX)


def _refuse_half_converted(
    cells: list[str], is_open: list[bool], day_first: _Reading, month_first: _Reading
) -> None:
    """A spreadsheet of the other order converts 5/3 to 3 May, and leaves 13/3 as text."""
    converted = [cell for cell, is_text in zip(cells, is_open, strict=True) if not is_text]
    days = [day for day in read_days(converted, "dmy") if day]
    if len(days) < 3 or max(day.day for day in days) > 12 or any(day_first.fits & month_first.fits):
        return
    left = day_first.real | month_first.real
    swapped = [date(day.year, day.day, day.month) for day in days]
    if _months(swapped, left) < _months(days, left):
        raise TopicGraphError(
            f"A spreadsheet seems to have swapped day and month in dates such as {days[0]}, and "
            f"left those such as {day_first.cells[0]} as text.\n",
            hint(
                "Use the export as it was before it was saved again, or set "
                "{report.date_order} to take the dates as they stand."
            ),
        )


def _months(days: list[date], more: set[date]) -> int:
    return len({(day.year, day.month) for day in [*days, *more]})


def _spelled(day: date) -> str:
    return f"{day.day} {day:%B %Y}"
