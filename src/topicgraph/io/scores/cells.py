"""One cell of a column of scores, as survey tools, shops and spreadsheets write it."""

import re
from dataclasses import dataclass

from topicgraph.io.columns.names import fold

_NO_SCORE = re.compile(
    r"""[-–—.?/*_ ]* | \#?n[./]?\ ?a\.? | nan | <na> | nat | null | none | nil
      | \(?(?:blank|empty)\)?
      | missing | unknown | skipped | refused | declined | unsure | unrated | (?:un)?offered
      | not\ (?:applicable|answered|rated|sure|given|stated|provided|available|asked|used)
      | not\ relevant | never\ used
      | no\ (?:answer|response|rating|score|opinion|comment|experience) | does\ not\ apply | dk
      | (?:i\ )?(?:don'?t|do\ not)\ know(?:\W.*)? | (?:did\ not|didn'?t)\ (?:answer|use)
      | (?:i\ )?prefer\ not\ to\ \w+ | can'?t\ say
      | k\.?\ ?a\.? | keine\ angabe | weiss\ nicht | nsp | ne\ sais?\ pas | ns/nc | no\ aplica
      | n\.?v\.?t\.? | 无 | 不适用 | 不知道""",
    re.VERBOSE,
)
# Three digits after a comma may be thousands, so they are no number here.
_NUMBER = r"[-+]?(?:\d{1,9}(?:\.\d*|,\d{1,2}|,\d{4,})?|\.\d+)(?:e[-+]\d\d)?"
_WORDS = r"\D{0,60}"
_TOP = rf"(?:(?: stars?)? ?(?:/|out of|of|von|sur|de|su|van|из) ?(?P<top>{_NUMBER}))?"
_NUMBER_FIRST = re.compile(rf"(?P<value>{_NUMBER}){_TOP}(?P<label>{_WORDS})")
_NUMBER_LAST = re.compile(
    rf"(?P<label>{_WORDS}?)(?<![\w.])(?P<value>{_NUMBER}){_TOP}(?: stars?)?[)\]]?"
)
_STARS = re.compile(r"(?P<full>[★⭐*]+)(?P<half>1⁄2)?(?P<empty>☆*)")
_MONTHS = "jan|feb|mar|mär|mrz|apr|may|mai|jun|jul|aug|sep|oct|okt|nov|dec|dez"
_DATE = re.compile(rf"\d+[-/.]\d+[-/.]\d+.*|\d+\W+(?:{_MONTHS})(?:\W+\d+)?|(?:{_MONTHS})\W+\d+")
_RANGE = re.compile(r"(?<=[a-z]) ?\(\d+ ?[-–] ?\d+\)$")  # as in "Promoter (9-10)"
_OR = re.compile(r" ?[/,;] ?| or ")
_LOOKALIKES = str.maketrans({"’": "'", "−": "-", "\ufe0f": ""})
_PADDING = " -–—:=.,()[]'\"!"


@dataclass(frozen=True)
class Cell:
    """The cell "4/5 Good" has a ``value`` of 4, a ``top`` of 5 and the ``label`` "good".

    A cell with neither a value nor a label says that there is no score.
    """

    value: float | None = None
    top: float | None = None
    label: str = ""


def read_cell(typed: str) -> Cell:
    text = fold(typed).translate(_LOOKALIKES).lstrip("'")
    if stars := _STARS.fullmatch(text.replace(" ", "")):
        return Cell(len(stars["full"]) + 0.5 * bool(stars["half"]))
    if _says_none(text):
        return Cell()
    match = _NUMBER_FIRST.fullmatch(text) or _NUMBER_LAST.fullmatch(text)
    if not match or is_date(text) or text.startswith(("<", ">", "≤", "≥")):
        return Cell(label=_RANGE.sub("", text).strip(_PADDING) or text)
    label = match["label"].strip(_PADDING)
    if label and _says_none(label):  # "6 - Don't know"
        return Cell()
    top = 100.0 if label == "%" else match["top"] and _number(match["top"])
    return Cell(_number(match["value"]), top or None, label)


def _says_none(text: str) -> bool:
    """Also in several ways at once: "Not applicable / did not use"."""
    return any(all(map(_NO_SCORE.fullmatch, parts)) for parts in ([text], _OR.split(text)))


def is_date(text: str) -> bool:
    """Whether a cell is what a spreadsheet makes of "4/5"."""
    return bool(_DATE.fullmatch(fold(text)))


def _number(text: str) -> float:
    return float(text.replace(",", "."))
