"""The whole zoo on the four STTM corpora: the runs behind docs/sttm.md, and its tables.

    python benchmarks/sttm.py run [PATTERN ...] [--seeds N]
    python benchmarks/sttm.py tables

A run is named CORPUS-ROW, as in googlenews-btm. ``run`` makes every run with seed 0, cheapest row
first, then with seed 1, and so on. Each leaves a record in benchmarks/sttm_runs and is skipped from
then on. ``tables`` rewrites the page's tables from the records alone.
"""

import argparse
import json
import re
import sys
import time
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from hydra import compose, initialize_config_module

import printed
from claims import Row, markdown
from topicgraph import TopicModel, metrics
from topicgraph.cli.jobs import estimator_params
from topicgraph.cli.keys import plain_config
from topicgraph.datasets import Records, load_dataset
from topicgraph.support.files import atomic_path

Record = dict[str, Any]

RECORDS = Path(__file__).parent / "sttm_runs"
PAGE = Path(__file__).parents[1] / "docs" / "sttm.md"
CORPORA = {
    "googlenews": "GoogleNews",
    "searchsnippets": "SearchSnippets",
    "stackoverflow": "StackOverflow",
    "biomedical": "Biomedical",
}
NUM_TOPICS = 50
TOP_WORDS = 15
_PRESET = "experiment=sttm model="
ROWS = {
    **{name: _PRESET + name for name in ("spectral", "fastopic", "dmm", "gpudmm")},
    "distilled": f"model=distilled model.num_topics={NUM_TOPICS}",
    **{name: _PRESET + name for name in ("tsctm", "etm", "btm", "lda", "ecrtm")},
    **{name: _PRESET + name for name in ("dwgtm", "graphbtm")},
    # By default these start from a clustering, and their scores would be that one's.
    **{name: f"{_PRESET}{name} model.init=random" for name in ("nvdm", "prodlda", "nqtm")},
}
"""Each row's overrides for ``python -m topicgraph.run``, cheapest first."""
TOPMOST_CORPORA = ("googlenews", "stackoverflow")
BESIDE_TOPMOST = {name: name for name in ("etm", "ecrtm", "tsctm")} | {
    "fastopic": "fastopic_sentences"
}
"""The row of ours that reads what TopMost's model reads."""


@cache
def corpus_of(name: str) -> Records:
    return load_dataset(f"sttm_{name}")


def scored(corpus: str, assigned: Any, topics: list[list[str]]) -> Record:
    """The part of a record that follows from each text's top topic and each topic's words."""
    labels = corpus_of(corpus).labels
    scores = {
        "NMI": metrics.nmi(labels, assigned),
        "Purity": metrics.purity(labels, assigned),
        "Diversity": metrics.diversity(topics, top_n=TOP_WORDS),
    }
    return {
        "scores": {name: round(score.value, 4) for name, score in scores.items()},
        "topics": [" ".join(words) for words in topics],
    }


def command(corpus: str, overrides: str, seed: int) -> str:
    return f"{overrides} dataset=sttm_{corpus} seed={seed}"


def measure(corpus: str, overrides: str, seed: int, embeddings: Any = None) -> Record:
    """Fit the model that the command would fit, and write none of its files."""
    overrides = command(corpus, overrides, seed)
    with initialize_config_module("topicgraph.conf", version_base="1.3"):
        config = plain_config(compose("config", overrides.split()), "config")
    model = TopicModel(**estimator_params(config, None) | {"verbose": False})
    texts = corpus_of(corpus).texts
    start = time.process_time()
    theta = model.fit_transform(texts, embeddings=embeddings)
    return {
        "overrides": overrides,
        "word_vectors": model._state().notes.get("word_vectors", {}).get("source"),
        "epochs": model.history_[-1]["epoch"] if model.history_ else None,
        "cpu_seconds": round(time.process_time() - start, 1),
        **scored(corpus, theta.argmax(1), model.top_words(TOP_WORDS)),
    }


def record_path(corpus: str, row: str, seed: int) -> Path:
    return RECORDS / f"{corpus}-{row}-{seed}.json"


def keep(path: Path, record: Record) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
    print(path.stem, record["scores"], f"{record['cpu_seconds']} s", flush=True)


def read(corpus: str, row: str) -> list[Record]:
    """A cell's records, one a seed."""
    return [json.loads(path.read_bytes()) for path in sorted(RECORDS.glob(f"{corpus}-{row}-*"))]


def run(patterns: list[str], seeds: int) -> None:
    runs = {f"{corpus}-{row}": (corpus, row) for row in ROWS for corpus in CORPORA}
    chosen = [runs[name] for name in runs if any(fnmatch(name, pattern) for pattern in patterns)]
    if not chosen:
        sys.exit(f"No run matches. The runs are: {', '.join(runs)}.")
    for seed in range(seeds):
        for corpus, row in chosen:
            path = record_path(corpus, row, seed)
            if not path.exists():
                keep(path, measure(corpus, ROWS[row], seed))


def cell(records: list[Record], score: str) -> str:
    """The mean, the standard deviation if there is one, and in brackets the number of seeds."""
    values = [record["scores"][score] for record in records]
    if not values:
        return "not run"
    spread = f" ± {stdev(values):.3f}" if len(values) > 1 else ""
    return f"{fmean(values):.3f}{spread} ({len(values)})"


def mean_over_corpora(row: str, score: str) -> float | None:
    """Only a row that has run on every corpus has one."""
    cells = [read(corpus, row) for corpus in CORPORA]
    if not all(cells):
        return None
    return fmean(fmean(record["scores"][score] for record in records) for records in cells)


def zoo_table(score: str) -> list[Row]:
    """The published rows that have this score, then ours, in the order of their mean NMI."""
    table = [["Model", *CORPORA.values(), "Mean"]]
    for model, values in printed.STTM_SCORES[score].items():
        table.append([f"*{model}, published*", *(f"{v:.3f}" for v in (*values, fmean(values)))])
    for row in sorted(ROWS, key=lambda row: -(mean_over_corpora(row, "NMI") or 0)):
        mean = mean_over_corpora(row, score)
        cells = [cell(read(corpus, row), score) for corpus in CORPORA]
        is_marked = score == "Diversity" and _PRESET not in ROWS[row]
        table.append([f"`{row}`" + " †" * is_marked, *cells, "" if mean is None else f"{mean:.3f}"])
    return table


def topmost_table() -> list[Row]:
    table = [["Model", "Corpus", "NMI, ours", "TopMost", "Diversity, ours", "TopMost"]]
    for model, ours in BESIDE_TOPMOST.items():
        for corpus in TOPMOST_CORPORA:
            sides = [read(corpus, ours), read(corpus, f"{model}_topmost")]
            cells = [cell(side, score) for score in ("NMI", "Diversity") for side in sides]
            table.append([f"`{model}`", CORPORA[corpus], *cells])
    return table


def with_tables(page: str) -> str:
    """``page`` with each table that follows a ``<!-- name -->`` line made anew."""
    tables = {"nmi": zoo_table("NMI"), "diversity": zoo_table("Diversity")}
    tables["topmost"] = topmost_table()
    return re.sub(
        r"<!-- (\w+) -->\n(?:\|.*\n)*",
        lambda old: f"<!-- {old[1]} -->\n{markdown(tables[old[1]])}",
        page,
    )


def write_tables() -> None:
    PAGE.write_text(with_tables(PAGE.read_text(encoding="utf-8")), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["run", "tables"])
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as '*-btm'")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    if args.action == "run":
        run(args.patterns, args.seeds)
    write_tables()


if __name__ == "__main__":
    main()
