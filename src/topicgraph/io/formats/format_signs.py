"""Formats that are told by their first lines, so that none is taken for one document a line.

A format must both open the file and account for a share of its lines: an ordinary file may start
with a line that looks like anything.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from topicgraph.errors import TopicGraphError

_STAMP = r"\d+:\d\d?(?::\d\d?(?:[.,]\d+)?|[.,]\d+)"
_SBV_STAMP = r"\d+:\d\d:\d\d\.\d{3}"
CUE_TIMES = rf"(?:{_STAMP} *--> *{_STAMP}|{_SBV_STAMP},{_SBV_STAMP}\s*$)"
_TIME_ALONE = r"\d\d?(?::\d\d){1,2}\s*$"
_SAMPLE_LINES, _MOST_TITLE_LINES = 300, 10
_AS_TABLE = "Export it as CSV, Excel or JSON, with a row for each text."
_AS_RIS = "Export it as RIS or as CSV, with the abstracts; Zotero converts it to either."
_AS_TEXT = "Save it as plain text, with one document a line or a file."
_AS_CUES = "Export it as WebVTT or SRT."
_AS_MAIL = "Export the messages as mbox, as .eml files or as CSV."


class UnreadFormatError(TopicGraphError):
    """Fatal for one file, but a folder may hold others that can be read."""


@dataclass(frozen=True)
class Signature:
    """How to tell one format.

    Attributes:
        name: The ``dataset.format`` that reads it, or else what to call it in a refusal.
        opening: How one of its first lines starts.
        line: How a ``share`` of its lines start. One of its ``suffixes`` stands in for that.
        advice: For a format that is not read, what to do instead.
    """

    name: str
    suffixes: str
    opening: str
    line: str
    share: float
    advice: str = ""

    def fits(self, lines: list[str], suffix: str, above: int) -> bool:
        if not any(re.match(self.opening, line) for line in lines[: above + 1]):
            return False
        if suffix in self.suffixes.split():
            return True
        typical = sum(bool(re.match(self.line, line)) for line in lines)
        return typical >= max(self.share * len(lines), 2)


_MARKUP_ROOT = (
    r"(?i)\s*<(?:\?xml\b|!doctype\b"
    # A line of HTML in paragraphs is an ordinary document.
    r"|(?!(?:p|div|span|b|i|u|a|em|strong|font|br|img|h\d|ul|ol|li|blockquote|code|pre)\b)"
    r"[a-z][\w:.-]*(?:\s[^<>]*)?(?:>\s*(?:<|$)|(?<=\")$))"
)
_SIGNATURES = [
    Signature(
        "transcript",
        ".vtt .srt .sbv",
        rf"WEBVTT\b|\s*\[?{CUE_TIMES}",
        rf"WEBVTT\b|\s*\[?{CUE_TIMES}",
        0.1,
    ),
    Signature("ris", ".ris", r"TY  - ", r"[A-Z][A-Z\d]  -", 0.2),
    Signature("ris", ".ciw .isi", r"PT [A-Z]\s*$", r"[A-Z][A-Z\d](?: |$)|   \S", 0.8),
    Signature(
        "a bibliography in PubMed's format",
        ".nbib .medline",
        r"PMID- ?\d",
        r"[A-Z][A-Z ]{3}- | {6}\S",
        0.6,
        _AS_RIS,
    ),
    Signature(
        "a bibliography in EndNote's format",
        ".enw",
        r"%[0A] \w|Reference Type: +\w|\{Reference Type\}:",
        r"%\S |\{?(?:Reference Type|Record Number|Author|Year|Title|Journal|Abstract)\}?: ",
        0.25,
        _AS_RIS,
    ),
    Signature(
        "a bibliography of tagged lines",
        ".ris",
        r"(?:RT|TY|TI|T1|AU|UI|ID) +(?:- )?\S|TY-",
        r"(?:A[BU1]|T[IY1]|ER|SO|JF|JO|PY|YR|KW|K1|DO)(?: |-|$)",
        0.3,
        _AS_RIS,
    ),
    Signature(
        "a bibliography in Scopus' or Ovid's text",
        "",
        r"EXPORT DATE: ?\S|<1>\s*$",
        r"(?:ABSTRACT|DOI|SOURCE|DOCUMENT TYPE): |(?:Title|Abstract|Source|Authors?|<\d+>)\s*$",
        0.05,
        _AS_RIS,
    ),
    Signature(
        "a bibliography in PubMed's text", "", r"1[.:] .*\d{4}", r".*PMID: \d", 0.01, _AS_RIS
    ),
    Signature("a list of Python's objects", "", r"\[?\{'[^']+': ", r" ?\[?\{?'", 0.8, _AS_TABLE),
    Signature(
        "YAML",
        ".yaml .yml",
        r"---\s*$|- [a-z_]+: |[a-z_]+:\s*$",
        r"\s+(?:- )?[a-z_]+:(?: |$)",
        0.45,
        _AS_TABLE,
    ),
    Signature(
        "a BibTeX bibliography",
        ".bib .bibtex",
        r"(?i)\s*@(?:[a-z]+\s*\{\s*[^\s,]*,|(?:string|preamble|comment)\s*\{|article\s*[{(])",
        r"\s*(?:@[A-Za-z]+\s*\{|[\w-]+\s*=\s*[{\"\d]|\},?\s*$)",
        0.25,
        _AS_RIS,
    ),
    Signature(
        "an iCalendar or vCard file",
        ".ics .vcf .vcs",
        r"(?i)BEGIN:V(?:CALENDAR|CARD|EVENT|MSG)\s*$",
        r"[A-Z][A-Z-]+[:;]| ",
        0.5,
        _AS_TABLE,
    ),
    Signature(
        "a subtitle file",
        ".ass .ssa .sub .scc .lrc",
        r"\[Script Info\]\s*$|\{\d+\}\{\d+\}|Scenarist_SCC|\[\d\d:\d\d\.\d\d\]",
        r"[A-Z][\w ]{2,24}:|\[[\w+ ]+\]\s*$|;|\{\d+\}\{\d+\}|\[?\d\d:\d\d[:.]\d\d",
        0.8,
        _AS_CUES,
    ),
    Signature("a transcript without speakers", "", _TIME_ALONE, _TIME_ALONE, 0.3, _AS_CUES),
    Signature(
        "a LaTeX document",
        ".tex .latex",
        r"\s*(?:\\(?:documentclass|begin|section|chapter|usepackage)\b|%)",
        r"\s*\\[a-zA-Z]+[\[{]",
        0.1,
        _AS_TEXT,
    ),
    Signature(
        "a dump of a database",
        ".sql .arff",
        r"(?i)(?:INSERT INTO|CREATE TABLE|DROP TABLE|@relation) |-- .*\bdump\b",
        r"INSERT INTO .* VALUES|\(.*\)[,;]$",
        0.5,
        _AS_TABLE,
    ),
]
_MARKUP = Signature(
    "HTML or XML",
    ".xml .html .htm .xhtml .ttml .dfxp .smi .rss .xls .doc",
    _MARKUP_ROOT,
    r"\s*<[/?!]?[\w-]",
    0.3,
    f"{_AS_TABLE} For subtitles, export WebVTT or SRT, and for a bibliography RIS.",
)
# What the first bytes of other programs' files hold, with the suffix that such a file has.
_PACKED = [
    (rb"\xd0\xcf\x11\xe0", "__substg1.0_".encode("utf-16-le"), ".msg", "Outlook mail", _AS_MAIL),
    (rb"!BDN", b"SM", ".pst", "Outlook mail", _AS_MAIL),
    (rb"\d+ *\r?\n[\w-]+: ", b"<plist", ".emlx", "Apple Mail's own file", _AS_MAIL),
    (rb"PK\x03\x04", b"word/document", ".docx", "a Word document", _AS_TEXT),
    (rb"\{\\rtf1", b"\\", ".rtf", "an RTF document", _AS_TEXT),
]


def suffix_of(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def signed_format(path: Path, start: str, is_table: bool = False) -> str | None:
    """The format that the ``start`` of a file shows, if any. Raises for one that is not read.

    What ``is_table`` by its name may have anything in its cells, so only its top counts.
    """
    lines = [line[:300] for line in start.splitlines() if line.strip()][:_SAMPLE_LINES]
    above = 0 if is_table else _MOST_TITLE_LINES
    # SRT's first line is a cue's number.
    above += bool(lines) and lines[0].strip() == "1"
    found = next((one for one in _SIGNATURES if one.fits(lines, suffix_of(path), above)), None)
    if found is None and _is_markup(lines, suffix_of(path)):
        found = _MARKUP
    if found and found.advice:
        raise _refusal(path, found.name, found.advice)
    return found.name if found else None


def _is_markup(lines: list[str], suffix: str) -> bool:
    """Markup may be on one line, and a page may start with more styles than tags."""
    is_declared = re.match(r"(?i)\s*<(\?xml|!doctype).*\n\s*<", "\n".join(lines[:2]))
    is_one_line = len(lines) == 1 and re.match(_MARKUP_ROOT, lines[0])
    return bool(is_declared or is_one_line) or _MARKUP.fits(lines, suffix, 0)


def refuse_packed(path: Path, start: bytes) -> None:
    """Raise if these are the first bytes of a document or a mailbox that only its program opens."""
    for opening, mark, suffix, name, advice in _PACKED:
        if re.match(opening, start) and (mark in start or suffix_of(path) == suffix):
            raise _refusal(path, name, advice)


def _refusal(path: Path, name: str, advice: str) -> UnreadFormatError:
    return UnreadFormatError(f"{path} is {name}, which cannot be read.\n{advice}")
