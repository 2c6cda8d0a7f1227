"""A mask holds in what passages, scores, codes, an audit and the history add to a run."""

import html
import zipfile
from pathlib import Path

from commands import write_rows
from flags import topicgraph, type_in
from reviews import THEMES, reviews
from topicgraph.store.run_files import RAW_FILES

SECRETS = ["ada@example.com", "7700 900123", "4111 1111", "ending in 7315"]


def write(name, month):
    tails = [
        ", the staff wrote to ada@example.com",
        " and the wifi help line is +44 7700 900123",
        ", but parking went on 4111 1111 1111 1111",
        "; breakfast went on the card ending in 7315",
    ]
    rows = [
        (
            text.rstrip(".") + tails[row % 4],
            SECRETS[row % 2],
            f"2025-0{month}-{row % 28 + 1}",
            1 + row % 5,
        )
        for row, text in enumerate(reviews(120, seed=month)[0])
    ]
    write_rows(name, [("body", "shop", "day", "stars"), *rows])


def handed_over(folder):
    for path in Path(folder).iterdir():
        if path.suffix == ".xlsx":
            with zipfile.ZipFile(path) as book:
                yield from ((name, book.read(name)) for name in book.namelist())
        elif path.name not in RAW_FILES:
            yield path.name, path.read_bytes()


def test_nothing_that_is_handed_over_has_a_secret():
    write("march.csv", 3)
    write("april.csv", 4)
    write_rows("codes.csv", [("name",), *((name,) for name in THEMES)])
    columns = "--text body --group shop --time day --score stars"
    printed = topicgraph(
        f"fit march.csv {columns} --codes codes.csv --by passage --mask --encoder none --out march"
    )
    for row in range(2, 12):
        type_in("march/results.xlsx", "Audit", row, code="staff")
    type_in("march/results.xlsx", "Review", 2, code="wifi")
    printed += topicgraph("edit march --out edited")
    printed += topicgraph("update edited april.csv --out april")

    files = {
        (run, name): content for run in ("edited", "april") for name, content in handed_over(run)
    }
    assert {("edited", "accuracy.csv"), ("april", "drivers.csv")} <= files.keys()
    assert b"[email]" in files["april", "report.html"]
    assert all(secret in Path("april/documents.csv").read_text() for secret in SECRETS)
    for place, content in (files | {"printed": printed.encode()}).items():
        text = html.unescape(content.decode(errors="replace"))
        assert not [secret for secret in SECRETS if secret in text], place
