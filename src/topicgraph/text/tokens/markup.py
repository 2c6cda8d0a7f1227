"""HTML out of a text, without taking ``List<String>`` or ``a < b`` for a tag.

Every repeat here is bounded, or stops where the next match could start, so time is linear.
"""

import html

import regex

_INLINE = "b|i|u|em|strong|span|font|sub|sup|mark|small|wbr"
_BLOCK = (
    "a|abbr|article|aside|blockquote|body|br|caption|center|cite|code|dd|del|div|dl|dt|figcaption"
    "|figure|footer|h[1-6]|head|header|hr|html|img|ins|kbd|li|main|nav|o:p|ol|p|pre|s|section"
    "|strike|table|tbody|td|tfoot|th|thead|title|tr|tt|ul"
)
_NAME = r"[A-Za-z][\w:.-]{0,40}+"
_KNOWN = f"{_INLINE}|{_BLOCK}"

_TAG = regex.compile(
    rf"""<(?:
        (?i:(script|style)\b[^<>]*+>(?:[^<]++|<(?!/?(?:script|style)\b))*+</\1>)
      | !--(?:[^<-]++|<(?!!--)|-(?!->))*+-->
      | (?i:!doctype|\?xml)[^<>]*+>
      | (?:{_KNOWN}|{_KNOWN.upper()})\s*+>      # not <String>, nor <Table>
      | /{_NAME}\s*+> | {_NAME}\s*+/>
      | {_NAME}(?:\s++{_NAME}){{1,5}}+=(?!=)[^<>]*+>   # any name, given an attribute
    )""",
    regex.VERBOSE,
)
# An emphasised initial, as in <b>P</b>assword, is part of its word.
_INITIAL = regex.compile(rf"<({_INLINE})>(\w)</\1>(?=\p{{Ll}})")
_ENTITY = regex.compile(r"&(?:amp;)?(#?\w{1,32};)")


def strip_markup(text: str) -> str:
    """Replace tags, comments, scripts and styles with a space, and decode entities."""
    if "<" in text:
        text = _TAG.sub(" ", _INITIAL.sub(r"\2", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape("&" + entity[1]), text)
    return text
