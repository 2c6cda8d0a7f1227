"""E-mail addresses, and phone, card and booking numbers, out of a text.

Every repeat here is bounded, or cannot start again inside itself, so time is linear.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import regex

EMAIL, NUMBER = "[email]", "[number]"
_PLACEHOLDER = regex.compile(f"{regex.escape(EMAIL)}|{regex.escape(NUMBER)}")

_AT = r"[@＠]|%40|%2540|&\#0?64;|[ ]?[(\[{]at[)\]}][ ]?"
_DOT = r"\.|%2e|[ ]?[(\[{]dot[)\]}][ ]?|[ ]dot[ ]"
_LOCAL = r"(?<![\w.+'-])[\w.+'-]++(?:%2[bde][\w.+'-]++){0,4}+"
_HOST = rf"(?:[\w-]{{1,63}}+(?:{_DOT})){{1,6}}"
_EMAIL = regex.compile(
    rf"""{_LOCAL} (?:{_AT}) {_HOST} \p{{L}}{{2,24}}
       # Looser spellings need a known ending: "thanks @united.So" and "look at this.it" are none.
       | {_LOCAL} [ ]?[@＠][ ]? {_HOST} (?:com|org|net|edu|gov|uk|de|fr|io)\b
       | {_LOCAL} [ ]at[ ] (?:[\w-]{{1,63}}+[ ]dot[ ]){{1,3}} \p{{L}}{{2,3}}\b
    """,
    regex.VERBOSE | regex.IGNORECASE,
)
_MAY_HOLD_EMAIL = regex.compile(r"[@＠]|%(?:25)?40|&#0?64;|[(\[{]at[)\]}]| dot ", regex.IGNORECASE)

_CURRENCY = r"\p{Sc}|(?i:usd|eur|gbp|chf|jpy|inr|euros?|dollars?|pounds?|kr|zł|miles|points)\b"
_AMOUNT = r"(?:\d{1,3}(?:[,.'\h]\d{3}){1,4}|\d{1,9})(?:[.,]\d\d?)?"
_YEAR = r"(?:19|20)\d\d"
_HARMLESS = rf"""(?:
      (?:{_CURRENCY})\h?{_AMOUNT}(?:-{_AMOUNT})? | (?:{_AMOUNT}-)?{_AMOUNT}\h?(?:{_CURRENCY})(?!\d)
    | {_YEAR}[-/.][01]?\d[-/.][0-3]?\d(?:T[\d:.]{{5,15}}(?:Z|[+-]\d\d:?\d\d)?)?
    | [0-3]?\d[-/.][0-3]?\d[-/.](?:{_YEAR}|\d\d)(?:-[0-3]?\d[/.][0-3]?\d[/.](?:{_YEAR}|\d\d))?
    | (?:[0-3]?\d\h){{1,2}}{_YEAR}(?!\h\d{{3}}) | {_YEAR}\h?[-–/]\h?{_YEAR}
    | \d\d?[:.]\d\d\h?[-–]\h?\d\d?[:.]\d\d | \d\d?:\d\d(?::\d\d)?
    | \d{{1,9}}\.\d\d? | \d\d?\.\d++ | \d(?:[.\h]\d{{3}}){{2}}(?!\h\d) | \d\d?\.\d\.[\d.]{{1,12}}
    | (?i:flights?|flt|flug|vol|vuelo)[\h#.]{{0,3}}\d{{1,4}}(?:/\d{{1,4}})?(?!\h\d{{3}})
    | (?-i:[A-Z][A-Z\d])\d{{1,4}}
)(?![-./]?\d)(?!\p{{Latin}})"""

# Words after which a short code is someone's booking, and not a product or a flight.
_CUE = r"""(?i:
      booking|reservation|confirmation|confirm|conf|pnr|locator|reference|ref|itinerary|order|ticket|case
    | claim|tracking|account|acct|member(?:ship)?|voucher|buchung\w{0,10}|bestell\w{0,10}
    | r[ée]serv(?:a|ation)|localizador|pedido|commande|dossier|prenotazione
)"""
_LABEL = r"(?i:number|num|no|nr|code|id|reference|ref|locator)\b|\#"
_LINK = rf"(?:[\h:=.-]{{0,3}}+(?:{_LABEL}|(?i:is|was|ist|est|es)\b)){{0,3}}[\h:=.-]{{0,3}}+"
_CODE = r"[A-Za-z\d]{1,24}+(?:-[A-Za-z\d]{1,24}+){0,5}+"
# Words after which even three or four digits are a secret.
_SECRET = r"""(?i:
      pin|puk|cv[vc]2?|otp|pass(?:code|word)|geheimzahl
    | (?:security|verification|access|sort|one.time|auth\w{0,10})\h?code
)"""
_CARD = r"(?i:card|visa|mastercard|amex|account|acct|a/c|karte|carte|tarjeta|cart[aã]o?)"
_ENDING = r"(?i:ending|ends|endet|endung|terminada|finissant|last\h(?:4|four)(?:\hdigits)?)"
_UNSPACED_SECRET = r"(?:尾[号號数]|[后後]四位|下[4四]桁|密[码碼]|[验驗][证證][码碼]|暗証番号)"
_OF = r"(?i:in|with|are|is|was|were|of|my|the|card|account|number|auf|en|par)"
_QUANTITY = r"\d++(?i:st|nd|rd|th|[ap]m|h(?:ou)?rs?|min(?:ute)?s?|days?|weeks?|months?|times)\b"

_NUMBER = rf"""(?<![\p{{Latin}}\d]) (?:
        (?:https?://t\.co/|@)\w++ (*SKIP)(*FAIL)
      | {_CUE}(?![A-Za-z]){_LINK} \K (?!{_QUANTITY}|\d++[\h./:,-]\d|\d++\h?(?:{_CURRENCY}))
        (?=[A-Za-z-]{{0,24}}+\d) (?=[A-Za-z\d-]{{5}}) {_CODE}
        # Six letters are a code only if the text calls them one, or they cannot be pronounced.
      | (?:{_CUE}\h?(?:{_LABEL})|(?i:pnr|locator|conf(?:irmation)?\b)
          | (?i:booking|reservation)(?:\h\(|\his\b|:) ) {_LINK} \K
        (?!(?i:number|please|emails?)\b) [A-Z]{{6}}\b
      | {_CUE}{_LINK} \K (?i:[b-df-hj-np-tv-xz]{{6}})\b
      | {_SECRET}(?![A-Za-z])(?:\h(?i:to|of)\b)?{_LINK}["'(“]? \K (?!{_QUANTITY}|\d++\h(?i:times))
        (?:\d(?:[\h-]?\d){{2,24}}+(?![A-Za-z]) | (?=[A-Za-z]{{0,24}}+\d) [A-Za-z\d]{{4,40}}+)
      | {_ENDING}(?:\h{_OF}\b){{0,5}}[\h:#.…-]{{1,4}} \K (?!{_YEAR})\d{{4,5}}\b
        # What a card ends in is no year.
      | {_UNSPACED_SECRET}[\h:：是为為は]{{0,2}} \K \d{{4,5}}(?!\d)
      | {_CARD}(?:\h\p{{L}}{{1,8}}+)??\h{_ENDING}(?:\h{_OF}\b){{0,2}}[\h:#.…-]{{1,4}} \K \d{{4}}\b
      | {_CARD}\h?(?:{_LABEL})?[\h:(.…]{{1,5}}+ \K (?!{_HARMLESS}|{_YEAR}) \d{{4}}\b (?!\W{{1,3}}\d)
      | (?<![*•]) (?:\d{{4,6}}[\h-]?)? (?:[*•xX]{{4,12}}+[\h-]?){{1,3}} \d{{4}}\b
      | (?<![*•]) (?:[*•]{{1,3}}|[xX]{{2,3}}) \d{{4}}\b (?![*•])
      | (?!{_YEAR}\W++{_YEAR}\W++{_YEAR}) \d{{4}} (?:[\s,;_|*]{{1,3}}+\d{{4,6}}+){{2,4}} (?!\W?\d)
      | [A-Z]{{2}}\d\d (?:\h?[A-Z\d]{{4}}) (?:\h?\d{{4}}){{2,6}} (?:\h?\d{{1,3}})?\b   # an IBAN
      | {_HARMLESS} (*SKIP)(*FAIL)
      | [+(]{{0,2}} \d (?:[\h\p{{Pd}}./()]{{0,3}}+\d(?!\d?:\d\d)){{6,}}+
      | \+?1?[-.]?8\d\d[-.](?:[A-Z\d][-.]?){{6,8}}[A-Z]\b                           # 1-800-FLOWERS
      | (?=[A-Za-z-]{{0,24}}+\d{{6}}) {_CODE}
      | (?=[A-Z\d]{{6}}\b) (?!{_QUANTITY}) (?:[A-Z]++\d++[A-Z]|\d++[A-Z]++\d|[A-Z]{{3}}\d{{3}}) \w*+
      | (?=[A-Za-z\d]{{6,24}}+\b) \d*+ (?:[A-Za-z]++\d++){{2}} (?<!\d[hx]\d++) [A-Za-z\d]*+
    )"""
_MAY_HOLD_NUMBER = regex.compile(r"\d|[A-Z]{6}|(?i:[b-df-hj-np-tv-xz]{6})")


@cache
def _number() -> regex.Pattern[str]:
    """Compiling it takes a tenth of a second, which most runs need not pay."""
    return regex.compile(_NUMBER, regex.VERBOSE)


def mask(text: str) -> str:
    """``text`` with ``[email]`` and ``[number]`` in place of what could identify a person.

    Prices, dates, times and flight numbers stay, and so do names and street addresses.
    """
    if _MAY_HOLD_EMAIL.search(text):
        text = _EMAIL.sub(EMAIL, text)
    return _number().sub(NUMBER, text) if _MAY_HOLD_NUMBER.search(text) else text


def masked_parts(masked: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """The ``spans`` of a masked text. A placeholder that one would cut is in it whole."""
    starts, ends = {}, {}
    for found in _PLACEHOLDER.finditer(masked):
        for inside in range(found.start() + 1, found.end()):
            starts[inside], ends[inside] = found.span()
    return [masked[starts.get(start, start) : ends.get(end, end)] for start, end in spans]


def mask_cell(cell: str, heading: str) -> str:
    """A table's cell, whose heading may say what it is: ``4321`` under ``PIN``."""
    cue = heading.replace("_", " ") + ": "
    hidden = mask(cue + cell)
    return hidden.removeprefix(cue) if hidden.startswith(cue) else mask(cell)


def masked_values(value: Any) -> Any:
    """Settings or metrics with every text in them masked."""
    if isinstance(value, dict):
        return {key: masked_values(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(masked_values, value))
    return mask(value) if isinstance(value, str) else value


def told_apart(shown: Mapping[str, str]) -> dict[str, str]:
    """What is ``shown`` for each text, numbered in order wherever several would look alike."""
    alike, seen = Counter(shown.values()), Counter[str]()
    numbered = {}
    for text, label in shown.items():
        if label != text and alike[label] > 1:
            seen[label] += 1
            label = f"{label} ({seen[label]})"
        numbered[text] = label
    return numbered
