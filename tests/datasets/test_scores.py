from collections import Counter
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.errors import TopicGraphError
from topicgraph.io.scores.bounds import stated_bounds
from topicgraph.io.scores.cells import Cell, read_cell
from topicgraph.io.scores.column import settle_scale


def read_scores(counts, name="score", **options):
    """All that a run makes of a column that has each cell so often."""
    cells = list(Counter(counts).elements())
    scale, remarks = settle_scale(cells, name, **options)
    scores, tally = scale.read(cells)
    return SimpleNamespace(
        scale=scale,
        values={cell: score for cell, score in zip(cells, scores, strict=True) if score == score},
        bounds=tally.ends(scale),
        off_scale={f"{value:g}" for value in tally.strays},
        gives_nps=tally.gives_nps(scale),
        notes=[*tally.notes(scale), *remarks],
    )


def counted(*counts, first=1):
    return {str(value): count for value, count in enumerate(counts, first) if count}


STARS = counted(30, 20, 30, 60, 90)
NPS = counted(9, 3, 3, 5, 6, 15, 14, 30, 50, 40, 70, first=0)


@pytest.mark.parametrize(
    ("value", "spellings"),
    [
        (4, "4| 4 |4.0|4,0|04|+4|'4|４|4/5|4 / 5|4 out of 5|4.0 out of 5 stars|4 von 5|4 stars"),
        (4, "4 - Satisfied|4-Good|4. Good|4 (Good)|Good (4)|Good - 4|Rated 4 out of 5|4星|4★"),
        (4, "★★★★☆|⭐️⭐️⭐️⭐️|****|4 stars out of 5|4\u00a0/\u00a05"),
        (4.5, "4.5|4,5|4,50|4.500000E+00|4,5/5|★★★★½"),
        (-2, "-2|−2|-2 Very bad"),
        (80, "80%|80 %"),
    ],
)
def test_a_score_is_read_however_it_is_written(value, spellings):
    assert {text: read_cell(text).value for text in spellings.split("|")} == dict.fromkeys(
        spellings.split("|"), value
    )


@pytest.mark.parametrize(
    "text", ["", " ", "N/A", "n.a.", "#N/A", "NULL", "-", "Don’t know", "6 - Don't know", "k.A."]
)
def test_no_score_is_no_fault(text):
    assert read_cell(text) == Cell()
    scores = read_scores(STARS | {text: 500})
    assert scores.notes == [
        "Read 'score' as a score from 1 to 5, where 5 is best; 230 of 730 rows have one."
    ]


@pytest.mark.parametrize(
    "text", ["3-4", "3 or 4", "1,234", "04-May", "May 4", "4/5/2024", "T12", "<5"]
)
def test_what_is_ambiguous_has_no_value(text):
    assert read_cell(text).value is None
    assert read_scores(STARS | {text: 2}).notes[1:] == [
        "Left out 2 cells that could not be read as a score.",
        f"Cannot read these as scores: '{text}' (2 rows).",
    ]
    with pytest.raises(TopicGraphError, match=f"40 of the 270 filled cells of 'stars'.*{text}"):
        read_scores(STARS | {text: 40}, "stars")


def test_scores_that_a_spreadsheet_made_dates_of_are_refused_with_the_cause():
    with pytest.raises(TopicGraphError, match="a spreadsheet made them"):
        read_scores({"2024-04-05": 30, "2024-05-05": 20})


@pytest.mark.parametrize(
    ("words", "values"),
    [
        (
            "Very dissatisfied|Dissatisfied|Neither satisfied nor dissatisfied|VERY SATISFIED",
            "1235",
        ),
        ("Somewhat agree|Strongly agree|Neutral", "453"),
        ("Somewhat agree|Agree|Strongly agree|Strongly disagree", "5671"),
        ("Very good|Good|Neither good nor poor|Poor|Very poor", "54321"),
        ("Excellent|Very good|Good|Fair|Poor", "54321"),
        ("Excellent|Average|Terrible", "531"),
        ("good|bad", "10"),
        ("Sehr zufrieden|Unzufrieden", "52"),
    ],
)
def test_words_are_numbered_and_the_user_is_told_how(words, values):
    scores = read_scores(dict.fromkeys(words.split("|"), 10) | {"Don't know": 9})
    assert scores.values == dict(zip(words.split("|"), map(int, values), strict=True))
    assert f"{words.split('|')[0].lower()!r} as {values[0]}" in scores.notes[1]


def test_other_words_are_refused():
    with pytest.raises(TopicGraphError, match=r"(?s)'Billing'.*Replace them with numbers"):
        read_scores({"Billing": 30, "Delivery": 20, "Good": 3})
    with pytest.raises(TopicGraphError, match=r"leave out lower_is_better"):
        read_scores({"Good": 3, "Poor": 3}, lower_is_better=True)


def test_labelled_numbers_say_which_end_is_better():
    scores = read_scores({"1 - Very good": 50, "2": 20, "5 - Very poor": 5, "very good": 4})
    assert scores.scale.lower_is_better
    assert scores.values["very good"] == 1
    assert "because of '1 - Very good'" in scores.notes[1]
    with pytest.raises(TopicGraphError, match="higher is better"):
        read_scores({"5 - Very good": 50, "1 - Very poor": 5}, lower_is_better=True)


@pytest.mark.parametrize("answers", ["yes|no", "Agree|Disagree", "5 - Agree|1 - Disagree"])
def test_the_user_says_whether_to_agree_is_good(answers):
    cells = dict.fromkeys(answers.split("|"), 9)
    assert not read_scores(cells).scale.lower_is_better
    assert read_scores(cells, lower_is_better=True).scale.lower_is_better


def test_scores_out_of_another_number_are_converted():
    scores = read_scores({"4/5": 9, "2/5": 9, "4/10": 2, "3": 1})
    assert scores.values == {"4/5": 4, "2/5": 2, "4/10": 2, "3": 3}
    assert scores.notes[1] == "Converted 2 scores to one out of 5."


@pytest.mark.parametrize(
    ("cells", "bounds", "off"),
    [
        (counted(4782, 1225, 351, 276, 415, 24, 327), (1, 5), "6 7"),
        (counted(172, 519, 537, 595, 369, 8, 11, 14, 20, 14), (1, 5), "6 7 8 9 10"),
        (STARS | {"0": 5, "99": 40, "-1": 9}, (1, 5), "0 99 -1"),
        (STARS | {"0": 40}, (0, 5), ""),
        (STARS | {"0.5": 2, "4.5": 30}, (0.5, 5), ""),
        (counted(400, 300, 200, 100, 50, 25, 10), (1, 7), ""),
        (counted(5, 9, 20, 40, 50, 60, 70) | {"99": 12}, (1, 7), "99"),
        (counted(5, 9, 20, 40, 50, 60, 70, 0, 30), (1, 7), "9"),
        (STARS | {"9": 40}, (1, 5), "9"),
        (STARS | {"8": 10, "9": 10}, (1, 5), "8 9"),
        (STARS | {"99": 140}, (1, 5), "99"),
        (counted(5, 10, 10, 15, 15, 0, 0, 0, 5), (1, 5), "9"),
        (counted(5, 20, 30, 60, 80, 90, 65, 5), (1, 7), "8"),
        ({"7.9": 40, "9.6": 30, "4.2": 9, "99": 4, "-1": 3}, (4.2, 9.6), "99 -1"),
        (counted(3, 4, 5, 6, 4, 0, 0, 0, 1), (0, 10), ""),
        (counted(25, 5, 5, 9, 9, 9, 30, 30, 30, 30), (1, 10), ""),
        (NPS | {"11": 1, "15": 1, "999": 3}, (0, 10), "11 15 999"),
        (counted(3, 5, 50, 60, 70, first=-2), (-2, 2), ""),
        ({"0": 3, "1": 97}, (0, 1), ""),
        (counted(*[3] * 101, first=0), (0, 100), ""),
        ({"-0.3": 1, "4.21": 1, "7.77": 1, "10.9": 1}, (-0.3, 10.9), ""),
    ],
)
def test_values_off_the_scale_are_left_out_and_reported(cells, bounds, off):
    scores = read_scores(cells)
    assert (scores.bounds, scores.off_scale) == (bounds, set(off.split()))
    assert scores.values.keys() == cells.keys() - scores.off_scale
    assert scores.gives_nps == (bounds == (0, 10))
    assert all(f"{cell} ({cells[cell]} row" in scores.notes[-1] for cell in off.split())


@pytest.mark.parametrize("last", ["Not applicable / did not use", "No experience", "Did not stay"])
def test_a_step_past_the_best_answer_is_no_score(last):
    steps = ["Very poor", "Poor", "Average", "Good", "Very good", last]
    scores = read_scores({f"{value} - {step}": 40 for value, step in enumerate(steps, 1)})
    assert sorted(scores.values.values()) == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("steps", "values"),
    [
        ("Poor|Fair|Good|Excellent", [1, 2, 3, 4]),
        ("Bad|Neutral|Good", [1, 2, 3]),
        ("Terrible|Poor|Average|Good|Very good|Excellent", [1, 2, 3, 4, 5, 6]),
        ("Detractor (0-6)|Passive (7-8)|Promoter (9-10)", [-100, 0, 100]),
    ],
)
def test_words_are_equal_steps(steps, values):
    assert list(read_scores(dict.fromkeys(steps.split("|"), 9)).values.values()) == values


def test_german_marks_have_the_best_first():
    marks = ["1 - sehr gut", "2 - gut", "3 - befriedigend", "4 - ausreichend", "5 - mangelhaft"]
    assert read_scores(dict.fromkeys(marks, 9)).scale.lower_is_better


def test_a_missing_nps_is_explained():
    assert "not whole" in read_scores(NPS | {"7.5": 1}).notes[0]
    assert "gives an NPS" in read_scores(counted(*[25] * 10)).notes[0]


def test_a_stated_scale_wins():
    cells = counted(4782, 1225, 351, 276, 415, 24, 327)
    assert read_scores(cells, bounds=stated_bounds("1-7")).values.keys() == cells.keys()
    assert stated_bounds("-2 to 2") == stated_bounds([-2, 2]) == stated_bounds("[-2,2]") == (-2, 2)
    with pytest.raises(TopicGraphError, match="Hardly any score of 'score' lies between 50 and 99"):
        read_scores(cells, bounds=(50, 99))
    for typed in ("5", "5-1", "low-high", [1, 2, 3]):
        with pytest.raises(TopicGraphError, match="such as 1-5"):
            stated_bounds(typed)


def test_an_earlier_scale_stays_unless_the_scores_plainly_have_another():
    stars, nps = read_scores(STARS).scale, read_scores(NPS).scale
    assert read_scores(counted(5, 5, 5, 5, 5, 2, 3), usual=stars).off_scale == {"6", "7"}
    assert read_scores(counted(1, 2, 3), usual=nps).gives_nps
    assert read_scores(NPS, usual=stars).scale == nps
    assert read_scores(STARS, usual=nps).scale == stars
    words = read_scores(dict.fromkeys(["Excellent", "Very good", "Good", "Fair"], 9)).scale
    assert read_scores({"Very good": 9, "Good": 9}, usual=words).values["Good"] == 3


def test_a_column_without_a_score_is_refused():
    with pytest.raises(TopicGraphError, match="'score' holds no score"):
        read_scores({"": 5, "N/A": 3})


@given(st.lists(st.text("0123456789-+.,/% ★ofgd", max_size=6) | st.integers(-9, 120).map(str)))
def test_any_column_is_read_within_its_scale_or_refused(cells):
    try:
        scores = read_scores(Counter(cells))
    except TopicGraphError:
        return
    assert all(scores.bounds[0] <= value <= scores.bounds[1] for value in scores.values.values())
