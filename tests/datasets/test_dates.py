from contextlib import suppress
from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.errors import TopicGraphError
from topicgraph.io.dates.periods import parse_periods


def days(times, **settings):
    periods = parse_periods(times, period="day", **settings)
    return [periods.labels[index] if index >= 0 else None for index in periods.index]


@pytest.mark.parametrize(
    "written",
    [
        "2024-04-03",
        " 2024/4/3 ",
        "2024-04-03T23:59:59.123456-08:00",
        "2024-04-03T00:10:00Z",
        "2024-04-03 10:15:00 +0200 CEST",
        "2024-04-03 10:15:00 America/New_York",
        "20240403",
        "20240403T101500Z",
        "20240403101500",
        "202404031015",
        "3 April 2024",
        "April 3rd, 2024 at 9:05 PM",
        "April 3, 2024 9pm",
        "03-Apr-24",
        "03APR2024:10:15:00",
        "3/Apr/2024:10:15:00 +0000",
        "Wed, 03 Apr 2024 10:15:00 GMT",
        "Wed Apr 03 20:19:24 +0000 2024",
        "Wed Apr 03 09:14:00 CET 2024",
        "Wed Apr 03 2024 10:15:00 GMT+0200 (Central European Summer Time)",
        "mer. 3 avril 2024 à 10h15",
        "3. April 2024",
        "3 de abril de 2024",
        "3 апреля 2024 г.",
        "2024年4月3日",
        "45385",
        "45385.75",
        "1712139300",
        "1712139300000.0",
        "1712139300000000000",
    ],
)
def test_a_date_is_read_as_people_write_it(written):
    assert days([written]) == ["2024-04-03"]


@pytest.mark.parametrize(
    ("times", "labels"),
    [
        (["2019", "2020.0"], ["2019", "2020"]),
        (["2024Q1", "Q3 2024"], ["2024-Q1", "2024-Q3"]),
        (
            ["März 2024", "2024-04", "5/2024", "Jun-24"],
            ["2024-03", "2024-04", "2024-05", "2024-06"],
        ),
        (["2024-W02", "2024-W03"], ["2024-W02", "2024-W03"]),
    ],
)
def test_coarse_dates_are_not_cut_finer(times, labels):
    assert parse_periods(times).labels == labels


def test_an_ambiguous_day_and_month_is_asked_about():
    with pytest.raises(TopicGraphError, match=r"(?s)3 April 2024 or 4 March.*date_order"):
        parse_periods(["3/4/2024", "5/6/2024 10:00", "2024-01-20"])


def test_a_clear_date_settles_a_column_of_few():
    assert days(["3/4/2024", "13/4/2024"])[0] == "2024-04-03"
    assert days(["3/4/2024", "4/13/2024"])[0] == "2024-03-04"
    assert days(["4/4/2024"]) == ["2024-04-04"]


def written(pattern, count, first=date(2024, 3, 1)):
    return [(first + timedelta(step)).strftime(pattern) for step in range(count)]


@pytest.mark.parametrize("count", [13, 28, 400])
@pytest.mark.parametrize(
    ("pattern", "first"),
    [("%d/%m/%Y", "day"), ("%d-%m-%y", "day"), ("%m/%d/%y 9:14", "month"), ("%d.%m.%y", "day")],
)
def test_the_order_is_found_and_told(pattern, first, count):
    times = written(pattern, count)
    assert days(times) == written("%Y-%m-%d", count)
    assert parse_periods(times).note.startswith(f"Read the dates {first} first: ")
    assert parse_periods(written("%d %b %Y", count)).note == ""


@pytest.mark.parametrize("pattern", ["%y-%m-%d", "%y/%m/%d", "%y.%m.%d 10:15"])
@pytest.mark.parametrize("step", [1, 31, 400], ids=["daily", "monthly", "one day"])
def test_a_short_year_that_may_be_first_is_asked_about(pattern, step):
    times = written(pattern, 60)[::step]
    with pytest.raises(TopicGraphError, match=r"(?s)24 March 2001 or 1 March 2024.*date_order"):
        parse_periods(times)
    assert days(times, date_order="ymd") == written("%Y-%m-%d", 60)[::step]


def test_a_short_year_that_can_only_be_first_is():
    assert days(written("%y-%m-%d", 9, date(1998, 3, 1)))[-1] == "1998-03-09"


@pytest.mark.parametrize(
    "times",
    [
        [f"4/{day}/2024" for day in range(1, 13)],
        [f"{month}/{day}/2024" for month in range(1, 13) for day in range(1, 13)],
        ["3/4/2024"] * 50,
    ],
)
def test_a_typo_does_not_settle_the_order(times):
    with pytest.raises(TopicGraphError, match=r"(?s)only 13/4/2024, which may be a typo.*_order"):
        parse_periods([*times, "13/4/2024"])


def test_a_typo_does_not_unsettle_the_order():
    times = [*written("%m/%d/%Y", 31), "13/4/2024"]
    assert days(times) == [*written("%Y-%m-%d", 31), None]


def test_the_order_rests_on_rows_and_not_on_distinct_dates():
    times = ["12/3/2024", "13/3/2024"]
    assert days(times, sizes=np.array([900, 100])) == ["2024-03-12", "2024-03-13"]
    with pytest.raises(TopicGraphError, match="typo"):
        parse_periods(times, sizes=np.array([999, 1]))


def test_dates_that_a_spreadsheet_half_converted_are_refused():
    times = [*written("%Y-%d-%m", 12), *written("%d/%m/%Y", 31)[12:]]
    with pytest.raises(TopicGraphError, match="swapped day and month"):
        parse_periods(times)
    rightly = [*written("%Y-%m-%d", 12), *times[12:]]
    assert days(rightly) == written("%Y-%m-%d", 31)


@pytest.mark.parametrize(
    "none",
    ["1970-01-01", "1969-12-31 19:00:00", "1/1/1900", "30.12.1899", "1 Jan 2000", "2099-12-31"],
)
def test_a_placeholder_is_no_date(none):
    periods = parse_periods([*written("%Y-%m-%d", 31), *[none] * 20])
    assert periods.labels == written("%Y-%m-%d", 31)
    assert (periods.blank, periods.unreadable) == (20, 0)
    assert "for a blank date" in periods.note


@pytest.mark.parametrize(
    "times", [["1970-01-01", "1970-03-05"], ["1970-01-01", "1990-01-01"], ["1970", "2024-03-05"]]
)
def test_a_new_year_that_is_meant_is_a_date(times):
    assert days(times)[0] == "1970-01-01"


def test_one_mistyped_year_among_few_does_not_set_the_period():
    assert parse_periods([*written("%Y-%m-%d", 20), "2042-03-05"]).period == "day"


def test_a_column_with_both_orders_is_asked_about():
    times = ["13/4/2024", "4/13/2024"]
    with pytest.raises(TopicGraphError, match=r"date_order"):
        parse_periods(times)
    assert days(times, date_order="dmy") == ["2024-04-13", None]


@pytest.mark.parametrize(
    ("order", "day"), [("dmy", "2005-04-03"), ("mdy", "2005-03-04"), ("ymd", "2003-04-05")]
)
def test_a_given_order_is_followed(order, day):
    assert days(["03/04/05", "2024-01-02"], date_order=order) == [day, "2024-01-02"]


def test_blank_and_unreadable_dates_are_counted():
    times = ["2024-04-03", "", " ", "soon", "10:15", "April 3", "2024-02-30", "9999-12-31", "404"]
    periods = parse_periods(times)
    assert periods.index.tolist() == [0] + [-1] * 8
    assert (periods.blank, periods.unreadable) == (2, 6)
    assert "8 documents" in periods.note


@pytest.mark.parametrize(
    ("times", "settings", "key"),
    [
        (["high", "low"], {}, "time_column"),
        ([], {}, "time_column"),
        (["2024"], {"period": "hour"}, "period"),
        (["2024"], {"date_order": "ydm"}, "date_order"),
    ],
)
def test_bad_input_names_the_setting(times, settings, key):
    with pytest.raises(TopicGraphError, match=key):
        parse_periods(times, **settings)


@pytest.mark.parametrize(
    ("span", "period"),
    [(20, "day"), (90, "week"), (700, "month"), (2000, "quarter"), (9000, "year")],
)
def test_the_period_suits_the_span_despite_a_stray_date(span, period):
    times = [str(date(2000, 1, 5) + timedelta(span * step // 200)) for step in range(200)]
    assert parse_periods([*times, "1900-01-01"]).period == period


def test_weeks_are_iso_weeks():
    periods = parse_periods(["2024-12-29", "2024-12-30", "2025-01-05"], period="week")
    assert (periods.labels, periods.index.tolist()) == (["2024-W52", "2025-W01"], [0, 1, 1])


@given(st.dates(date(1969, 1, 1), date(2068, 12, 31)), st.sampled_from(["%d.%m.%y", "%b %d, %Y"]))
def test_any_day_is_read_back(day, pattern):
    assert days([day.strftime(pattern)], date_order="dmy") == [day.isoformat()]


@given(st.lists(st.text("0123456789-/:., TWQMay٣²")))
def test_every_cell_is_dated_or_counted(times):
    with suppress(TopicGraphError):
        periods = parse_periods(["2024-04-03", *times])
        assert (periods.index >= 0).sum() + periods.blank + periods.unreadable == len(times) + 1


@pytest.mark.parametrize("time", ["23-APR-25 09.14.00.000000 AM", "23/4/2568", "2568-04-23"])
def test_oracles_times_and_thai_years_are_read(time):
    assert parse_periods([time] * 9, date_order="dmy", period="day").labels == ["2025-04-23"]
