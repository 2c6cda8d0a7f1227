"""Which rows an earlier run has counted."""

from datetime import date

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.analysis.history.entries import Draft, Marks
from topicgraph.analysis.history.repeats import find_repeats
from topicgraph.datasets import Records
from topicgraph.topics.labels import Labels

LONG = [f"the parcel with the number {n} has not arrived" for n in range(100)]


def facts(texts, ids=None, days=None):
    count = len(texts)
    labels = Labels(np.ones((count, 1)), np.zeros(count, int), np.zeros(count, int))
    times = days and [f"2025-03-{day:02}" for day in days]
    draft = Draft.of(Records(texts, ids=ids and list(map(str, ids)), times=times), labels, ["T1"])
    day_of = {cell: date.fromisoformat(cell).toordinal() if cell else 0 for cell in draft.dates}
    return draft.settled(day_of, {"": 0})


def repeats(new, *earlier):
    return np.flatnonzero(find_repeats(new, earlier)[0]).tolist()


def test_an_id_decides_even_if_the_text_was_edited():
    old = facts(LONG[:10], range(10))
    new = facts(["reworded", LONG[0], *LONG[20:28]], [9, *range(10, 19)])
    assert repeats(new, old) == [0]


def test_a_whole_export_with_edited_texts_is_known_by_its_ids_and_dates():
    days = list(range(1, 11))
    old = facts(LONG[:10], range(10), days)
    assert repeats(facts(LONG[10:20], range(10), days), old) == list(range(10))


def test_ids_that_start_again_in_each_export_are_passed_over():
    old = facts(LONG[:10], range(10), [1] * 10)
    new = facts([LONG[9], *LONG[10:19]], range(10), [1, *[2] * 9])
    is_repeat, are_numbers = find_repeats(new, [old])
    assert np.flatnonzero(is_repeat).tolist() == [0]
    assert are_numbers


def test_without_ids_the_text_and_the_date_decide():
    old = facts(["late", "late", "lost"], days=[1, 2, 2])
    new = facts(["late", "late", "lost\r\n", "lost"], days=[2, 3, 2, 2])
    assert repeats(new, old) == [0, 2]


def test_rows_are_known_when_only_one_export_has_ids_or_dates():
    plain = facts(LONG[:6])
    assert repeats(facts(LONG[4:14], range(10), [1] * 10), plain) == [0, 1]
    assert repeats(plain, facts(LONG[4:14], range(10), [1] * 10)) == [4, 5]


def test_a_blank_id_is_no_id():
    old = facts(LONG[:3], ["", "a", "b"])
    assert repeats(facts([LONG[5], LONG[0], LONG[6]], ["", " ", "c"]), old) == [1]


def test_undated_short_answers_are_repeats_only_in_the_same_export():
    march = ["good"] * 5 + LONG[:5]
    assert repeats(facts(["good"] * 5 + LONG[4:9]), facts(march)) == [5]
    assert repeats(facts(march[::-1] + LONG[50:60]), facts(march)) == list(range(10))


def test_every_earlier_run_is_asked():
    assert repeats(facts(LONG[:6]), facts(LONG[:2]), facts([LONG[4], *LONG[50:60]])) == [0, 1, 4]


@given(st.lists(st.lists(st.integers(1, 9), max_size=4), min_size=1, max_size=8), st.data())
def test_rows_take_their_mentions_along(mentions, data):
    rows = data.draw(st.lists(st.integers(0, len(mentions) - 1), max_size=10))
    flags = np.ones(len(mentions), bool)
    topics = np.array([topic for some in mentions for topic in some], np.uint16)
    counts = np.array(list(map(len, mentions)), np.uint16)
    taken = Marks(flags, flags, counts, topics, -topics.astype(float)).take(np.array(rows, int))
    expected = [(place, topic) for place, row in enumerate(rows) for topic in mentions[row]]
    assert list(zip(taken.rows, taken.topics, strict=True)) == expected
    assert (taken.tones == -taken.topics.astype(float)).all()
