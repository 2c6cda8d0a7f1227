"""Addresses of pages and mailboxes. A sentence encoder finds any two texts with one alike."""

import re

from topicgraph.text.cleaning.cues import Cues

CUES = Cues("/@(", ["www"])

_GENERIC = "com|org|net|edu|gov|mil|int|info|biz|app|dev|page|link|site|online|shop|blog|news|xyz"
# Any other two letters are a country. These end a file's name, or start "he/she" after a full stop.
_NO_COUNTRY = "js|py|rb|cs|ts|md|sh|he|on|or|an|if|up|go|ok|hi|mr|ms|km|kg|lb|hr|pm|am"
_HOST = (
    r"(?!(?i:asp|ado|vb)\.net/)(?:[A-Za-z0-9][A-Za-z0-9-]{0,62}+\.){1,5}"
    rf"(?:{_GENERIC}|COM|ORG|(?!{_NO_COUNTRY})[a-z]{{2}})(?::\d{{2,5}})?"
)
# An address ends where a space, a quote or a script without spaces starts.
_CHARACTER = r"""[^\s<>"“”«»()\[\]\u0e00-\u0eff\u3000-\u9fff\uff00-\uffef]"""
_PATH = rf"(?:{_CHARACTER}++|\({_CHARACTER}{{0,80}}+\))*+"
_ADDRESS = re.compile(
    rf"""(?:(?i:https?|ftps?|file)://|(?<![A-Za-z0-9])(?i:www)\.(?=\w)){_PATH}
      | (?<![A-Za-z0-9_.+-]) (?:
            {_HOST} /{_PATH}
          | (?:mailto:)? [A-Za-z0-9_.+-]{{1,64}}+ @ [A-Za-z0-9-]++ (?:\.[A-Za-z][A-Za-z0-9-]*+)++
        )
    """,
    re.VERBOSE,
)
_MAY_BE_ADDRESS = re.compile(r"[./@](?:(?<=/)/|(?<=[wW]{3}\.)|(?<=\w@)|(?<=\.)[\w:]{2,12}+/)")
_LABELLED = re.compile(
    r"""\[(?:
          (?<!\w\[) (?P<markdown>[^\[\]\n]{0,300}+) \]\(
            (?=[^\s()\[]{0,300}?[/.\#]) [^\s()\[]++ (?:\ "[^"\n]{0,200}+")? \)
        | (?i:url)(?:=[^\[\]\s]++)?\] (?P<forum>[^\[\]\n]*+) \[/(?i:url)\]
      )""",
    re.VERBOSE,
)
_GONE = "\0"
_BRACKETED = re.compile(f"<{_GONE}>|\\({_GONE}\\)|\\[{_GONE}\\]|{_GONE}")
_SENTENCE_MARKS = ".,;:!?'"


def without_links(text: str) -> str:
    """``text`` without its addresses. A link leaves its label, and a bare "amazon.com" stays."""
    if "](" in text or "[/" in text:
        text = _LABELLED.sub(lambda link: link["markdown"] or link["forum"] or "", text)
    if not (sign := _MAY_BE_ADDRESS.search(text)):
        return text
    start = text.rfind(" ", 0, sign.start()) + 1
    marked, found = _ADDRESS.subn(_mark, text[start:])
    return text[:start] + _BRACKETED.sub(" ", marked) if found else text


def _mark(address: re.Match[str]) -> str:
    """Stands for an address until its brackets are found. The sentence keeps its full stop."""
    return _GONE + address[0][len(address[0].rstrip(_SENTENCE_MARKS)) :]
