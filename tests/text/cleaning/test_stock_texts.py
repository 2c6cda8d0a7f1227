"""Placeholders and automatic notices are set apart, and what people often say is not."""

import json
import random
from itertools import product

import pytest

from topicgraph.text.cleaning.cleaner import Cleaner, describe

THINGS = ["card", "refund", "parcel", "room", "bill", "app", "order", "driver", "invoice", "key"]
FAULTS = ["late", "wrong", "lost", "broken", "slow", "dirty", "blocked", "small", "dear", "old"]
SAID = [f"{fault} {thing}" for thing, fault in product(THINGS, FAULTS)]
NOTICE = "Your post has been removed because it breaks rule 3. Write to the moderators to appeal."


def set_apart(texts, **options):
    cleaner = Cleaner.from_dict(json.loads(json.dumps(Cleaner.fit(texts, **options).to_dict())))
    flags = cleaner.clean(texts).no_answer
    return [text for text, flag in zip(texts, flags, strict=True) if flag]


def test_a_text_about_its_own_absence_needs_no_repeats():
    texts = (
        "Did not answer|[No abstract available]|No abstract available.|(no subject)|Not specified|"
        "[empty]|<no data>|(No response)|Question skipped|The user left no comment|(kein Betreff)|"
        "Respondent did not leave a comment|Not asked|No verbatim|回答なし|댓글 없음|"
        "Ei kommentteja|ei kommentoitavaa|En tiedä|En osaa sanoa|Yorum yok|YORUM YOK|Fikrim yok|"
        "Brak komentarza|Nie wiem|Inga kommentarer|Vet inte|Bez komentáře|Nincs megjegyzés|"
        "Fără comentarii|Χωρίς σχόλια|Без коментарів|Tidak ada komentar|Không có ý kiến|لا تعليق|"
        "אין הערות|ไม่มีความคิดเห็น|의견 없음|의견없음|（无主题）|(Ei vastausta)"
    )
    texts = texts.split("|")
    assert set_apart(SAID + texts) == texts


@pytest.mark.parametrize("times", [1, 150])
def test_a_real_short_answer_stays_however_often_it_is_given(times):
    texts = (
        "No parking|nobody answered|No refund|the economy|They did not answer|No commentary|"
        "Comments not working|No answer from support|Card declined|Empty box|No tea|Ei pysäköintiä|"
        "Otopark yok|Keine Parkplätze|Good comments|Can't comment on posts|No one replied|"
        "I was charged twice for the same order and nobody will tell me why that is"
    )
    texts = texts.split("|")
    assert set_apart(SAID + texts * times) == []


@pytest.mark.parametrize(
    "text", ["No response", "Not available", "Cevap yok", "<RF>", "[ongeldig]"]
)
def test_a_doubtful_text_is_a_placeholder_once_it_stands_out(text):
    assert set_apart([*SAID, text]) == []
    assert set_apart([*SAID, text] * 30) == []
    assert set_apart(SAID + [text] * 20) == [text] * 20
    assert set_apart(SAID + [text] * 20, keep=["non_answers"]) == []


def test_brackets_mean_nothing_where_all_have_them():
    assert set_apart([f"[{text}]" for text in SAID + SAID[:1] * 20]) == []


@pytest.mark.parametrize(
    "form",
    [
        NOTICE,
        "Hello u/ada{}, your submission lacks a flair. I am a bot.",
        "Thank you for contacting us. Your ticket is #A{}, see https://example.com/t",
        "Vielen Dank für Ihre Nachricht. Ich bin bis zum {}. Mai nicht im Büro.",
    ],
)
def test_a_repeated_notice_is_set_apart_and_counted(form):
    notices = list(map(form.format, range(20)))
    texts = SAID + notices
    assert set_apart(texts) == notices
    assert "automatic notices from 20 rows" in describe(Cleaner.fit(texts).clean(texts).removed)
    assert set_apart(texts, keep=["notices"]) == []


def test_copying_or_resampling_a_corpus_makes_no_notice():
    texts = [*SAID, NOTICE]
    assert set_apart(texts * 30) == []
    assert set_apart(random.Random(0).choices(texts, k=5000)) == []
    assert set_apart([NOTICE] * 30) == []


def test_a_text_that_quotes_a_notice_stays():
    quoting = f"Why did I get this? {NOTICE}"
    assert set_apart([*SAID, quoting] + [NOTICE] * 20) == [NOTICE] * 20
