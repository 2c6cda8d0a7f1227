import pytest

from topicgraph import TopicGraphError
from topicgraph.datasets import read_chunks

RUSSIAN = ["Моя карта была отклонена в магазине.", "Не могу войти, пароль не работает."]
CHINESE = ["我的银行卡在商店被拒绝了。", "无法登录账户，登录密码错误。", "应用程序一打开就崩溃。"]
JAPANESE = ["カードが店で使えませんでした。", "アプリが起動するとすぐに落ちます。"]
GERMAN = ["Die Gebühr für die Überweisung ist zu hoch.", "Das Zimmer war schön und groß."]
ENGLISH = ["It’s late again", "The café was closed", "I paid £5 – twice", "😡 no refund"]
LITHUANIAN = ["Mano kortelė buvo atmesta parduotuvėje.", "Negaliu prisijungti prie sąskaitos."]


def saved(lines, encoding):
    return ("\n".join(lines) + "\n").encode(encoding)


@pytest.mark.parametrize(
    ("lines", "encoding"),
    [(RUSSIAN, "cp1251"), (CHINESE, "gb18030"), (JAPANESE, "cp932"), (LITHUANIAN, "cp1257")],
)
def test_code_page_of_another_script_is_recognised(read, lines, encoding):
    records = read("a.txt", saved(lines, encoding))
    assert records.texts == lines
    assert encoding in records.notes[0]


@pytest.mark.parametrize("lines", [RUSSIAN, CHINESE, ["one line"]])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_wide_encoding_needs_no_byte_order_mark(read, lines, encoding):
    records = read("a.txt", saved(lines, encoding))
    assert records.texts == lines
    assert encoding in records.notes[0]


def test_windows_1252_is_read_with_a_warning(read):
    lines = ["Schöne Grüße aus der Filiale", "It’s “très” déjà vu – the fee was €5 again"] * 20
    records = read("a.txt", saved(lines, "cp1252"))
    assert records.texts == lines
    assert "Windows-1252" in records.notes[0]
    assert "set encoding" in records.notes[0]


def test_named_encoding_is_used_without_a_warning(read):
    records = read("a.txt", saved(["hasło nie działa"], "cp1250"), encoding=1250)
    assert (records.texts, records.notes) == (["hasło nie działa"], [])


def test_late_stray_byte_spoils_no_other_line(read):
    records = read("a.txt", saved(["naïve résumé"] * 100_000, "utf-8") + b"caf\xe9\n")
    assert records.texts[-2:] == ["naïve résumé", "caf\ufffd"]
    assert "line 100,001" in records.notes[0]


@pytest.mark.parametrize("row", [0, 7, 19, 900])
@pytest.mark.parametrize("place", [0, -1], ids=["inside", "at the end"])
@pytest.mark.parametrize(
    "lines", [RUSSIAN, CHINESE, JAPANESE, GERMAN, ENGLISH], ids=["ru", "zh", "ja", "de", "en"]
)
def test_a_character_that_was_cut_short_spoils_no_other(write, lines, place, row):
    texts = [lines[number % len(lines)] for number in range(max(row + 1, 20))]
    cells = [text.encode() for text in texts]
    letter = [letter for letter in texts[row] if not letter.isascii()][place]
    before, _, after = texts[row].rpartition(letter)
    after = "" if place else after
    cells[row] = before.encode() + letter.encode()[:-1] + after.encode()
    texts[row] = f"{before}\ufffd{after}"
    path = write("a.csv", b"\n".join([b"text", *cells, b""]))
    with pytest.raises(TopicGraphError, match=rf"(?s)line {row + 2} has .*encoding='utf-8'"):
        read_chunks(path)
    [records] = read_chunks(path, encoding="utf-8")
    assert records.texts == texts
    assert f"1 broken character of a.csv as \ufffd, first on line {row + 2}." in records.notes[0]


def test_files_of_two_encodings_that_were_joined_are_refused_with_the_line(read):
    content = saved(GERMAN * 150, "utf-8") + saved(GERMAN * 100, "cp1252")
    with pytest.raises(TopicGraphError, match="line 301 has"):
        read("a.txt", content)
    with pytest.raises(TopicGraphError, match=r"not valid utf-8, first on line 301.*encoding"):
        read("a.txt", content, encoding="utf-8")


def test_a_replacement_character_in_the_file_is_no_damage(read):
    records = read("a.txt", saved(["caf\ufffd closed"], "utf-8"))
    assert (records.texts, records.notes) == (["caf\ufffd closed"], [])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_first_accent_may_come_late(read, encoding):
    lines = ["my card was declined at the shop"] * 20_000 + ["it’s at the café"]
    assert read("a.txt", saved(lines, encoding)).texts == lines


@pytest.mark.parametrize(
    "first",
    ["BMW Händler", "ID3 tags", "\x1b[31merror\x1b[0m +AGE- ~{ab~}", '<meta charset="cp1251"> é'],
)
def test_utf8_that_starts_like_something_else_is_utf8(read, first):
    records = read("a.txt", saved([first, "slow"], "utf-8"))
    assert (records.texts, records.notes) == ([first, "slow"], [])


def test_a_code_page_is_told_after_many_lines_of_ascii(read):
    lines = ["my card was declined at the shop"] * 20_000 + RUSSIAN * 50
    assert read("a.txt", saved(lines, "cp1251")).texts == lines


def test_the_line_of_a_broken_character_counts_the_ascii_above_it(read):
    content = saved(["my card was declined"] * 500 + GERMAN, "utf-8") + b"caf\xc3 closed\n"
    with pytest.raises(TopicGraphError, match="line 503 has"):
        read("a.txt", content)


def test_a_csv_from_excel_for_mac_is_read(read):
    assert read("a.txt", saved(GERMAN * 10, "mac-roman")).texts == GERMAN * 10
