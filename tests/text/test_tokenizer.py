import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.text.tokens.tokenizer import MAX_WORD_LENGTH, tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++ build fails", "c++ build fails"),
        ("#outage 5G down", "outage 5g down"),
        ("2FA on TV", "2fa on tv"),
        ("Printer jammed!", "printer jammed"),
        ("C#, (.NET), ASP.NET, Node.js, c++11", "c# .net asp.net node.js c++11"),
        ("AT&T in the U.S. since v1.2", "at&t in the u.s since v1.2"),
        ("error 404 on 2024-01-05.Then it failed", "error 404 on 2024-01-05 then it failed"),
        ("Wi-Fi, e-mail, COVID-19, password-reset", "wi-fi e-mail covid-19 password reset"),
        ("John’s app doesn’t, we're told", "john app doesn't we told"),
        ("l'école d'été, O'Brien", "école été o'brien"),
        ("great🙂app ❤️ Acme™", "great app acme"),
        ("ＰＤＦ ﬁle İptal pass\u00adword zero\u200bwidth", "pdf file iptal password zero width"),
        ("मेरा पासवर्ड काम नहीं करता।", "मेरा पासवर्ड काम नहीं करता"),
        ("Straße ΟΔΟΣ Пароль 앱 오류", "straße οδος пароль 앱 오류"),
        ("ログインできません、パスワード", "ログイン パスワード"),
        ("iPhone无法充电", "iphone 无法 法充 充电"),
    ],
)
def test_terms_survive(text, words):
    assert tokenize(text) == words.split()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("see https://example.com/a?b=c&d=e now", "see now"),
        ("see (www.example.org) or example.com/help on Amazon.com", "see or on amazon"),
        ("mail <jo.doe+x@example.co.uk> or mailto:jo@example.com now", "mail or now"),
        ("访问https://example.com/a失败", "访问 失败"),
        ("<p class='x'>card<br/>was</p><DIV>declined</DIV>", "card was declined"),
        ('<a href="/help me">help</a><o:p></o:p><img\nsrc=x.png>', "help"),
        ("<!DOCTYPE html><style>p {color: red}</style><!-- a <b> note -->text", "text"),
        ("<script>if (a < b) go()</script>text", "text"),
        ("caf&eacute;&nbsp;bar &amp; it&#39;s &amp;quot;x", "café bar it x"),
        ("<b>P</b>assword", "password"),
        ("## **bold** _it_ `user_id` [link](docs/page.md)", "bold it user_id link"),
        ("List<String> Map<Table, Option> List<Table>", "list string map table option list table"),
        ("if a < b and c > d", "if a b and c d"),
        ("price<limit and stock>0", "price limit and stock 0"),
    ],
)
def test_addresses_and_markup_go_but_lookalikes_stay(text, words):
    assert tokenize(text) == words.split()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("无法登录账户", "登录密码错误"),
        ("請求書が届きません", "請求の金額が違います"),
        ("ลืมรหัสผ่าน", "รหัสผ่านไม่ถูกต้อง"),
    ],
)
def test_texts_without_spaces_share_a_token(first, second):
    assert set(tokenize(first)) & set(tokenize(second))


def test_letters_only_keeps_runs_of_two_or_more_letters():
    assert tokenize("A 5G wi-fi café, mp3 don't", letters_only=True) == [
        *("wi", "fi", "café", "mp", "don")
    ]


@given(st.text(st.characters(max_codepoint=0x24F)) | st.text("é가क़ぎ "))
def test_composed_and_decomposed_text_give_the_same_words(text):
    text = text.replace("<", "").replace("&", "")
    assert tokenize(unicodedata.normalize("NFD", text)) == tokenize(text)


@given(st.text(st.characters(exclude_categories=[])) | st.text("<>&;#/'-.@ab1 的ー"), st.booleans())
def test_any_text_gives_clean_words(text, letters_only):
    for word in tokenize(text, letters_only):
        assert word.split() == [word]
        assert len(word) <= MAX_WORD_LENGTH


@pytest.mark.parametrize(
    "unit",
    ["a", "a.", "a-", "a@", "1.", "<", "<a ", "<!--", "<style>", "](", "&#9", "\u0301\u0316", "あ"],
)
def test_a_long_repetition_is_read_to_its_end(unit):
    """At this length, a rule that took quadratic time would not finish."""
    assert tokenize(unit * 100_000 + "/ end")[-1] == "end"
