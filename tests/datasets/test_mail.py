import gzip
from datetime import date
from email.message import EmailMessage

import pytest

from topicgraph import TopicGraphError
from topicgraph.datasets import read_chunks, read_file
from topicgraph.io.dates.periods import parse_periods

TEXTS = [
    "My card failed at the café.\n\nFrom now on I pay cash.",
    "Карта не работает",
    "Late & lost",
]
SENDERS = ["José <jose@example.com>", "ada@example.com", "bo@example.com"]


def messages():
    made = [EmailMessage() for _ in TEXTS]
    for day, (message, sender) in enumerate(zip(made, SENDERS, strict=True), 3):
        message["From"], message["To"], message["Subject"] = sender, "help@example.com", "Café"
        message["Date"] = f"{day} Mar 2025 09:14:00 +0100"
    made[0].set_content(TEXTS[0], cte="quoted-printable")
    made[0].add_alternative("<p>The same, formatted</p>", subtype="html")
    made[1].set_content(TEXTS[1], charset="koi8-r", cte="base64")
    made[1].add_attachment("an attached log", filename="log.txt")
    made[2].set_content("<style>p {}</style><p>Late\n&amp; lost</p>", subtype="html", cte="base64")
    return [message.as_bytes() for message in made]


def mbox(escape=b"\n>From "):
    start = b"From 1825@xxx Mon Mar 03 08:14:00 +0000 2025\nX-Gmail-Labels: Inbox,\n Unread\n"
    return b"".join(start + one.replace(b"\nFrom ", escape) + b"\n" for one in messages())


BOXES = {
    "takeout.mbox": mbox(),
    "Inbox": mbox().replace(b"\n", b"\r\n"),
    "unescaped.txt": mbox(b"\nFrom "),
    "a.mbox.gz": gzip.compress(mbox()),
    "marked.mbox": b"\xef\xbb\xbf\n" + mbox(),
    "wide.mbox": mbox().decode().encode("utf-16"),
    "mac.mbox": mbox().replace(b"\n", b"\r"),
}


@pytest.mark.parametrize("name", BOXES)
def test_a_message_is_a_record_with_its_decoded_body(write, name):
    path = write(name, BOXES[name])
    records = read_file(path, group_column="from", time_column="date")
    assert (records.texts, records.groups) == (TEXTS, SENDERS)
    assert records.columns["subject"] == ["Café"] * 3
    assert parse_periods(records.times).starts == [date(2025, 3, day) for day in (3, 4, 5)]
    assert [chunk.texts for chunk in read_chunks(path, chunk_size=2)] == [TEXTS[:2], TEXTS[2:]]
    assert path.read_bytes() == BOXES[name]


@pytest.mark.parametrize("name", ["{}.eml", "cur/{}.host,S", "{}.txt"])
def test_folder_of_messages(write, tmp_path, name):
    for number, message in enumerate(messages()):
        write(name.format(number), message)
    write("README.txt", "Exported from the help desk")
    records = read_file(tmp_path, group_column="sender")
    assert (records.texts, records.groups) == (TEXTS, SENDERS)
    assert records.ids == [name.format(number) for number in range(3)]
    assert "README.txt" in " ".join(records.notes)


def test_mailbox_outweighs_the_settings_that_came_with_it(write, tmp_path):
    write("Mail/All.mbox", mbox())
    for name in ("Filters", "Signatures"):
        write(f"Mail/User Settings/{name}.json", '{"list": [{"name": "one"}]}')
    assert read_file(tmp_path).texts == TEXTS


def test_one_message_among_documents_loses_none_of_them(write, tmp_path):
    write("a.txt", "one\ntwo")
    write("b.txt", messages()[1])
    write("c.txt", "three")
    records = read_file(tmp_path)
    assert records.texts == ["one\ntwo", TEXTS[1], "three"]
    assert records.ids == ["a.txt", "b.txt", "c.txt"]


@pytest.mark.parametrize(
    ("headers", "body", "text"),
    [
        (b"", "Карта не работает".encode(), "Карта не работает"),
        (b"Content-Type: text/plain; charset=unknown-8bit\n", "café à 5 €".encode(), "café à 5 €"),
        (b"Content-Type: text/plain; charset=iso-8859-1\n", b"didn\x92t", "didn’t"),
        (b"Content-Type: image/png\n", b"\x89PNG", ""),
        (b'To: "a" <@>, :;, <\nDate: soon\n', b"late", "late"),
    ],
)
def test_careless_message_keeps_its_row(read, headers, body, text):
    records = read("a.eml", "From: José <\n".encode() + headers + b"\n" + body)
    assert (records.texts, records.columns["sender"]) == ([text], ["José <"])


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.msg", b"\xd0\xcf\x11\xe0" + bytes(600)),
        ("a.bin", b"\xd0\xcf\x11\xe0" + "__substg1.0_1000".encode("utf-16-le")),
        ("a.pst", b"!BDN\0\0\0\0SM"),
        ("a.emlx", b"12  \nFrom: a\n\nb\n<plist>"),
    ],
)
def test_mail_that_only_its_program_opens_is_refused(write, tmp_path, name, content):
    for path in (write(name, content), tmp_path):
        with pytest.raises(TopicGraphError, match="Export the messages as mbox"):
            read_file(path)


def test_messages_that_outlook_saved_as_one_text_are_a_record_each(read):
    top = "From:\tAda\nSent:\tMonday, March 3, 2025 9:14 AM\nTo:\tHelp\nSubject:\tCard\n\n"
    bodies = ["It is late.", f"Still late.\n\n-----Original Message-----\n{top}It is late.", "Lost"]
    content = "".join(f"{top}{body}\n\n" for body in bodies)
    assert read("a.txt", content.replace("\n", "\r\n")).texts == bodies
