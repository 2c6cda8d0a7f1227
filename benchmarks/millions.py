"""``topicgraph fit`` on millions of rows, from the CSV to the report, in a new process.

Memory is the peak of all its processes together. The files need about 4 GB in ``--folder``.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pandas as pd
import psutil
from sklearn.metrics import normalized_mutual_info_score

from common import Table, load_raw

MAIN = "from topicgraph.cli.main import main; main()"
FLAGS = ["--group", "channel", "--time", "created"]
RARE, RARE_SHARE = "taxes", 0.002
OPENINGS = ["", "", "Hello, ", "Quick question: ", "Sorry to ask again. ", "Second try. "]
DETAILS = ["Reference {}.", "My case is {}.", "Ticket {}", "(customer {})", "See order {}."]
CHANNELS = ["app", "web", "phone", "mail"]
SHOPS = [f"shop {number}" for number in range(1_000)]
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
TEXTS = {
    "copies": "one of 13,083 questions",
    "varied": "halves of two questions, with typos and a made-up name",
    "long": "twelve of those, a line each, in 1,000 groups",
    "passages": "three of those, with a mention for each passage",
}
LINES = {"long": 12, "passages": 3}


def varied(rows: np.ndarray, questions: np.ndarray, rng: Random) -> Iterator[str]:
    """Each question's first half, and the second of another with its intent."""
    alike = defaultdict(list)
    for text, label in questions:
        alike[label].append(text.split())
    for text, label in rows:
        own, other = text.split(), rng.choice(alike[label])
        words = own[: len(own) // 2] + other[len(other) // 2 :]
        if rng.random() < 0.3:
            word = words[place := rng.randrange(len(words))]
            slip = rng.randrange(len(word))
            words[place] = word[:slip] + rng.choice("aeinrst") + word[slip + 1 :]
        name = "".join(rng.choices(SYLLABLES, k=rng.randint(2, 4))).title()
        yield f"{' '.join(words)} I spoke to {name}."


def write_tickets(path: Path, size: int, texts: str = "copies") -> None:
    """Questions to a bank, each with its own number, and a few on taxes."""
    bank, other = pd.concat(map(load_raw, ("banking77", "banking77-next"))), load_raw("clinc150")
    common, rare = bank.to_numpy(), other[other.label == RARE][["text", "label"]].to_numpy()
    questions, rewording = np.vstack([common, rare]), Random(0)
    rng = np.random.default_rng(0)
    days = pd.date_range("2025-01-01", "2025-12-31").strftime("%Y-%m-%d").to_numpy(object)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "channel", "created", "intent"])
        for start in range(0, size, 100_000):
            ids = range(start, min(start + 100_000, size))
            rows, is_rare = rng.choice(common, len(ids)), rng.random(len(ids)) < RARE_SHARE
            rows[is_rare] = rng.choice(rare, is_rare.sum())
            if texts != "copies":
                rows[:, 0] = list(varied(rows, questions, rewording))
            if texts in LINES:  # A row's intent is that of its first line.
                lines = [np.roll(rows[:, 0], shift) for shift in range(LINES[texts])]
                rows[:, 0] = list(map("\n".join, zip(*lines, strict=True)))
            choices = (OPENINGS, DETAILS, SHOPS if texts == "long" else CHANNELS, days)
            drawn = (rng.choice(np.array(values, object), len(ids)) for values in choices)
            writer.writerows(
                (n, f"{opening}{text.strip()} {detail.format(10**7 + n)}", channel, day, label)
                for n, (text, label), opening, detail, channel, day in zip(
                    ids, rows, *drawn, strict=True
                )
            )


def installed(other: Path, folder: Path) -> tuple[str, dict[str, str]]:
    """The interpreter and the environment that run another interpreter's or checkout's package."""
    if other.is_file():
        return str(other.absolute()), {}
    shutil.copytree(other / "src/topicgraph", folder / "topicgraph")
    shutil.copytree(other / "conf", folder / "topicgraph/conf")
    return sys.executable, {"PYTHONPATH": str(folder)}


def measure(
    file: Path, out: Path, python: str, environment: dict[str, str], *flags: str
) -> tuple[float, float]:
    """Seconds, and the peak in GB."""
    command = [python, "-c", MAIN, "fit", file, *FLAGS, *flags, "--out", out]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        command, cwd=file.parent, env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.1)
    if process.returncode:
        sys.exit("The command failed.")
    return time.perf_counter() - start, peak / 1e9


def scores(run: Path) -> dict[str, float]:
    table = pd.read_csv(run / "documents.csv", usecols=["topic", "intent"], dtype="category")
    is_rare = table.intent == RARE
    in_its_topic = table.topic == table.topic[is_rare].mode()[0]
    both = (is_rare & in_its_topic).sum()
    return {
        "Topics": len(pd.read_csv(run / "topics.csv")),
        "NMI": normalized_mutual_info_score(table.intent.cat.codes, table.topic.cat.codes),
        "F1 of the rare theme": 2 * both / (is_rare.sum() + in_its_topic.sum()),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1_000_000, 10_000_000])
    kinds = "; ".join(f"{name}: {meaning}" for name, meaning in TEXTS.items())
    parser.add_argument("--texts", nargs="+", choices=TEXTS, default=["varied"], help=kinds)
    parser.add_argument("--against", type=Path, help="another checkout, or its interpreter")
    parser.add_argument("--folder", help="by default the temporary one")
    args, table = parser.parse_args(), Table()
    with tempfile.TemporaryDirectory(dir=args.folder) as name:
        folder = Path(name).absolute()
        file, run = folder / "tickets.csv", folder / "run"
        ours: tuple[str, dict[str, str]] = sys.executable, {}
        other = args.against and installed(args.against, folder / "other")
        write_tickets(file, 1_000)
        for version in filter(None, (ours, other)):  # Each fills its caches.
            measure(file, run, *version)
            shutil.rmtree(run)
        for texts, size in product(args.texts, args.sizes):
            write_tickets(file, size, texts)
            flags = ["--by", "passage"] if texts == "passages" else []
            seconds, peak = measure(file, run, *ours, *flags)
            row = {"Texts": texts, "Rows": f"{size:,}", "Seconds": round(seconds), "Peak, GB": peak}
            row |= scores(run)
            shutil.rmtree(run)
            if other and not flags:
                its_seconds, its_peak = measure(file, run, *other)
                row |= {"Of the other's time": seconds / its_seconds, "Its peak, GB": its_peak}
                row |= {f"Its {name}": score for name, score in scores(run).items()}
                shutil.rmtree(run)
            table.add(row)


if __name__ == "__main__":
    main()
