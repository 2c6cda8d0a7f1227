"""The earlier messages that a mail program quotes under a reply."""

import re
from itertools import islice
from typing import NamedTuple

from topicgraph.text.cleaning.cues import Cues, any_of, listed
from topicgraph.text.cleaning.signatures import leads_on
from topicgraph.text.tokens.markup import strip_markup

_WROTE = listed("""
    wrote, writes, schrieb, a écrit, escribió, escreveu, ha scritto, schreef, geschreven, skrev
    napisał, napisał(a), пишет, писал, писал(а), написал, написала, написал(а), ने लिखा, 写道, 寫道
    のメール, 書きました
""")
_FROM = listed("From, Von, De, Da, Van, От, От кого, प्रेषक, 发件人, 寄件者, 差出人, 送信者")
_SUBJECT = listed(
    "Subject, Betreff, Objet, Asunto, Assunto, Oggetto, Onderwerp, Тема, विषय, 主题, 主旨, 件名"
)
_OTHER_FIELDS = listed("""
    Sent, Date, To, Cc, CC, Reply-To, Importance, Gesendet, Datum, An, Envoyé, À, Pour, Enviado
    Enviado el, Enviada em, Fecha, Para, Data, Inviato, A, Verzonden, Aan, Отправлено, Дата, Кому
    发送时间, 日期, 收件人, 送信日時, 日付, 宛先
""")
_REPLY_TITLES = listed("""
    original message, reply message, ursprüngliche nachricht, original-nachricht, message d'origine
    mensaje original, mensagem original, messaggio originale, oorspronkelijk bericht
    исходное сообщение, 原始邮件, 元のメッセージ
""")
_FORWARD_TITLES = listed("""
    forwarded message, weitergeleitete nachricht, message transféré, mensaje reenviado
    mensagem encaminhada, messaggio inoltrato, doorgestuurd bericht, пересылаемое сообщение
    转发的邮件, 転送メッセージ
""")
CUES = Cues(":：", [*_REPLY_TITLES, *_FORWARD_TITLES, "this line"])

_TITLE = re.compile(
    rf"--(?<!---)-*+ ?(?i:{any_of(_REPLY_TITLES + _FORWARD_TITLES)}) ?--++"
    r"|Begin forwarded message:|Anfang der weitergeleiteten Nachricht:"
    r"|Début du message (?:transféré|réexpédié) ?:|Inicio del mensaje reenviado:"
)
_REPLY_ABOVE = re.compile(
    r"[-#—](?<![-#—].)[-#—]*+ ?(?:please )?(?:(?:type|write) your )?reply above this line"
    r"[ .]?[-#—]*+",
    re.IGNORECASE,
)
_FIELD_NAME = rf"\*?({any_of(_FROM + _SUBJECT + _OTHER_FIELDS)})[ \xa0]?[:：]"
_FIELD = re.compile(rf"(?<!\w){_FIELD_NAME}")
_FIELD_LINES = re.compile(rf"(?:[\s>]*+{_FIELD_NAME}[^\n]*+)++")
# With the fields that only a mail server writes, up to the blank line that ends them.
_WHOLE_HEADER = re.compile(r"(?:[A-Z][\w-]{1,30}+: [^\n]*+\n(?:[ \t]\S[^\n]*+\n)?){2,40}+(?=\r?\n)")
_FIRST_FIELD = re.compile(rf"{any_of(_FROM)}[ \xa0]?[:：]")
_LONGEST_HEADER = 600

# "On <date>, <sender> wrote:" is found by its colon, and then read backwards.
_COLON = re.compile(r"[:：](?![\d/])(?<!mailto:)|-(?<=wrote -)-++")
_VERBS = tuple(_WROTE)
_ENDS_IN_SENDER = re.compile(r"(?:@[\w.-]++ ?>|(?:schrieb|schreef|skrev|wrote on) [^\n]{1,80})\Z")
_YEAR = re.compile(r"\d(?:\d{3}|[./-]\d\d?[./-]\d{2,4})")
_DATE = (
    r"(?:\d{1,4}[./-]\d\d?[./-]\d{2,4}|\d{4} ?年"
    r"|(?:\d\d?(?:\.|th|st|nd|rd)? (?:de )?[^\s\d]{3,10} (?:de )?|[^\W\d]{3,9}\.? \d\d?\w{0,2},? )"
    r"(?:19|20)\d\d)"
)
_OPENING = re.compile(
    rf"(?<![A-Za-zА-я\d])(?:(?:[Oo]n|Am|Le|El|Em|Il giorno|Il|Op|Den|W dniu|在) ?"
    rf"(?:[^\s\d]{{2,14}} ){{0,2}}?|[а-я]{{2}}, |[\u0900-\u097f]{{3,8}}, )?{_DATE}"
)
_ADDRESS = re.compile(r"\w@\w")
_TIME = re.compile(r"\d[:h.]\d\d\b")
_TELLS_A_STORY = re.compile(r"\b(?:I|we|you|they|he|she|it|the|your|my|our|ich|mir|m'a|me)\b")
_SENDER = r"""(?:"?[A-ZÀ-ÞА-Я\u4e00-\u9fff][\w'"-]{0,30}+,? ){0,3}"""
_MAILBOX = r"<[^<>\s]{3,80}+> "
_SENDER_BEFORE_DATE = re.compile(rf"{_SENDER}(?:{_MAILBOX})?(?:schrieb am (?:\S++ )?|wrote |于)\Z")
_UNDATED = re.compile(
    rf"\b(?P<when>On (?:[\w,:.]++ ){{1,6}}?)?(?=[A-ZÀ-ÞА-Я]){_SENDER}"
    rf"(?:{_MAILBOX})?{any_of(_WROTE)} ?\Z"
)
_QUOTATION = re.compile(r"[ \t\r]*+\n\s*+[>|]")
# A long quoted line may have been wrapped, with no mark on its second half.
_QUOTED_LINE = re.compile(r"^[ \t]*+[>|](?:.{60,}+\n[a-z])?.*\n?", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^[ \t]*+>[> ]*+", re.MULTILINE)
_CITED = re.compile(r"<blockquote\b[^<>]{0,200}?(?:type=.?cite|gmail_quote)")
_LONGEST_ATTRIBUTION = 200

_POINTING = """
    fyi fwd fw see below please pls hi hello team all can could you take a look at this the
    forwarding forwarded from customer message email mail for your information handle
    siehe unten zur info bitte voir ci-dessous pour ver abajo abaixo vedi sotto zie hieronder
"""
_ONLY_POINTS = re.compile(rf"\W*+(?:{any_of(_POINTING.split())}\b\W*+){{0,16}}", re.I)
# How many headers are looked at in one text.
_MAX_DEPTH = 4


class _Header(NamedTuple):
    """Where the lines that introduce an earlier message are, and the subject that they give."""

    start: int
    end: int
    subject: str = ""


def without_history(text: str) -> str:
    """The writer's own words. One who only passes a message on means that message."""
    subject = ""
    for _ in range(_MAX_DEPTH):
        header = _first_header(text)
        if header is None:
            break
        own, earlier = text[: header.start].rstrip("\r\n\t _->*"), text[header.end :]
        if _QUOTATION.match(earlier):
            # The answer may stand below the quotation, or between its lines.
            own = f"{own}\n{_QUOTED_LINE.sub('', earlier).strip()}"
        unquoted = _QUOTE_MARKS.sub("", earlier).strip()
        if _ONLY_POINTS.fullmatch(own):
            subject, text = subject or header.subject, unquoted
        elif leads_on(own) and not _QUOTATION.match(earlier):
            text = f"{own} {header.subject}\n{unquoted}"
        else:
            text = own.strip()
    return f"{subject}\n{text}" if subject else text


def without_cited_html(text: str) -> str:
    """HTML mail without the quotation that a mail program has marked as one."""
    cited, end = _CITED.search(text), text.rfind("</blockquote>")
    if not cited or end < cited.start() or not strip_markup(text[: cited.start()]).strip():
        return text
    is_attributed = _COLON.search(strip_markup(text[: cited.start()]).rstrip()[-1])
    return text[: cited.start()] + ("<br>><br>" if is_attributed else "") + text[end:]


def _first_header(text: str) -> _Header | None:
    title = ("above this" in text.lower() and _REPLY_ABOVE.search(text)) or _TITLE.search(text)
    first = _Header(*title.span()) if title else None
    if _COLON.search(text):
        for find in (_attribution, _fields):
            first = find(text, first.start if first else len(text)) or first
    return first


def _fields(text: str, limit: int) -> _Header | None:
    """Outlook's From, Sent, To and Subject. A journey has a From and a To too, but no more."""
    for first in islice(_FIRST_FIELD.finditer(text, 0, limit), _MAX_DEPTH):
        start = first.start()
        fields = list(_FIELD.finditer(text, start, start + _LONGEST_HEADER))
        names = {field[1] for field in fields}
        if len(names) < 2 or fields[0].start() != start:
            continue
        subject = next((field for field in fields if field[1] in _SUBJECT), None)
        has_address = _ADDRESS.search(text, start, fields[1].start())
        if (len(names) > 2 and (subject or "Sent" in names)) or (
            has_address and names - {*_FROM, "To"}
        ):
            lines = _WHOLE_HEADER.match(text, start) or _FIELD_LINES.match(text, start)
            if not lines or "\n" not in lines[0]:
                return _Header(start, (subject or fields[-1]).end())
            title = text[subject.end() : lines.end()].partition("\n")[0] if subject else ""
            return _Header(start, lines.end(), title.strip("* \r"))
    return None


def _attribution(text: str, limit: int) -> _Header | None:
    """A line such as "On 3 March 2025 at 9:14, Ada wrote:", which may have been wrapped."""
    previous = 0
    for colon in _COLON.finditer(text, 0, limit):
        end = colon.start()
        start, previous = max(previous, end - _LONGEST_ATTRIBUTION), end
        before = text[max(start, end - 90) : end].rstrip()
        if before.endswith(_VERBS) or _ENDS_IN_SENDER.search(before):
            is_quoted = text[colon.end() : colon.end() + 8].lstrip().startswith((">", "|"))
            found = _start_of_attribution(text, start, end, is_quoted)
            # Those whose program says "writes" answer below the quotation.
            if found is not None and (is_quoted or not before.endswith("writes")):
                return _Header(found, colon.end())
    return None


def _start_of_attribution(text: str, start: int, end: int, is_quoted: bool) -> int | None:
    """Where the line starts, unless it is a part of the story: "On Monday your agent wrote:"."""
    line_start = text.rfind("\n", start, end) + 1
    for year in reversed(list(_YEAR.finditer(text, start, end))):
        near = max(line_start if line_start <= year.start() else start, year.start() - 45)
        opening = _OPENING.search(text, near, min(year.end() + 6, end))
        if not opening:
            continue
        line = text[opening.start() : end]
        is_exact = is_quoted or _TIME.search(line) or 0 < line_start == opening.start()
        if _ADDRESS.search(line) or (is_exact and not _TELLS_A_STORY.search(line)):
            is_later = not line[0].isupper()
            sender = is_later and _SENDER_BEFORE_DATE.search(text, start, opening.start())
            return (sender or opening).start() if line.count("\n") < 2 else None
    undated = _UNDATED.search(text, start, end)
    if undated and not _TELLS_A_STORY.search(undated[0]):
        has_own_line = 0 < line_start <= undated.start() <= line_start + 2
        has_address = _ADDRESS.search(undated[0])
        # With neither a date nor marks, nothing tells where the quotation ends.
        if (has_address and undated["when"]) or (
            is_quoted and (has_address or has_own_line or undated["when"])
        ):
            return undated.start()
    return None
