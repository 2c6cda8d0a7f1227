from datetime import date

import pytest

from topicgraph import TopicGraphError
from topicgraph.datasets import read_file
from topicgraph.io.dates.periods import parse_periods
from topicgraph.io.parts import find_parts

MESSAGES = [
    ("Ada Quill", "my card was declined\nat the café: twice"),
    ("+44 20 7946 0000", "which card?"),
    ("Ada Quill", "the new one\n\n10:30 - Agenda: ask the bank"),
    ("José", "Note: it works now"),
]
SENDERS, TEXTS = map(list, zip(*MESSAGES, strict=True))
STARTS = [
    "23/04/2025, 09:14 - {}: ",
    "4/23/25, 9:14\u202fPM - {}: ",
    "23.04.25, 09:14 - {}: ",
    "23-04-2025 09:14 - {}: ",
    "23/4/25, 9:14 p.\xa0m. - {}: ",
    "23/04/2025 9:14 da manhã - {}: ",
    "23.4.2025 klo 9.14 - {}: ",
    "23/04/25 09.14 - {}: ",
    "2025/4/23 下午3:14 - {}: ",
    "2025. 4. 23. 오후 3:14 - {}: ",
    "٢٣\u200f/٤\u200f/٢٠٢٥، ٩:١٤ م - {}: ",
    "Apr 23, 2025 at 9:14 AM - {}: ",
    "[23/04/2025, 09:14:05] {}: ",
    "\u200e[4/23/25, 9:14:05\u202fAM] ~\u202f{}: ",
    "[09:14, 23/04/2025] {}: ",
    "[2025-04-23T09:14:05Z] {}: ",
    "(2025-04-23 09:14:05) {}: ",
    "2025-04-23 09:14:05 {}: ",
    "2025년 4월 23일 오후 3:14, {} : ",
    "{}, [23.04.2025 09:14]\n",
    "{} (23 April 2025 09:14): ",
    "[23/04/2025 09:14] {}\n",
    "2025-04-23 09:14:05 From {} to Everyone:\n",
    "2025-04-23 09:14:05 {}\n",
    "{} 2025-04-23 09:14:05\n",
    "{} — 23/04/2025 09:14\n",
    "2025-04-23 21 h 10 - {}: ",
    "[2025-04-23, 21 h 10 min 05 s] {}: ",
    "23/4/25, रात 9:10 - {}: ",
    "23/4/25, பிற்பகல் 9:10 - {}: ",
    "23/4/2025, 9:10\u202fμ.μ. - {}: ",
    "23.04.25\u202fг., 21:10 ч. - {}: ",
    "2025/4/23\u2009晚上9:10 - {}: ",
    "23/4/2025، 9:10 مساءً - {}: ",
]


def chat(start):
    return "".join(f"{start.format(sender)}{text}\n" for sender, text in MESSAGES)


@pytest.mark.parametrize("start", STARTS)
def test_a_message_is_a_record_with_its_sender_and_time(read, start):
    records = read("chat.txt", chat(start))
    assert (records.texts, records.columns["sender"]) == (TEXTS, SENDERS)
    assert parse_periods(records.columns["time"], period="day").starts == [date(2025, 4, 23)]
    assert "read as a chat" in records.notes[0]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_chat_may_be_saved_again(read, encoding, end):
    if (encoding, end) == ("cp1252", "\r"):  # Only Macs end lines so, and chardet knows it.
        encoding = "mac-roman"
    content = f"\n{chat(STARTS[0])}\n\n".replace("\n", end).encode(encoding)
    records = read(
        "chat", content, text_column="message", group_column="Sender", time_column="date"
    )
    assert (records.texts, records.groups) == (TEXTS, SENDERS)
    assert records.times == ["23/04/2025, 09:14"] * 4


@pytest.mark.parametrize(
    ("start", "day"),
    [
        ("09:14\t{}\t", "2025/04/23(Wed)"),
        ("[{}] [오후 3:14] ", "--------------- 2025년 4월 23일 수요일 ---------------"),
        ("[09:14] <{}> ", "--- Day changed Wed Apr 23 2025"),
        ("09:14:05 From {} to Everyone:\n\t", "23 April 2025"),
        ("(09:14:05 AM) {}: ", "Wednesday, April 23, 2025"),
    ],
)
def test_time_of_day_takes_its_date_from_the_line_above(read, start, day):
    lines = ["Saved chat", day, *(f"{start.format(name)}hello\nthere" for name in ("Ada", "Bo"))]
    records = read("chat.txt", "\n".join(lines))
    assert (records.texts, records.columns["sender"]) == (["hello\nthere"] * 2, ["Ada", "Bo"])
    assert parse_periods(records.columns["time"], period="day").starts == [date(2025, 4, 23)]


@pytest.mark.parametrize(
    ("start", "notice"),
    [
        (STARTS[0], "23/04/2025, 09:13 - Messages and calls are end-to-end encrypted."),
        (STARTS[0], '23/04/2025, 09:13 - Ada changed the subject to "Help: cards"'),
        (STARTS[2], "23.04.25, 09:13 - Ada hat den Betreff zu „Hilfe: Karten“ geändert"),
        (STARTS[12], "[23/04/2025, 09:13:00] Help desk: \u200eAda added José"),
    ],
)
def test_notices_are_skipped_and_counted(read, start, notice):
    records = read("chat.txt", f"{notice}\n{chat(start)}{notice}\n")
    assert records.texts == TEXTS
    assert "Skipped 2 notices that nobody sent (first: line 1)" in records.notes[1]


@pytest.mark.parametrize(
    "lines",
    [
        ["2025-04-23 09:14:05 ERROR: disk full", "2025-04-23 09:15:05 INFO: retrying"],
        ["23/04/2025 09:14 - the card was declined", "23/04/2025 09:15 - the app crashed"],
        ["23/04/2025 09:14 My problem is this: slow", "23/04/2025 09:15 It only says: error"],
        ["[23/04/2025 09:14] Card Declined", "[23/04/2025 09:15] Refund"] * 3,
        ["slow app"] * 5 + ["09:14 - Note: slow", "09:15 - Note: dear"] + ["no sound"] * 20,
        ["The shop opens at 9:30: too late", "My train (10:15): cancelled", "It costs 4.99: dear"],
        ["9.99 a month: too dear", "4.99 a month: fine", "2.50 extra: why?"],
    ],
)
def test_other_files_with_times_keep_one_document_a_line(read, lines):
    assert read("a.txt", "\n".join(lines)).texts == lines


@pytest.mark.parametrize(
    "notice",
    [
        "Bo joined this chatroom.",
        "Ada Quill invited Bo Lind.",
        "José left",
        "José stopped transcription",
        "Exported 1,204 message(s)",
        "보님이 들어왔습니다.",
        "아다님이 보님을 초대하였습니다.",
        "*** Visitor 12 left the chat ***",
        "Messages and calls are end-to-end encrypted. Tap to learn more.",
    ],
)
@pytest.mark.parametrize("start", [STARTS[0], STARTS[18], STARTS[19]])
def test_notice_without_a_time_is_no_part_of_the_message_above(read, start, notice):
    records = read("chat.txt", f"{chat(start)}{notice}\n{notice}\n\n{chat(start)}")
    assert records.texts == TEXTS * 2
    assert "Skipped 2 notices" in records.notes[1]


@pytest.mark.parametrize(
    "line", ["Driver left", "Ada Quill left her card there", "23/04/2025", "I joined the group"]
)
def test_last_line_that_somebody_typed_stays(read, line):
    records = read("chat.txt", f"{chat(STARTS[0])}{line}\n{chat(STARTS[0])}")
    assert records.texts[3] == f"{TEXTS[3]}\n{line}"


def test_day_between_dated_messages_is_no_text(read):
    day = "\n2025년 4월 24일 목요일\n2025년 4월 24일 오전 9:00\n"
    assert read("chat.txt", chat(STARTS[18]) + day + chat(STARTS[18])).texts == TEXTS * 2


@pytest.mark.parametrize("start", ["{}  0:03\n", "[{}] 09:14:05\n"])
def test_transcript_that_was_saved_as_text_is_a_chat(read, start):
    content = "".join(f"{start.format(name)}it is late\n\n" for name in ["Ada Quill", "Bo"] * 2)
    records = read("meeting.txt", content, group_column="sender")
    assert (records.texts, records.groups) == (["it is late"] * 4, ["Ada Quill", "Bo"] * 2)


def test_chat_with_times_of_an_unknown_spelling_is_refused(read):
    content = "".join(f"23~04~2025 21時10分 - {name}: hello\n" for name in ["Ada", "Bo"] * 2)
    with pytest.raises(TopicGraphError, match="looks like a chat"):
        read("chat.txt", content)
    assert len(read("chat.txt", content, format="txt")) == 4


def test_folder_of_chats_needs_no_format(write, tmp_path):
    write("a/_chat.txt", chat(STARTS[12]))
    write("b/chat.txt", chat(STARTS[0]))
    records = read_file(tmp_path, group_column="sender")
    assert (records.texts, records.groups) == (TEXTS * 2, SENDERS * 2)
    assert records.ids[3:5] == ["a/_chat.txt#4", "b/chat.txt#1"]
    assert len(read_file(tmp_path, format="txt")) == 2
    assert len(find_parts(tmp_path, tmp_path / "new")) == 2


def test_table_with_times_is_not_a_chat(read):
    content = "date\ttext\n" + "2025-04-23 09:14\tRe: my card\n" * 3
    assert read("a.txt", content, text_column="text").texts == ["Re: my card"] * 3


def test_format_outranks_the_guess(read, tmp_path):
    assert len(read("a.txt", chat(STARTS[0]), format="txt")) == 7
    assert read("b.txt", "[09:14] Ada: hello", format="chat").texts == ["hello"]
    assert read_file(tmp_path, format="chat").texts == [*TEXTS, "hello"]
    with pytest.raises(TopicGraphError, match="starts like a message"):
        read("c.txt", "hello\n", format="chat")


@pytest.mark.parametrize("start", ["{} 00:14\n", "[4/23 9:14 AM] {}\n", "00:09:14\t{}:\t"])
def test_meeting_without_a_year_has_its_senders(read, start):
    records = read("chat.txt", chat(start))
    assert (records.texts, records.columns["sender"]) == (TEXTS, SENDERS)


def test_answers_that_end_in_a_time_are_no_chat(read):
    lines = ["I called you at 9:30", "no answer", "Still waiting since 10:15", "rude"] * 9
    assert read("a.txt", "\n".join(lines)).texts == lines
