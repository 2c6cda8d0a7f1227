"""Links and redaction marks, which no model may read."""

import random

import pytest

from topicgraph.fitting.reading import Reader
from topicgraph.text.cleaning.cleaner import Cleaner
from topicgraph.text.options import TextOptions

CLEANER = Cleaner.fit([])
LINKS = """
    https://t.co/Ab3dE9 http://example.com/a?b=1&c=2#d HTTPS://EXAMPLE.COM www.example.com
    WWW.Example.co.uk/help bit.ly/3xYz pic.twitter.com/Ab3 example.fr/aide/carte youtu.be/a_b-c
    <https://example.com/a> <www.example.com> (https://example.com/a) [https://example.com]
    https://en.wikipedia.org/wiki/Card_(bank) [https://example.com](https://example.com)
    example.com:8080/a ftp://example.com/a.txt jo.q+1@example.co.uk <mailto:jo@example.com>
""".split()  # noqa: SIM905
MARKS = [
    *[
        "XXXX",
        "XXXX XXXX",
        "XX/XX/XXXX",
        "XX/XX/2019",
        "XXX-XX-1234",
        "xxxx",
        "xx/xx/xx",
    ],
    *["XXXX1234", "{$500.00}", "****", "****1234", "████", "••••1234", "#####", "REDACTED"],
    *["[REDACTED]", "[Name redacted]", "(redacted)", "[name removed]", "[email]", "[PERSON_1]"],
    *["<PHONE_NUMBER>", "{NAME}", "[geschwärzt]"],
]


@pytest.mark.parametrize(("kind", "marks"), [("links", LINKS), ("redactions", MARKS)])
@pytest.mark.parametrize("form", ["my card {} is late", "{} my card is late", "my card is late {}"])
def test_a_mark_leaves_nothing_behind(kind, marks, form):
    texts = list(map(form.format, marks))
    assert [text for text in CLEANER.clean(texts).texts if text != "my card is late"] == []
    assert kind not in Cleaner.fit([], keep=[kind]).clean(texts).removed


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('see [the form](/help/form "Form") now', "see the form now"),
        ("see [url=https://example.com]the form[/url] now", "see the form now"),
        ("It is at https://example.com/a. It fails", "It is at . It fails"),
        ("on 12/XX/XXXX it closed", "on 12/ it closed"),
        ("late:http://t.co/a", "late:"),
        ("请看https://example.com/a无法登录", "请看 无法登录"),
        ("opened onXX/XX/XXXX, closed", "opened on , closed"),
    ],
)
def test_the_words_around_a_mark_stay(text, said):
    assert CLEANER.clean([text]).texts == [said]


def test_what_only_looks_like_one_stays():
    texts = [
        "amazon.com charged me",
        "ASP.NET/C# and asp.net/mvc or node.js/express",
        "late.he/she paid $5.00/month and/or 3.5/5 at 9 a.m/p.m",
        "awww. so cute, paid @ 5 or @5pm",
        "sizes XXL, XXXL and XXXXL at Super Bowl XXX for $500",
        "[Phone] won't charge (card) in List<ID> or row[name] or f[0](x.y)",
        "Exxon removed the fee",
    ]
    assert CLEANER.clean(texts).texts == texts


def test_a_model_reads_the_same_with_and_without_links():
    rng = random.Random(0)
    words = ["card", "late", "refund", "pin", "blocked", "rate", "wrong", "transfer", "fee", "app"]
    plain = [" ".join(rng.sample(words, 4)) for _ in range(90)]
    linked = [f"{t} {rng.choice(LINKS)}" if row % 3 == 0 else t for row, t in enumerate(plain)]
    assert Reader.fit(linked, TextOptions(), phrases=True)[1].unsorted.texts == plain
