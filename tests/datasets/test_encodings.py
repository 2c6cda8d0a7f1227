import pytest

RUSSIAN = ["Моя карта была отклонена в магазине.", "Не могу войти, пароль не работает."]
CHINESE = ["我的银行卡在商店被拒绝了。", "无法登录账户，登录密码错误。", "应用程序一打开就崩溃。"]
JAPANESE = ["カードが店で使えませんでした。", "アプリが起動するとすぐに落ちます。"]


def saved(lines, encoding):
    return ("\n".join(lines) + "\n").encode(encoding)


@pytest.mark.parametrize(
    ("lines", "encoding"), [(RUSSIAN, "cp1251"), (CHINESE, "gb18030"), (JAPANESE, "cp932")]
)
def test_code_page_of_another_script_is_recognised(read, lines, encoding):
    records = read("a.txt", saved(lines, encoding))
    assert records.texts == lines
    assert encoding in records.notes[0]


@pytest.mark.parametrize("lines", [RUSSIAN, CHINESE, ["one"]])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le"])
def test_wide_encoding_needs_no_byte_order_mark(read, lines, encoding):
    assert read("a.txt", saved(lines, encoding)).texts == lines


def test_doubt_means_windows_1252_and_a_warning(read):
    lines = ["Schöne Grüße", "It’s “très” déjà vu – €5"] * 20
    records = read("a.txt", saved(lines, "cp1252"))
    assert records.texts == lines
    assert "Windows-1252" in records.notes[0]
    assert "dataset.encoding" in records.notes[0]


def test_named_encoding_is_used_without_a_warning(read):
    records = read("a.txt", saved(["hasło nie działa"], "cp1250"), encoding=1250)
    assert (records.texts, records.notes) == (["hasło nie działa"], [])


def test_late_stray_byte_spoils_no_other_line(read):
    records = read("a.txt", saved(["naïve résumé"] * 100_000, "utf-8") + b"caf\xe9\n")
    assert records.texts[-2:] == ["naïve résumé", "café"]
    assert "line 100,001" in records.notes[0]
