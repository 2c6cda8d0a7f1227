"""Writes the run folders that every later release must still open.

Run ``python tests/saved_runs.py`` once for each new format version, as ``saved_models.py`` is.
Between them the two runs have passages, tone, scores, a mask, codes, an audit and a history.
"""

import json
import os
import re
import shutil
import tempfile
from pathlib import Path
from unittest.mock import patch

import openpyxl

from commands import write_rows
from flags import topicgraph, type_in
from reviews import reviews
from tickets import THEMES, tickets
from topicgraph import TopicModel
from topicgraph.store.migrations import FORMAT_VERSION

FOLDER = Path(__file__).parent / "cli" / "runs"
PROBES = [
    "the staff were rude, but the breakfast was delicious",
    "my parcel is late and the password has expired",
    "the battery overheats",
    "",
]


def answers(run):
    model = TopicModel.load(run / "model")
    mentions = model.mentions(PROBES).fillna(0).round(3)
    return {"ids": model.topic_ids_, "mentions": mentions.to_numpy().tolist()}


def write_reviews(out):
    for month in 3, 4:
        rows = [
            (
                text,
                "ada@example.com" if row % 2 else "north",
                f"2025-0{month}-{row % 28 + 1}",
                1 + row % 5,
            )
            for row, text in enumerate(reviews(40, seed=month)[0])
        ]
        write_rows(f"{month}.csv", [("body", "shop", "day", "stars"), *rows])
    flags = "--text body --group shop --time day --score stars --by passage --topics 4 --mask"
    topicgraph(f"fit 3.csv {flags} --encoder none --out march")
    topicgraph(["update", "march", "4.csv", "--out", str(out)])


def write_coded(out):
    texts, themes = tickets(15)
    codes = [theme if row % 5 == 0 else "" for row, theme in enumerate(themes)]
    write_rows("tickets.csv", [("body", "code"), *zip(texts, codes, strict=True)])
    write_rows("codes.csv", [("name",), *((name,) for name in THEMES)])
    flags = "--text body --codes codes.csv --coded code --only-codes --encoder none"
    topicgraph(f"fit tickets.csv {flags} --out first")
    sheet = openpyxl.load_workbook("first/results.xlsx")["Audit"]
    rows = list(sheet.values)
    theme_of = dict(zip(texts, map(str, themes), strict=True))
    for number, row in enumerate(rows[1:11], 2):
        theme = theme_of[row[rows[0].index("text")]]
        type_in("first/results.xlsx", "Audit", number, code=theme)
    topicgraph(["edit", "first", "--out", str(out)])


def without_scripts(page):
    """They are most of its size."""
    html = page.read_text(encoding="utf-8")
    page.write_text(re.sub(r"(?s)<(script|style)\b.*?</\1>", "", html), encoding="utf-8")


if __name__ == "__main__":
    version = (FOLDER / f"format-{FORMAT_VERSION}").resolve()
    version.mkdir()  # Fails if this version has been written.
    narrow = {"CHANNELS": 8, "_GRAPH_CHANNELS": 8}
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.multiple("topicgraph.models.distilled.draft", **narrow),
    ):
        os.chdir(scratch)
        for name, write in ("reviews", write_reviews), ("coded", write_coded):
            write(Path(name))
            shutil.copytree(name, version / name)
            without_scripts(version / name / "report.html")
            config = version / name / "config.yaml"
            config.write_text(re.sub(r"/.*/(?=\w+/model)", "", config.read_text()))
            (version / f"{name}.json").write_text(json.dumps(answers(Path(name))) + "\n")
