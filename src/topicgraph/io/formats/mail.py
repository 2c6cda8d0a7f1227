"""Mail (mbox and .eml), through the standard library: a message is a record."""

import codecs
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from itertools import dropwhile
from pathlib import Path
from typing import Any

from topicgraph.errors import TopicGraphError
from topicgraph.io.formats.format_signs import suffix_of
from topicgraph.io.streams import check_gzip_size, first_bytes, is_gzip, open_bytes
from topicgraph.io.table import Source, Table, as_cell
from topicgraph.io.text_files import text_file
from topicgraph.text.cleaning.exporters import without_html
from topicgraph.text.decoding import find_encoding

NAMES = ["time", "sender", "to", "subject", "text"]
ALIASES = {"time": ["date"], "sender": ["from", "author"], "text": ["body", "message"]}

_HEADERS = re.compile(rb"(?:From [^\n]*\n)?((?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*)+)")
_USUAL_HEADER = re.compile(
    rb"(?im)^(from|to|cc|subject|date|sent|message-id|mime-version|content-type|received"
    rb"|return-path|delivered-to|newsgroups|organization|lines|dkim-signature|arc-seal):"
)
# Outlook saves several messages as one text. What it quotes has a rule above it, or no tabs.
_OUTLOOK_START = re.compile(rb"(?<![-_\s])\s*\n(?=From:\t.*\nSent:\t)")
_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Mail programs name a character set, and then write the wider one that Windows has for it.
_WIDER = {"iso8859-1": "cp1252", "gb2312": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}


def is_mail(path: Path, start: bytes) -> bool:
    """Whether a file starts with a message's headers, and not with lines that have a colon."""
    narrow = start.replace(b"\0", b"").lstrip(b"".join(_MARKS) + b" \r\n")  # It may be UTF-16.
    plain = re.sub(rb"\r+\n|\r", b"\n", narrow)
    block = _HEADERS.match(plain)
    if not block:
        return False
    if suffix_of(path) in (".eml", ".mbox", ".mbx"):
        return True
    names = [name.lower() for name in _USUAL_HEADER.findall(block[1])]
    if max(map(names.count, (b"from", b"subject", b"date"))) > 1:
        return False
    is_ended = plain[block.end() : block.end() + 1] in (b"\n", b"")
    is_addressed = is_ended and (b"@" in block[0] or b"content-type" in names)
    return len(set(names)) >= 4 or len(set(names)) + is_addressed + is_ended >= 4


def mail_table(source: Source) -> Table:
    check_gzip_size(source.path)
    note = f"{source.path.name} was read as mail, with the columns time, sender, to and subject."
    return Table(list(NAMES), _rows(source), [note], is_named=False, aliases=ALIASES)


def _rows(source: Source) -> Iterator[list[str]]:
    from email import message_from_bytes

    for number, content in enumerate(_messages(source), 1):
        try:
            message = message_from_bytes(content, policy=_policy())
            headers = [_header(message, name) for name in ("from", "to", "subject")]
            row = [_time(message), *headers, _body(message, source.encoding)]
        except (RecursionError, LookupError, ValueError, AttributeError) as error:
            raise TopicGraphError(
                f"Message {number:,} of {source.path} is damaged ({error}). Remove it."
            ) from None
        yield list(map(as_cell, row))


@cache
def _policy() -> Any:
    """Addresses and dates stay text: the library's parsers for them fail on careless ones."""
    from email.headerregistry import HeaderRegistry, UnstructuredHeader
    from email.policy import default

    registry = HeaderRegistry()
    for name in ("from", "to", "date"):
        registry.map_to_type(name, UnstructuredHeader)  # type: ignore[arg-type]
    return default.clone(header_factory=registry)


def _messages(source: Source) -> Iterator[bytes]:
    from mailbox import mbox

    with _as_sent(source) as path:
        if not first_bytes(path).startswith(b"From "):
            yield from _OUTLOOK_START.split(path.read_bytes())
            return
        with closing(mbox(path, create=False)) as box:
            pieces: list[bytes] = []
            for key in box.iterkeys():
                piece = box.get_bytes(key, from_=True)
                # The library also cuts at a line of prose that starts with "From ".
                if pieces and _starts_message(piece):
                    yield _joined(pieces)
                    pieces = []
                pieces.append(piece)
            yield _joined(pieces)


def _starts_message(piece: bytes) -> bool:
    block = _HEADERS.match(piece + b"\n")
    return bool(block and _USUAL_HEADER.search(block[1]))


def _joined(pieces: list[bytes]) -> bytes:
    """One message, without the ">" that a mailbox puts before a line such as "From now on"."""
    return re.sub(rb"(?m)^>(>*From )", rb"\1", b"\n".join(pieces))


@contextmanager
def _as_sent(source: Source) -> Iterator[Path]:
    """The file, or a plain copy if it was packed or saved by an editor: mbox opens only paths."""
    start = first_bytes(source.path)
    is_edited = start.startswith(_MARKS) or start[:1].isspace() or b"\0" in start[:2]
    is_edited = is_edited or b"\n" not in start or b"\r\r\n" in start
    if not is_edited and not is_gzip(source.path):
        yield source.path
        return
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "mail").open("wb") as copy:
            if is_edited:
                lines = text_file(source.path, source.encoding).lines()
                copy.writelines(f"{line}\n".encode() for line in dropwhile(_is_blank, lines))
            else:
                with open_bytes(source.path) as stream:
                    shutil.copyfileobj(stream, copy)
        yield Path(folder, "mail")


def _is_blank(line: str) -> bool:
    return not line.strip()


def _header(message: Any, name: str) -> str:
    return " ".join(str(message.get(name, "")).split())


def _time(message: Any) -> str:
    from email.utils import parsedate_to_datetime

    typed = _header(message, "date") or _header(message, "sent")
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(typed).isoformat()
    return typed


def _body(message: Any, encoding: str | None) -> str:
    """The plain text, or else the HTML's. Attachments are no part of it."""
    for kind in ("plain", "html"):
        if (part := message.get_body([kind])) is not None:
            content = part.get_payload(decode=True)
            codec = _codec(part.get_content_charset()) or encoding or find_encoding(content)
            text = content.decode(codec, "replace").replace("\r\n", "\n")
            if kind == "html":  # Its own line ends are spaces.
                text = re.sub(r" *\n\s*", "\n", without_html(" ".join(text.split())))
            if text.strip():
                return text.strip()
    return ""


def _codec(charset: str | None) -> str | None:
    """``None`` if the message names no character set that says more than ASCII."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup(charset or "ascii").name
        return None if name == "ascii" else _WIDER.get(name, name)
    return None
