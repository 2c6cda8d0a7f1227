"""Which reader a file gets: by its content where that is certain, then by its name."""

from collections.abc import Iterator
from itertools import islice
from typing import TypeVar

from topicgraph.errors import TopicGraphError
from topicgraph.io.formats import chats
from topicgraph.io.formats.bibliographies import bibliography_table
from topicgraph.io.formats.delimited import delimited_table
from topicgraph.io.formats.fences import has_text_outside, inside_fences
from topicgraph.io.formats.folders import folder_table
from topicgraph.io.formats.format_signs import refuse_packed
from topicgraph.io.formats.json_files import json_table
from topicgraph.io.formats.mail import is_mail, mail_table
from topicgraph.io.formats.parquet import parquet_table
from topicgraph.io.formats.text_formats import text_format
from topicgraph.io.formats.transcripts import transcript_table
from topicgraph.io.formats.workbooks import workbook_table
from topicgraph.io.streams import first_bytes, is_binary, stamp, unchanged
from topicgraph.io.table import Source, Table
from topicgraph.io.text_files import text_file
from topicgraph.wording import hint

T = TypeVar("T")

FORMATS = (
    *("csv", "tsv", "txt", "json", "jsonl", "xlsx", "parquet"),
    *("chat", "transcript", "mail", "ris"),
)
_ALIASES = {"tab": "tsv", "text": "txt", "ndjson": "jsonl", "excel": "xlsx"}
_ALIASES |= dict.fromkeys(("xls", "xlsm", "xlsb", "ods"), "xlsx")
_ALIASES |= dict.fromkeys(("vtt", "srt", "sbv"), "transcript")
_ALIASES |= dict.fromkeys(("mbox", "eml"), "mail")


def read_table(source: Source, format: str | None = None) -> Table:
    kind = None if format is None else _canonical(format)
    if kind not in (None, *FORMATS):
        raise TopicGraphError(
            hint("{dataset.format} must be one of "), f"{', '.join(FORMATS)}, not '{format}'."
        )
    if source.path.is_dir():
        return folder_table(source, read_table, kind)
    with unchanged(source.path, before := stamp(source.path)):
        table = _file_table(source, kind)

    def watched(read: Iterator[T]) -> Iterator[T]:
        with unchanged(source.path, before):
            yield from read

    table.rows = watched(table.rows)
    table.blocks = table.blocks and watched(table.blocks)
    return table


def _file_table(source: Source, kind: str | None) -> Table:
    start = first_bytes(source.path)
    if kind is None:
        refuse_packed(source.path, start)
    if kind == "mail" or (kind is None and is_mail(source.path, start)):
        return mail_table(source)
    if kind == "parquet" or start.startswith(b"PAR1\x15"):
        return parquet_table(source)
    if kind == "xlsx" or start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return workbook_table(source)
    if kind is None and source.encoding is None and is_binary(start):
        raise TopicGraphError(
            f"{source.path} is not text, a workbook or Parquet. ",
            hint(
                "Save it as CSV, Excel, Parquet, JSON or text, uncompressed or as .gz; if it "
                "is one of those, set {dataset.format}."
            ),
        )

    whole = text_file(source.path, source.encoding)
    file = whole if kind == "txt" else inside_fences(whole)
    match kind or text_format(file, source):
        case "chat":
            table = chats.chat_table(file, chats.find_layout(file, is_sure=True))
        case "transcript":
            table = transcript_table(file)
        case "ris":
            table = bibliography_table(file)
        case "txt":
            if has_text_outside(whole, file):  # Those lines are documents like the others.
                file = whole
            lines = islice(file.lines(), file.only.start - 1 if file.only else 0, None)
            table = Table(["text"], zip(lines), is_named=False)
        case "json" | "jsonl" as json_kind:
            table = json_table(file, source, one_a_line=json_kind == "jsonl")
        case _:
            table = delimited_table(file, source)
    table.notes[:0] = file.notes
    return table


def _canonical(format: str) -> str:
    name = format.lower().lstrip(".")
    return _ALIASES.get(name, name)
