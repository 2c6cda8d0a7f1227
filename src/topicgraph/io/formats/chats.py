"""A chat that was saved as text: a message is a record, however many lines it has."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from topicgraph.errors import TopicGraphError
from topicgraph.io.formats.format_signs import UnreadFormatError
from topicgraph.io.table import Table
from topicgraph.io.text_files import TextFile
from topicgraph.text.cleaning.exporters import without_notices
from topicgraph.text.strings import counted
from topicgraph.wording import Message, hint

NAMES = ["time", "sender", "text"]
ALIASES = {"time": ["date", "timestamp"], "sender": ["author", "name"], "text": ["message"]}

# Python's \w leaves out the vowel signs of Indic scripts, Thai and their neighbours.
_LETTER = r"(?:[^\W\d_]|[\u064b-\u0652\u0900-\u0963\u0980-\u17df\u200b’](?<!\w))"
_WORD = rf"(?:{_LETTER}\.{_LETTER}|{_LETTER}{{1,14}})\.?"
_DATE = (
    rf"(?:{_WORD},? )?(?:\d{{1,4}}[-/.年년] ?\d\d?[-/.月월] ?\d{{1,4}}[.日일]?(?: г\.)?"
    rf"|\d\d?\.?[ -](?:de )?{_WORD}[ -](?:de )?\d{{4}}|{_WORD} \d\d?(?:st|nd|rd|th)?,? \d{{4}})"
)
_HALF = r"(?: ?(?i:[ap]\.? ?m\b\.?))?"
_CLOCK = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?{_HALF}"
# Canadian French: 21 h 10 min 05 s.
_SPELT_CLOCK = r"(\d\d?) ?h ?(\d\d)(?: ?min(?: \d\d ?s)?)?"
# Without a date beside it, 9.14 is a price.
_ANY_CLOCK = rf"(?:{_CLOCK}|\d\d?\.\d\d(?:\.\d\d)?{_HALF}|{_SPELT_CLOCK}{_HALF})"
_ZONE = r"(?:Z| ?(?:UTC|GMT)?[+-]\d\d:?\d\d| UTC| GMT)?"
# A word may stand before the clock: "at", "klo", or the Chinese for "afternoon".
_MOMENT = rf"(?:{_DATE}[,،]? ?(?:{_WORD} ?){{0,2}}{_ANY_CLOCK}{_ZONE}|"
_MOMENT += rf"(?:{_WORD} )?{_ANY_CLOCK}(?: {_WORD})?,? {_DATE})"
_ANY_TIME = rf"(?:{_MOMENT}|(?:{_WORD} ?)?{_CLOCK}|{_SPELT_CLOCK})"
# Where a dash or a bracket ends the time, words may follow the clock: "in the evening".
_TIME = rf"(?P<time>{_ANY_TIME}(?: {_WORD}){{0,3}}?)"
# A name may have a nickname in quotes, but a colon inside quotes ends no name.
_SENDER = r"""(?P<sender>[^\s:："„“«「<](?:[^:："„“«「\t]|["“„][^:"”“]{1,20}["”“]){0,59}?)"""
_SAYS = rf"(?:{_SENDER} ?(?::(?: |$)|：))?(?P<text>.*)"
_NAME_ALONE = r"(?P<sender>[^\s:][^:]{0,59}?):?(?P<text>)"
# How a message starts. A line that fits but has no sender is a notice from the program.
_LAYOUTS = [
    rf"{_TIME} [-–] {_SAYS}",  # WhatsApp on Android
    rf"[\[(]{_TIME}[\])]:? (?:- )?{_SAYS}",  # WhatsApp on iOS, Signal, Zendesk
    rf"{_TIME}\s+From\s+(?P<sender>.+?)(?:\s+[Tt]o\s+[^:]+?)?\s*: ?(?P<text>.*)",  # Zoom
    rf"\[?{_TIME}\]? +(?:<[ @+]?(?P<sender>[^\s<>]+)> ?|(?=[-*=]))(?P<text>.*)",  # IRC
    rf"(?P<time>{_MOMENT}|{_CLOCK})[,:]?[ \t](?!From ){_SAYS}",  # KakaoTalk, Teams, Slack
    rf"(?P<time>{_CLOCK})\t(?:(?P<sender>[^\t]+?):?\t)?(?P<text>.*)",  # LINE, Zoom
    rf"\[(?P<sender>[^\]]+)\] \[{_TIME}\] (?P<text>.*)",  # KakaoTalk on computers
    rf"{_SENDER},? [\[(]{_TIME}[\])](?:: ?|$)(?P<text>.*)",  # Telegram, Skype, Slack's clipboard
    rf"\[(?:\d\d?/\d\d?,? )?{_TIME}\] {_NAME_ALONE}",  # Discord, Teams' clipboard
    rf"(?P<time>{_MOMENT}) {_NAME_ALONE}",  # QQ
    rf"\[(?P<sender>[^\]]+)\] (?P<time>{_CLOCK})(?P<text>)",  # Zoom's saved captions
    rf"{_SENDER}(?:  +|\t)(?P<time>{_CLOCK}) *(?P<text>)",  # Otter, Teams' pasted transcript
    rf"(?P<sender>(?:\S+ ){{0,3}}[^\sa-z][^\s,:]*) (?P<time>{_CLOCK}) *(?P<text>)",  # Ada 00:14
    rf"{_SENDER}(?: [-–—])? (?=\d)(?P<time>{_MOMENT}) *(?P<text>)",  # WeChat, Discord's clipboard
]
# An interview, or Google Meet's transcript: a name and a colon, and no time.
_TURN = r"(?P<time>)(?P<sender>(?!\d)(?:[^\Wa-zß-ÿа-я][\w'’.-]{0,20}+ ?){1,4}): (?P<text>.*)"
_DAY_LINE = rf"[-= ]*(?:Day changed )?({_DATE})(?: ?\(?{_WORD}\)?)?[-= ]*"
# Between dated messages, a bare date may be what somebody typed. These forms are KakaoTalk's.
_DIVIDER = rf"[-=]{{3,}} ?{_DATE}.{{0,12}}?[-=]{{3,}}|{_DATE} .요일|{_MOMENT}(?:: .*님.*)?"
# Phones put direction marks and narrow spaces around times and names.
_PLAIN = str.maketrans("\u202f\u2009\xa0", "   ", "\u200e\u200f\u202a\u202b\u202c")
# What a program writes between two messages, without a time.
_ROOM = r"(?:the|this) (?:chat|chat ?room|group|room|channel|conversation|meeting|call)"
_NAME = r"[A-ZÀ-Þ][\w'’.-]*(?: [A-ZÀ-Þ\d][\w'’.-]*){0,3}"
_NOTICE = (
    rf"(?!I |We ){_NAME} (?:has )?(?:joined|(?:joined|left) {_ROOM})\.?"
    r"|.{1,200}(?:님이 (?:들어왔|나갔)|님을 (?:초대[했하]|내보냈))였?습니다\.?.{0,120}"
    r"|.{1,80}が(?:グループ[をに])?(?:参加|退出|退会)しました。?|.{1,80}(?:加入|退出)了群聊"
    r"|.{1,40}撤回了一条消息|(?:\*\*\*|-!-) \S.* (?:joined|left|quit|ended|is now)\b.*"
    r"|--- Log (?:opened|closed) .*|={40,}|Exported [\d,]+ message\(s\)"
)
# These are notices only if they are about somebody who has written.
_DEED = (
    r"(?P<who>.+?) (?:has )?(?:left|joined|(?:started|stopped) transcription"
    rf"|(?:invited|added|removed) {_NAME}(?: and .*)?)\.?"
)
# A date and a time in any spelling have four numbers or more.
_ANY_START = r"\[?(?:[^\d\[\]]{0,16}+\d++){4,7}[^\d\[\]]{0,20}?(?:\]| [-–]) ([^:]{1,40}): "
_LOG_LEVEL = re.compile(r"\b(TRACE|DEBUG|INFO|NOTICE|WARN|WARNING|ERROR|FATAL|CRITICAL)\b")
_SAMPLE_LINES, _MOST_TITLE_LINES = 300, 10


def find_layout(file: TextFile, is_sure: bool = False) -> re.Pattern[str] | None:
    """How a message starts in this file, if it is a chat or the user ``is_sure`` that it is."""
    lines = _first_lines(file)
    return _timed_layout(lines, is_sure) or _untimed_layout(lines)


def _untimed_layout(lines: list[str]) -> re.Pattern[str] | None:
    """If a few people take turns, and nearly every line is a turn."""
    layout = re.compile(_TURN)
    turns = [turn for turn in map(layout.fullmatch, lines) if turn]
    senders = Counter(turn["sender"] for turn in turns if not _LOG_LEVEL.search(turn["sender"]))
    recurring = [count for count in senders.values() if count > 2]
    return layout if len(recurring) > 1 and sum(recurring) >= 0.8 * len(lines) else None


def _timed_layout(lines: list[str], is_sure: bool) -> re.Pattern[str] | None:
    # Compiling the layouts takes longer than reading most files.
    timed = [line for line in lines if re.search(r"\d(?:[:.]| ?h ?)\d\d", line[:100])]
    if len(timed) < 2 - is_sure:
        return None
    senders = {
        layout: Counter(m["sender"] for m in map(layout.fullmatch, timed) if m and m["sender"])
        for layout in map(re.compile, _LAYOUTS)
    }
    layout = max(senders, key=lambda layout: senders[layout].total())
    messages = senders[layout].total()
    if is_sure or not messages:
        return layout if messages else None
    starts = {place: m for place, m in enumerate(map(layout.fullmatch, lines)) if m}
    named = sum(count for name, count in senders[layout].items() if _is_name(name, count))
    # "[23/04/2025 09:14] Card declined" is a name only if a message follows on the next line.
    ends = {*starts, len(lines)}
    silent = sum(not start["text"] and place + 1 in ends for place, start in starts.items())
    is_chat = (
        named >= max(2, 0.8 * messages, len(starts) / 3)
        and silent * 2 < messages
        and min(starts) <= _MOST_TITLE_LINES
        and len(starts) >= len(lines) * (0.25 if min(starts) else 0.05)
    )
    return layout if is_chat else None


def refuse_unknown_layout(file: TextFile) -> None:
    """Raise if a file has the times of a chat, but in no layout that is known."""
    lines = _first_lines(file)
    clocks = [line for line in lines if re.fullmatch(rf"\s*{_CLOCK}\s*", line)]
    if len(clocks) >= max(5, len(lines) / 5):
        raise UnreadFormatError(
            f"{file.path} looks like a chat that was copied from the screen, with each time on a "
            "line of its own.\n",
            hint("Use the program's export, or set {dataset.format=txt} for one document a line."),
        )
    starts = filter(None, map(re.compile(_ANY_START).match, lines))
    senders = Counter(start[1] for start in starts if not _LOG_LEVEL.search(start[1]))
    recurring = [count for count in senders.values() if count > 1]
    if len(recurring) > 1 and sum(recurring) > len(lines) / 2:
        raise UnreadFormatError(
            f"{file.path} looks like a chat, but its dates and times have an unknown spelling.\n",
            hint(
                "Export it with the phone set to English, or set {dataset.format=txt} for one "
                "document a line."
            ),
        )


def _first_lines(file: TextFile) -> list[str]:
    filled = filter(str.strip, file.lines())
    return [line[:300].translate(_PLAIN) for line in islice(filled, _SAMPLE_LINES)]


def _is_name(sender: str, count: int) -> bool:
    """Whether what stands before a colon is a person, and not a log's level or a sentence."""
    words = [word for word in sender.split() if word[0].isalpha()]
    is_sentence = len(words) > 4 or (sender[0].isupper() and len(words) > 1 and words[-1].islower())
    return (count > 1 or not is_sentence) and not _LOG_LEVEL.search(sender)


def chat_table(file: TextFile, layout: re.Pattern[str] | None) -> Table:
    if layout is None:
        raise TopicGraphError(
            f"No line of {file.path} starts like a message, with a time and a sender.\n",
            hint("Set {dataset.format=txt} to read one document a line."),
        )
    notes: list[str] = [
        Message(
            f"{file.path.name} was read as a chat, with the columns time and sender. ",
            hint("For one document a line, set {dataset.format=txt}."),
        )
    ]
    skipped = [number for number, (_, sender, _) in _entries(file, layout) if not sender]
    if skipped:
        notes.append(
            f"Skipped {counted(len(skipped), 'notice')} that nobody sent "
            f"({'first: ' * (len(skipped) > 1)}line {skipped[0]:,})."
        )
    rows = (row for _, row in _entries(file, layout) if row[1])
    return Table(list(NAMES), rows, notes, is_named=False, aliases=ALIASES)


@dataclass
class _Entry:
    """A line that starts with a time, and the numbered lines that follow it."""

    number: int
    time: str = ""
    sender: str = ""
    text: str = ""
    more: list[tuple[int, str]] = field(default_factory=list)


def _entries(file: TextFile, layout: re.Pattern[str]) -> Iterator[tuple[int, list[str]]]:
    """Each message or notice, with the number of its first line. A notice has no sender."""
    senders = set[str]()
    for entry in _timed_entries(file, layout):
        senders.add(entry.sender)
        lines = [line for _, line in entry.more]
        filled = [place for place, line in enumerate(lines) if line.strip()]
        # In some layouts the text starts on the next line, and that is never a notice.
        end, kept = len(lines), int(not entry.text.strip())
        while len(filled) > kept and _is_notice(lines[filled[-1]], senders):
            end = filled.pop()
        text = "\n".join([entry.text, *lines[:end]]).strip()
        yield entry.number, [entry.time, entry.sender, text]
        yield from ((number, ["", "", line]) for number, line in entry.more[end:] if line.strip())


def _is_notice(line: str, senders: set[str]) -> bool:
    plain = line.translate(_PLAIN).strip()
    if len(plain) > 300:
        return False
    deed = re.fullmatch(_DEED, plain)
    if deed and deed["who"] in senders:
        return True
    return bool(re.fullmatch(_NOTICE, plain)) or not without_notices(plain)


def _timed_entries(file: TextFile, layout: re.Pattern[str]) -> Iterator[_Entry]:
    day_line, has_date = re.compile(_DAY_LINE), re.compile(_DATE)
    entry, day, is_dated = None, "", False
    for number, line in enumerate(file.lines(), 1):
        plain = line[:300].translate(_PLAIN)
        start = layout.fullmatch(plain)
        if start and is_dated and not has_date.search(start["time"]):
            start = None  # "10:30 - Agenda: budget" inside a message.
        if start:
            if entry:
                yield entry
            is_dated = bool(has_date.search(start["time"]))
            time = re.sub(_SPELT_CLOCK, r"\1:\2", start["time"])
            text = _after(line, start.start("text"))
            # iOS signs a notice with the group's name, and marks where its text starts.
            is_notice = text.startswith("\u200e") and not line.startswith("\u200e")
            sender = "" if is_notice else (start["sender"] or "").strip("~ ")
            entry = _Entry(number, time if is_dated else f"{day} {time}".strip(), sender, text)
        elif not is_dated and (new_day := day_line.fullmatch(plain[:100])):
            day = new_day[1]
        elif is_dated and re.fullmatch(_DIVIDER, plain):
            continue
        elif entry:
            entry.more.append((number, line))
        elif line.strip():
            entry = _Entry(number, text=line)
    if entry:
        yield entry


def _after(line: str, position: int) -> str:
    """The line as typed, from a position that was counted without its direction marks."""
    end = position
    while (missing := position - len(line[:end].translate(_PLAIN))) > 0:
        end += missing
    return line[end:]
