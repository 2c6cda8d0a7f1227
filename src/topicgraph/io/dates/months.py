"""Month names, in full or cut short, in fourteen languages."""

import unicodedata
from functools import cache

# Polish and Russian dates put the month in the genitive.
_LANGUAGES = (
    "january february march april may june july august september october november december",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "januar februar marts april maj juni juli august september oktober november december",
    "januar februar mars april mai juni juli august september oktober november desember",
    "januari februari maret april mei juni juli agustus september oktober november desember",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada "
    "grudnia",
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "январь февраль март апрель май июнь июль август сентябрь октябрь ноябрь декабрь",
)


def month_number(word: str) -> int | None:
    """1 to 12 for a name or its first three or more letters, unless those fit two months."""
    months = _months_by_prefix().get(_fold(word), set())
    return next(iter(months)) if len(months) == 1 else None


@cache
def _months_by_prefix() -> dict[str, set[int]]:
    months = {"mrz": {3}, "mrt": {3}}
    for language in _LANGUAGES:
        for number, name in enumerate(_fold(language).split(), 1):
            for length in range(3, len(name) + 1):
                months.setdefault(name[:length], set()).add(number)
    return months


def _fold(text: str) -> str:
    return "".join(
        c for c in unicodedata.normalize("NFD", text.lower()) if not unicodedata.combining(c)
    )
