"""Cutting texts into points, and finding those again in another version of the text."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.text.alignment import carry_spans
from topicgraph.text.cleaning.cleaner import Cleaner
from topicgraph.text.masking import mask
from topicgraph.text.passages import Cutter


def passages(text, language="en"):
    return [text[start:end] for start, end in Cutter.of([language]).cut(text)]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "en",
            "Great location, but the room was tiny and breakfast was cold.",
            "Great location|the room was tiny|breakfast was cold",
        ),
        ("en", "The staff were kind, quick and helpful.", "The staff were kind, quick and helpful"),
        ("en", "Kind and helpful staff!! Dirty.", "Kind and helpful staff|Dirty"),
        ("en", "price, location and parking", "price|location|parking"),
        ("en", "- slow wifi\n- no lift\r\n• thin walls", "slow wifi|no lift|thin walls"),
        ("en", "Mr. Li took $1,200.50 at 9 a.m. sharp", "Mr. Li took $1,200.50 at 9 a.m. sharp"),
        ("en", "Nice pool.The bar was shut...sad", "Nice pool|The bar was shut|sad"),
        ("en", "Write to anna.smith@mail.com now.", "Write to anna.smith@mail.com now"),
        ("en", "they raise taxes they start wars", "they raise taxes|they start wars"),
        ("en", "The first room they gave us was damp.", "The first room they gave us was damp"),
        ("en", "The men sat in a sandy bar.", "The men sat in a sandy bar"),
        (
            "de",
            "Tolle Lage, aber das Zimmer war z. B. winzig und das Frühstück war kalt.",
            "Tolle Lage|das Zimmer war z. B. winzig|das Frühstück war kalt",
        ),
        ("de", "Kein WLAN auf der 3. Etage. Laut.", "Kein WLAN auf der 3. Etage|Laut"),
        ("de", "Nur 5 Min. zum Bahnhof.", "Nur 5 Min. zum Bahnhof"),
        (
            "zh",
            "位置很好，但是房间太小、早餐很冷。服务不错 价格实惠",
            "位置很好|房间太小|早餐很冷|服务不错|价格实惠",
        ),
        ("zh", "位置很好但是房间太小", "位置很好|房间太小"),
        ("es", "¡Buen hotel! Cama dura y baño sucio", "¡Buen hotel|Cama dura|baño sucio"),
        ("ja", "部屋が狭い。朝食は美味しい、駅から近い", "部屋が狭い|朝食は美味しい|駅から近い"),
    ],
)
def test_a_text_is_cut_into_its_points(language, text, expected):
    assert passages(text, language) == expected.split("|")


@pytest.mark.parametrize("text", ["", " \n", "?!", "... - , ()"])
def test_a_text_with_no_word_has_no_passage(text):
    assert passages(text) == []


WORDS = ["room", "Tiny", "und", "and", "they", "早餐", "é", "3.5", "&amp;", "<br>", "😀"]
TEXTS = st.lists(st.sampled_from([*WORDS, *"    .,!\n(-，。"]), max_size=40).map("".join)


@given(TEXTS)
def test_passages_are_in_order_and_lose_only_conjunctions(text):
    spans = Cutter.of(["en", "de", "zh"]).cut(text)
    assert all(start < end for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
    kept = " ".join(text[start:end] for start, end in spans)
    assert all(kept.count(word) == text.count(word) for word in ("room", "they", "早餐"))


def test_a_cutter_is_restored_from_its_state():
    cutter = Cutter.of(["de", "en"])
    assert Cutter.restore(cutter.state() | {"conjunctions": list(cutter.conjunctions)}) == cutter


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        (
            "the bed was hard, the room was damp\n\nKind regards,\nSam Hill",
            ["the bed was hard", "the room was damp"],
        ),
        (
            "<p>The <b>room</b> was damp.</p><p>Tea &amp; cake   were free</p>",
            ["The <b>room</b> was damp", "Tea &amp; cake   were free"],
        ),
        (
            "The cafÃ© was shut, see https://example.com/a,b for it. The bed was hard\n\n"
            "On 3 May 2024, Ann <a@example.com> wrote:\n> The bed was hard",
            ["The cafÃ© was shut", "see https://example.com/a,b for it", "The bed was hard"],
        ),
        ("<div>位置很好</div><div>房间太小，早餐很冷</div>", ["位置很好", "房间太小", "早餐很冷"]),
        ("Nice cafÃ©\n\nSent from my iPhone", ["Nice cafÃ©"]),
    ],
)
def test_passages_are_found_in_the_cell_that_was_cleaned(cell, expected):
    cleaned = Cleaner().clean([cell]).texts[0]
    assert cleaned != cell
    spans = carry_spans(Cutter.of(["en", "zh"]).cut(cleaned), cleaned, cell)
    assert [cell[start:end].strip() for start, end in spans] == expected


def test_passages_are_found_in_the_text_once_masked():
    text = "Call me on 0171 555 01234 please. The room was damp, mail anna@example.com"
    masked = mask(text)
    spans = carry_spans(Cutter.of(["en"]).cut(text), text, masked)
    expected = ["Call me on [number] please", "The room was damp", "mail [email]"]
    assert [masked[start:end] for start, end in spans] == expected


@given(TEXTS, TEXTS)
def test_carried_spans_lie_in_the_target_whatever_it_is(source, target):
    spans = Cutter().cut(source)
    carried = carry_spans(spans, source, target)
    assert len(carried) == len(spans)
    assert all(0 <= start <= end <= len(target) for start, end in carried)
    assert sorted(start for start, _ in carried) == [start for start, _ in carried]
