"""The marks that stand where something private was taken out: XXXX, [REDACTED], ****."""

import re

from topicgraph.text.cleaning.cues import Cues, any_of, listed

_WITHHELD = listed("""
    redacted, removed, withheld, masked, hidden, anonymised, anonymized, censored, scrubbed
    geschwärzt, entfernt, anonymisiert, eliminado, censurado, supprimé, masqué, anonymisé, omissis
    rimosso, removido, verwijderd, удалено, скрыто
""")
_PRIVATE = listed("""
    name, first, last, full, surname, person, patient, customer, staff, user, username, email
    e-mail, phone, telephone, number, address, postcode, zip, code, location, city, date, time, dob
    ssn, iban, credit, card, account, id, ip, url, link, org, organization, organisation, company
    pii, amount, us, of, birth, personal, information, info, data, details
""")


def _label(words: list[str]) -> str:
    """A pattern for up to four of ``words``, which may be numbered: "PHONE_NUMBER_2"."""
    word = any_of(words)
    return rf"{word}(?:[ _:-]{{1,2}}{word}){{0,3}}(?:[ _-]?\d{{1,4}})?"


# "[Phone] won't charge" has a subject's tag, so a capital initial alone makes no mark.
_LOWER = _label(_WITHHELD + _PRIVATE)
_UPPER = _label([word.upper() for word in _WITHHELD + _PRIVATE])
_WITHHELD_LABEL = rf"(?i:(?=[\w :-]{{0,40}}?{any_of(_WITHHELD)}){_LOWER})"

CUES = Cues("x[{<*#_█•", _WITHHELD)
# Each branch starts with its own mark, which lets the scan skip the prose between them.
_MARK = re.compile(
    rf"""X(?<!XX) (?: XXX++(?!L\b) | X++(?=[/.:-][X\d]{{2}}) | (?<=[X\d][/.:-]X)X++\b )
            (?:[/.:-]?(?:XX++|\d++))*+
      | x(?<![^\W\d]x) (?: xxx++(?![^\W\d]) | x++(?=[/.:-][x\d]{{2}}) ) (?:[/.:-]?(?:xx++|\d++))*+
      | \*\*\*++\d*+ | \#\#\#\#++ | ____++ | █[█▇■]*+ | ■■++ | •••++\d*+ | ●●●++\d*+
      | \{{\ ?[$€£][\d,.]{{1,20}}+\ ?\}}
      | \[(?<!\w\[) (?: {_LOWER} | {_UPPER} ) \](?!\()
      | <(?<!\w<){_UPPER}> | \{{{_UPPER}\}}
      | \[{_WITHHELD_LABEL}\] | \({_WITHHELD_LABEL}\) | <{_WITHHELD_LABEL}>
      | REDACTED\b
    """,
    re.VERBOSE,
)


def without_redactions(text: str) -> str:
    """``text`` without the marks, and without the digits that were left beside one."""
    return _MARK.sub(" ", text)
