"""A quote of a long text shows its telling part."""

from dataclasses import replace

import pytest

from report_results import make_result
from topicgraph.analysis.evidence import topic_evidence
from topicgraph.analysis.quotes import excerpt

OPENING = "To whom it may concern. " + "I am writing once more about the matter below. " * 12
TELLING = "My mortgage was sold and the escrow payments went missing."
CLOSING = " I look forward to hearing from you soon." * 12


def result_of(text, top_words=("mortgage", "escrow payment", "loan")):
    result = make_result([text, "card fee"], [0, 1])
    return replace(result, top_words=[list(top_words), ["card"]])


@pytest.mark.parametrize("length", [140, 300, 400])
def test_a_long_text_is_quoted_from_its_telling_sentence(length):
    shown = excerpt(result_of(OPENING + TELLING + CLOSING), 0, length)
    assert shown.startswith(f"… {TELLING}")
    assert len(shown) <= length


def test_a_salutation_is_no_part_of_the_first_sentence():
    text = f"To whom it may concern, {TELLING}{CLOSING}"
    assert excerpt(result_of(text), 0, 200).startswith(f"… {TELLING}")


def test_the_part_is_found_without_full_stops_and_without_spaces():
    run_on = (OPENING + TELLING + CLOSING).replace(".", "")
    assert "mortgage" in excerpt(result_of(run_on), 0, 200)
    chinese = "您好。" * 80 + "我的信用卡无法激活。" + "谢谢。" * 80
    assert excerpt(result_of(chinese, ["信用卡"]), 0, 60).startswith("… 我的信用卡无法激活")


def test_a_short_text_is_whole_and_one_with_no_top_word_starts_at_its_start():
    assert excerpt(result_of(f"Hello.\n{TELLING}"), 0, 300) == f"Hello. {TELLING}"
    assert excerpt(result_of(OPENING), 0, 100).startswith("To whom it may concern. I am")


def test_what_cleaning_removed_is_passed_over():
    said = f"{OPENING}My loan is late.{CLOSING}"
    result = result_of(f"{said}\nAda Quill, Mortgage Adviser")
    assert "My loan is late" in excerpt(replace(result, cleaned=[said, ""]), 0, 100)


def test_a_namer_is_shown_that_part_masked():
    text = f"{OPENING}My mortgage adviser is ada@example.com and never calls.{CLOSING}"
    (shown,) = topic_evidence(result_of(text))[0].texts
    assert shown.startswith("… My mortgage adviser is [email] and never calls.")
