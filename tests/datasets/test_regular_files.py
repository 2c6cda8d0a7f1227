"""A large file that Arrow reads gives what the csv module would: the same rows, notes or error."""

import csv
import gzip
import io
import random

import pytest

from topicgraph import TopicGraphError
from topicgraph.datasets import read_file
from topicgraph.io.formats import delimited, grid, regular

PIECES = [*',;\t"\\ \n\r\xa0\x1c\u2028é登=', "\r\n", "late fee", "my card is lost", "NA", "007"]
HEADERS = [["id", "text", "team"], ["", "text", "team"], ["id", "text", ""], ["7", "no name", "b"]]
# Lines that a survey has something to say about, or that the two parsers read differently.
ODD_LINES = [
    *("", ",,", " ,\x1c,\x85", "id,text,team", "Total,,12", "1,short", "1,a,b,c", "\x1a"),
    *('1,="007",a', '1,"=""007""",a', '1,5" disk,a', '1,"open,a', '1,"a" b,c', '1,"a" ,c'),
    *("\ufeff1,a,b", '1,"a\n\ufeffb",c', '1,"stray,a\n2,row,a\n3,end",a', "1,a\0b,c", "1,a,b\r\r"),
]


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Gives a file's records or error on both paths, and whether Arrow read any rows."""
    monkeypatch.setattr(grid, "SAMPLE_ROWS", 6)
    monkeypatch.setattr(delimited, "_TOP_ROWS", 12)
    monkeypatch.setattr(regular, "BLOCK_CHARACTERS", 150)
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    blocks, calls = regular.RegularFile.blocks, []
    monkeypatch.setattr(regular.RegularFile, "blocks", lambda self: calls.append(1) or blocks(self))

    def outcome(large_bytes, options):
        monkeypatch.setattr(delimited, "LARGE_BYTES", large_bytes)
        try:
            return read_file(tmp_path / "a.csv", **options)
        except TopicGraphError as error:
            return str(error)

    def read(content, **options):
        (tmp_path / "a.csv").write_bytes(content)
        calls.clear()
        return outcome(0, options), outcome(2**40, options), bool(calls)

    return read


def lines_of(rng, header, separator=",", pieces=PIECES):
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    texts = ("we say " + "".join(rng.choices(pieces, k=rng.randrange(4))) for _ in range(25))
    lines = []
    for row in [header, *([n, text, rng.choice(["a", "b", ""])] for n, text in enumerate(texts))]:
        csv.writer(line := io.StringIO(), delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n"))
    return lines


def test_files_as_programs_write_them(read):
    rng, taken = random.Random(0), 0
    for _ in range(60):
        lines = lines_of(rng, rng.choice(HEADERS[:2] * 3 + HEADERS), rng.choice(",;\t|"))
        end = rng.choice(["\n", "\r\n", "\r\n", "\r", "\r\r\n"])
        text = end.join(lines) + rng.choice(["", end])
        content = text.encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
        content = rng.choice([bytes, gzip.compress])(content)
        fast, slow, by_arrow = read(content, header_row=rng.choice([None, None, 0, 1, 2]))
        assert fast == slow, text
        taken += by_arrow
    assert taken >= 20


@pytest.mark.parametrize("odd", ODD_LINES)
def test_one_odd_line_anywhere(read, odd):
    rng = random.Random(odd)
    for place in (0, 11, 12, 20, 26):
        lines = lines_of(rng, HEADERS[0], pieces=["a", "b c"])
        lines.insert(place, odd)
        fast, slow, _ = read("\n".join([*lines, ""]).encode("utf-8-sig"))
        assert fast == slow, lines


@pytest.mark.parametrize("odd", [None, '""', "text", "a\x1fb", '"a"\x1fb', "Total", *ODD_LINES])
def test_a_file_of_one_column(read, odd):
    rng = random.Random(odd or "")
    texts = ["plain", "with, two, commas", '"quoted, ""twice"""', '"two\nlines"', " a; b\t"]
    for place in (1, 12, 26):
        lines = ["text", *(rng.choice(texts) for _ in range(25))]
        lines[place:place] = [] if odd is None else [odd]
        fast, slow, by_arrow = read("\r\n".join([*lines, ""]).encode("utf-8-sig"))
        assert fast == slow, lines
        assert by_arrow or odd is not None


def test_a_row_that_is_longer_than_a_block(read):
    lines = lines_of(random.Random(0), HEADERS[0], pieces=["a"])
    assert read("\n".join(lines).encode())[2]
    fast, slow, by_arrow = read("\n".join([*lines, '25,"' + "long\n" * 99 + '",a']).encode())
    assert (fast, by_arrow) == (slow, False)
