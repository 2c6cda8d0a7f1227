"""The papers' corpora whose terms do not let us download them: the user supplies the files."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from topicgraph.datasets.download import find, places
from topicgraph.errors import TopicGraphError
from topicgraph.io.columns.names import fold
from topicgraph.io.formats.choice import read_table
from topicgraph.io.reader import read_chunks
from topicgraph.io.records import Records
from topicgraph.io.table import Source
from topicgraph.wording import hint

_YAHOO_CLASSES = {str(number) for number in range(1, 11)}


def allnews(path: str | None = None, sample: int | None = None, seed: int = 0) -> Records:
    """Kaggle's All the News articles, labelled with their publications.

    Args:
        path: One of the CSV files, or the folder that has them.
        sample: How many articles to draw at random. The GraphBTM paper has 20,000.
        seed: Of that draw.
    """
    get = "Download articles1.csv to articles3.csv from kaggle.com/snapcrack/all-the-news"
    files = _own_files("allnews", path, ["articles*.csv"], get)
    rows = [row for file in files for row in _articles(file)]
    ids, texts, labels, dates, titles = _sampled_columns(rows, sample, seed)
    columns = {"title": titles, "publication": labels, "date": dates}
    return Records(texts, ids, labels, times=dates, columns=dict(columns))


def yahoo(path: str | None = None, sample: int | None = None, seed: int = 0) -> Records:
    """The titles of Yahoo Answers questions, with ten classes. The arguments are ``allnews``'s."""
    get = "Get train.csv or test.csv of Yahoo Answers topic classification (Zhang et al. 2015)"
    files = _own_files("yahoo", path, ["train.csv", "test.csv"], get)
    rows = [row for file in files for row in _questions(file)]
    texts, labels = _sampled_columns(rows, sample, seed)
    return Records(texts, labels=labels, columns={"label": labels})


def _articles(file: Path) -> Iterator[tuple[str, ...]]:
    for chunk in read_chunks(file, text_column="content"):
        columns = {fold(name): cells for name, cells in chunk.columns.items()}
        others = [columns.get(name) for name in ("publication", "date", "title")]
        if chunk.ids is None or None in others:
            raise TopicGraphError(
                f"{file} lacks one of the columns id, title, publication and date. "
                "Read it with dataset=file."
            )
        yield from zip(chunk.ids, chunk.texts, *others, strict=True)


def _questions(file: Path) -> Iterator[tuple[str, ...]]:
    for row in read_table(Source(file, header_row=0), "csv").rows:
        label = row[0].strip().removesuffix(".0")
        if len(row) < 2 or label not in _YAHOO_CLASSES:
            raise TopicGraphError(
                f"{file} has a row that starts with {label[:40]!r}, not with a class from 1 to 10 "
                "and a title. Use the file as published, or read it with dataset=file."
            )
        yield row[1].replace("\\n", "\n"), label


def _own_files(folder: str, path: str | None, patterns: list[str], get: str) -> list[Path]:
    patterns = patterns + [f"{pattern}.gz" for pattern in patterns]
    if path is None:
        place, files = places(folder)[0], find(folder, *patterns)
    else:
        place = Path(str(path)).expanduser()
        files = [place] if place.is_file() else sorted(f for p in patterns for f in place.glob(p))
    if not files:
        raise TopicGraphError(
            f"The dataset {folder} needs your own copy, and there is none at {place}.\n{get}",
            hint(", and put them there or set {dataset.path}."),
        )
    # A file that was unpacked beside its archive is read once.
    return [file for file in files if file.suffix != ".gz" or file.with_suffix("") not in files]


def _sampled_columns(rows: list[tuple[str, ...]], sample: int | None, seed: int) -> list[list[str]]:
    """The columns of ``sample`` rows, which stay in their order."""
    if sample is not None:
        if not isinstance(sample, int) or not 1 <= sample <= len(rows):
            raise TopicGraphError(
                hint("{dataset.sample} must be null or from 1 to the "),
                f"{len(rows):,} records in your copy, not {sample}.",
            )
        if not isinstance(seed, int) or seed < 0:
            raise TopicGraphError(
                hint("{dataset.seed} must be a whole number from 0 up, not "), f"{seed}."
            )
        chosen = np.random.default_rng(seed).choice(len(rows), sample, replace=False)
        rows = [rows[index] for index in np.sort(chosen)]
    return [list(column) for column in zip(*rows, strict=True)]
