"""Transcripts and subtitles (WebVTT, SRT, SBV), through webvtt-py: a cue is a record."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.formats.format_signs import CUE_TIMES
from topicgraph.io.table import Table
from topicgraph.io.text_files import TextFile
from topicgraph.text.strings import counted
from topicgraph.wording import hint

NAMES = ["time", "speaker", "text"]
ALIASES = {"time": ["start", "date"], "speaker": ["sender", "name"]}

_TIMES = re.compile(rf"\s*{CUE_TIMES}")
# Whisper prints a cue on one line, with its times in brackets.
_PRINTED_CUE = re.compile(rf"\[({CUE_TIMES})\]\s*(.*)")
_NO_SPEECH = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)\b")
_VOICE = re.compile(r"(?=<v[ .])")
_WORD_TIME = re.compile(r"<\d\d:[\d:.]+>")
_POSITION = re.compile(r"\{\\[^{}]*\}")
# "Ada: ...", "[SPEAKER_00]: ...", ">> Ada: ..." and "[Speaker 1] ...", but not "[Music] ...".
_LABEL = re.compile(
    r"(?:>> ?|- )?(?:\[?(?P<name>[^\s\[\]:：][^\[\]:：\n]{0,59}?)\]? ?(?::\s|：)"
    r"|[\[(](?P<numbered>[^\W\d]+ ?\d+)[\])])\s*"
)
_DAY_IN_NAME = re.compile(r"(?<!\d)(20\d\d)[-_.]?(0[1-9]|1[0-2])[-_.]?([0-2]\d|3[01])(?!\d)")
# With more of its lines outside any cue than this, a file is damaged, and not merely untidy.
_MOST_UNREAD = 0.2


@dataclass
class _Cue:
    start: str
    speaker: str
    text: str


def transcript_table(file: TextFile) -> Table:
    notes = [f"{file.path.name} was read as a transcript, with the columns time and speaker."]
    lines = [line.rstrip() for line in file.lines(any_end=True)]
    captions = _parse(file, lines)
    notes += _unread_note(file, lines, captions)
    if any(_WORD_TIME.search(caption.raw_text) for caption in captions):
        shown = len(captions)
        captions = list(_without_rolling(captions))
        if repeats := shown - len(captions):
            notes.append(f"Skipped {counted(repeats, 'cue')} that only showed a line again.")
    if _have_names_on_top(captions):
        for caption in captions:
            caption.lines[0] = f"<v {caption.lines[0]}>"
    cues = [cue for caption in captions for cue in _by_voice(caption)]
    if not any(cue.speaker for cue in cues):
        _take_labels(cues)
    # A cue's time counts from the start of the recording, whose day only the name can tell.
    dated = _DAY_IN_NAME.search(file.path.name) or _DAY_IN_NAME.search(file.path.parent.name)
    day = "-".join(dated.groups()) if dated else ""
    rows = ([f"{day} {cue.start}".strip(), cue.speaker, cue.text] for cue in cues)
    return Table(list(NAMES), rows, notes, is_named=False, aliases=ALIASES)


def _parse(file: TextFile, lines: list[str]) -> list[Any]:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    lines = list(_tidied(lines))
    first = next((place for place, line in enumerate(lines) if _TIMES.match(line)), len(lines))
    times = "".join(lines[first : first + 1])
    if times and "-->" not in times:
        kind, lines = "sbv", lines[first:]
    elif first and lines[first - 1].strip().isdigit() and not _has_header(lines[:first], times):
        kind, lines = "srt", [lines[first - 1].strip(), *lines[first:]]
    else:
        kind = "vtt"
        lines = [line.replace(",", ".") if _TIMES.match(line) else line for line in lines]
        lines = ["WEBVTT", "", *lines]
    try:
        return webvtt.from_buffer(lines, format=kind).captions
    except (MalformedCaptionError, MalformedFileError) as error:
        raise TopicGraphError(
            f"Cannot read {file.path} as a transcript: {error}.\nExport it again, as WebVTT or SRT."
        ) from None


def _has_header(top: list[str], times: str) -> bool:
    """Whether numbered cues are WebVTT's, as Zoom's are. SRT's times always have hours."""
    return any(line.startswith("WEBVTT") for line in top) or times.count(":") < 4


def _tidied(lines: list[str]) -> Iterator[str]:
    """The lines as the library expects them: a cue's times on one, and its text right below."""
    for place, line in enumerate(lines):
        if printed := _PRINTED_CUE.fullmatch(line):
            yield from ("", printed[1], printed[2])
        elif line or not _is_gap(lines, place):
            yield line


def _is_gap(lines: list[str], place: int) -> bool:
    """Whether a blank line parts a cue's times from its text, and does not end an empty cue."""
    follows_times = place > 0 and _TIMES.match(lines[place - 1])
    return bool(follows_times) and not any(map(_TIMES.match, lines[place + 1 : place + 3]))


def _unread_note(file: TextFile, lines: list[str], captions: list[Any]) -> list[str]:
    """Count what the library passed over, which it does in silence."""
    read = Counter(line for caption in captions for line in (caption.identifier, *caption.lines))
    unread, is_remark = [], False
    for number, line in enumerate(lines, 1):
        printed = _PRINTED_CUE.fullmatch(line)
        words = printed[2] if printed else line
        is_frame = not words or words.strip().isdigit() or bool(_TIMES.match(words))
        if read[words] > 0:
            read[words] -= 1
        elif not line or _TIMES.match(line):
            is_remark = False
        elif _NO_SPEECH.match(line):
            is_remark = True
        elif not is_frame and not is_remark:
            unread.append(number)
    if not unread:
        return []
    count = f"{counted(len(unread), 'line')} outside any cue (first: line {unread[0]:,})"
    if not captions or len(unread) > max(_MOST_UNREAD * len(captions), 3):
        raise TopicGraphError(
            f"{file.path} looks like a transcript, but has {count}.\n",
            hint(
                "Export it again as WebVTT or SRT, or set {dataset.format=txt} for one "
                "document a line."
            ),
        )
    return [f"Skipped {count}."]


def _without_rolling(captions: list[Any]) -> Iterator[Any]:
    """YouTube's automatic captions show each line again while the next is spoken."""
    last = None
    for caption in captions:
        shown = [line.strip() for line in caption.text.split("\n") if line.strip()]
        new = shown[1:] if shown[:1] == [last] else shown
        if new:
            caption.lines, last = new, new[-1]
            yield caption


def _have_names_on_top(captions: list[Any]) -> bool:
    """Whether each cue's first line is its speaker, as in Teams' transcripts for Word."""
    if not all(len(caption.lines) > 1 for caption in captions):
        return False
    tops = {caption.lines[0].strip() for caption in captions}
    are_names = all(re.fullmatch(r"[^<>:]+", top) and _is_name(top) for top in tops)
    return are_names and 2 * len(tops) <= len(captions)


def _by_voice(caption: Any) -> Iterator[_Cue]:
    """A cue is cut where another voice starts."""
    from webvtt import Caption

    for spoken in list(filter(str.strip, _VOICE.split(caption.raw_text))) or [""]:
        part = Caption(text=" ".join(spoken.split()))
        text = " ".join(html.unescape(_POSITION.sub("", part.text)).split())
        yield _Cue(caption.start, html.unescape(part.voice or "").strip(), text)


def _take_labels(cues: list[_Cue]) -> None:
    """Move "Ada:" from the text to the speaker, if that is how this file names its speakers."""
    labels = [_LABEL.match(cue.text) for cue in cues]
    names = [label["name"] or label["numbered"] if label else "" for label in labels]
    counts = Counter(filter(None, names))
    labels_each_cue = counts.total() > 0.8 * len(cues)
    speakers = set(filter(_is_name, counts))
    # Other programs name a speaker only where a turn starts, and so in the first cue.
    recurring = [name for name in speakers if counts[name] > 1]
    labels_turns = len(recurring) > 1 or (len(speakers) > 1 and names[0] in speakers)
    if not (labels_each_cue or labels_turns):
        return
    speaker = ""
    for cue, label, name in zip(cues, labels, names, strict=True):
        if label and (name in speakers or labels_each_cue):
            speaker, cue.text = name, cue.text[label.end() :]
        elif labels_each_cue:
            speaker = ""
        cue.speaker = speaker


def _is_name(label: str) -> bool:
    words = label.split()
    return len(words) <= 4 and not words[0][0].islower() and not words[-1][0].islower()
