"""The day that a cell names, as people and programs write it.

The date counts as written: a time of day and its zone are ignored. dateutil is not used because
it settles day against month cell by cell, and fills in what is missing from today's date.
"""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from topicgraph.io.dates.months import month_number

Days = list[date | None]

_TIME = re.compile(
    r"T?(?<!\d)\d{1,2}[:h]\d\d(:\d\d([.,]\d+)?)?(\s*[ap]\.?m\.?)?(\s*(Z|UTC|GMT))?"
    r"(\s*[+-]\d\d?(:?\d\d)?)?(\s*[(\[].*[)\]])?|(?<!\d)\d\d?\s*[ap]m\b",
    re.IGNORECASE,
)
# Nordic and Indonesian phones: 3.4.2025 klo 9.14. Oracle: 03-APR-25 09.14.00.000000 AM
_DOTTED_TIME = re.compile(
    r"(?<=\d\d),? ([^\W\d]+\.? )?\d\d?\.\d\d(\.\d\d(\.\d+)?)?( ?[ap]\.?m\.?)?$", re.IGNORECASE
)
_LONGEST = 60
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(?:(\d\d)(?:\d{4}|\d{6}|T\d+.*)?)?(?:\.0)?")
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_WEEK = re.compile(r"(\d{4})-?W(\d\d)", re.IGNORECASE)
_QUARTER = re.compile(r"(?=.*(\d{4}))(?:\d{4}\W?)?Q([1-4])(?:\W?\d{4})?", re.IGNORECASE)
_EPOCH = date(1970, 1, 1)
_EXCEL_EPOCH = date(1899, 12, 30)
_NEW_YEAR = {(12, 30), (12, 31), (1, 1)}
_FAR = timedelta(5 * 365)


def day_parts(times: Sequence[str]) -> list[str]:
    """``day_part`` of many cells, which mostly recur."""
    days = {time: day_part(time) for time in set(times)}
    return list(map(days.__getitem__, times))


def day_part(time: str) -> str:
    """The cell without its time of day. A count of days or seconds becomes an ISO date."""
    time = time.strip()
    if _ISO.match(time):  # The usual case, and much quicker than the general one.
        return time[:10]
    if compact := _COMPACT.fullmatch(time):  # 202404, 20240403, 20240403T101500
        return "-".join(filter(None, compact.groups()))
    if not _NUMBER.fullmatch(time):
        day, clocks = _TIME.subn(" ", time)
        day = (day if clocks else _DOTTED_TIME.sub("", time)).strip()
        return day_part(day) if day != time and 0 < len(day) <= _LONGEST else time
    digits = time.replace(",", ".").partition(".")[0]
    if len(digits) == 5:
        return str(_EXCEL_EPOCH + timedelta(int(digits)))
    if len(digits) in (9, 10, 12, 13, 15, 16, 18, 19):  # Seconds, down to nanoseconds.
        seconds = int(digits) // 1000 ** (len(digits) // 3 - 3)
        return str(_EPOCH + timedelta(seconds // 86400))
    return time.removesuffix(".0")


def read_days(cells: list[str], order: str) -> Days:
    """Each result of ``day_part`` as a date. ``order`` applies where the cell leaves it open."""
    days: Days = []
    for cell in cells:
        try:
            day = _read(cell, order) if len(cell) <= _LONGEST else None
        except (ValueError, OverflowError):
            day = None
        # Databases write 0001-01-01 and 9999-12-31 for "unknown".
        days.append(day if day and 1000 <= day.year < 2200 else None)
    return days


def _read(cell: str, order: str) -> date | None:
    if week := _WEEK.fullmatch(cell):
        return date.fromisocalendar(int(week[1]), int(week[2]), 1)
    if quarter := _QUARTER.fullmatch(cell):
        return date(int(quarter[1]), 3 * int(quarter[2]) - 2, 1)
    numbers = re.findall(r"\d+", cell)
    words = re.findall(r"[^\W\d_]{2,}", cell)
    # The last name wins, because a weekday comes first and "mar." is also Tuesday.
    month = next(filter(None, map(month_number, reversed(words))), None)
    match numbers:
        case [year] if len(year) == 4 and (month or not words):
            return date(int(year), month or 1, 1)
        case [year] if month and f"-{year}" in cell:  # Excel's Jun-24
            return date(_year(year), month, 1)
        case [first, last] if month:
            year, day = (
                (first, last)
                if len(first) == 4 or (len(last) < 4 and order == "ymd")
                else (last, first)
            )
            return date(_year(year), month, int(day))
        case [first, last] if not words and 4 in (len(first), len(last)):
            number, year = sorted(numbers, key=len)
            return date(int(year), int(number), 1)
        case [first, _, last] if not month:
            if len(first) == 4:
                order = "ymd"
            part = dict(zip(order, numbers, strict=True))
            return date(_year(part["y"]), int(part["m"]), int(part["d"]))
    return None


def _year(digits: str) -> int:
    """Two digits stand for 1969 to 2068, as in POSIX. Thai calendars are 543 years ahead."""
    year = int(digits)
    if 2500 <= year < 2600:
        return year - 543
    return year + (2000 if year < 69 else 1900) if len(digits) == 2 else year


def placeholders(cells: list[str], days: Days) -> set[date]:
    """The days that stand for "no date": a turn of the year, such as 1970-01-01, far from all else.

    Programs count time from such a day, and write it for a zero.
    """
    usual = [day for day in days if day and (day.month, day.day) not in _NEW_YEAR]
    if not usual:
        return set()
    earliest = min(usual) - _FAR
    latest = max(usual) + _FAR
    far = {day for day in days if day and not earliest <= day <= latest}
    # A year or a month that is written as such is meant.
    meant = {day for cell, day in zip(cells, days, strict=True) if day in far and _is_coarse(cell)}
    return far - meant


def _is_coarse(cell: str) -> bool:
    return len(re.findall(r"\d+|[^\W\d_]{2,}", cell)) < 3
