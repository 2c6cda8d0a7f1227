"""What each part of DWGTM and GraphBTM is worth: the table of docs/models/ablation.md.

    python benchmarks/graph_ablation.py run [PATTERN ...] [--seeds N]
    python benchmarks/graph_ablation.py table

It follows sttm.py, whose records it takes for the whole models. The other runs' scores are kept in
graph_ablation.json, and a run that is there is not made again.
"""

import argparse
import json
import re
from fnmatch import fnmatch
from pathlib import Path
from statistics import fmean, stdev

import sttm
from claims import Row, markdown
from topicgraph.support.files import atomic_path

Scores = dict[str, float]

RESULTS = Path(__file__).with_suffix(".json")
PAGE = Path(__file__).parents[1] / "docs" / "models" / "ablation.md"
CHANGES = {
    "dwgtm": [
        "model.edges=false",
        "word_vectors=none",
        "model.cooccurrence_weight=0",
        "model.semantic_weight=0",
        "model.entropy_weight=0",
        "model.balance_weight=0",
        "model.kl_weight=0",
        "model.word_dropout=0",
        "trainer.max_steps=0",
    ],
    "graphbtm": [
        "model.edges=false",
        "word_vectors=none",
        "model.entropy_weight=0",
        "model.balance_weight=0",
        "model.kl_weight=0",
        "model.sample_size=1",
        "trainer.max_steps=0",
    ],
}


def stored() -> dict[str, Scores]:
    """The scores of each finished run, by its overrides."""
    return json.loads(RESULTS.read_bytes()) if RESULTS.exists() else {}


def run(patterns: list[str], seeds: int) -> None:
    rows = [f"{sttm.ROWS[model]} {change}" for model in CHANGES for change in CHANGES[model]]
    results = stored()
    for seed in range(seeds):
        for row in rows:
            for corpus in sttm.CORPORA:
                name = sttm.command(corpus, row, seed)
                if name in results or not any(fnmatch(name, pattern) for pattern in patterns):
                    continue
                results[name] = sttm.measure(corpus, row, seed)["scores"]
                lines = [
                    f"{json.dumps(key)}: {json.dumps(results[key])}" for key in sorted(results)
                ]
                with atomic_path(RESULTS) as scratch:
                    scratch.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
                print(name, results[name], flush=True)


def runs_of(model: str, change: str | None) -> list[list[Scores]]:
    """For each corpus, the scores of each seed that has run."""
    if change is None:
        return [[run["scores"] for run in sttm.read(corpus, model)] for corpus in sttm.CORPORA]
    results, row = stored(), f"{sttm.ROWS[model]} {change}"
    starts = [sttm.command(corpus, row, 0).removesuffix("0") for corpus in sttm.CORPORA]
    return [[results[key] for key in results if key.startswith(start)] for start in starts]


def cell(values: list[float], whole: list[float] | None = None) -> str:
    """The mean, the deviation and the number of seeds; and a mark if it may equal ``whole``."""
    if not values:
        return "not run"
    spread = f" ± {stdev(values):.3f}" if len(values) > 1 else ""
    mark = " =" if whole and spread and not is_clear(whole, values) else ""
    return f"{fmean(values):.3f}{spread} ({len(values)}){mark}"


def is_clear(whole: list[float], changed: list[float]) -> bool:
    """Whether the means differ by more than twice the standard error of their difference."""
    if min(len(whole), len(changed)) < 2:
        return False
    error = sum(stdev(values) ** 2 / len(values) for values in (whole, changed)) ** 0.5
    return abs(fmean(whole) - fmean(changed)) > 2 * error


def columns(runs: list[list[Scores]], score: str) -> list[list[float]]:
    """Each corpus's values by seed, and then the means of the seeds that have run on all."""
    values = [[run[score] for run in of_corpus] for of_corpus in runs]
    return [*values, [fmean(of_seed) for of_seed in zip(*values, strict=False)]]


def table() -> list[Row]:
    rows = [["Model", *sttm.CORPORA.values(), "Mean NMI", "Diversity"]]
    for model, changes in CHANGES.items():
        whole = columns(runs_of(model, None), "NMI")
        for change in (None, *changes):
            runs = runs_of(model, change)
            pairs = zip(columns(runs, "NMI"), whole, strict=True)
            cells = [cell(values, base if change else None) for values, base in pairs]
            name = f"`{change}`" if change else f"**`{model}`**"
            if any(runs):
                rows.append([name, *cells, cell(columns(runs, "Diversity")[-1])])
    return rows


def with_table(page: str) -> str:
    mark = "<!-- ablation -->\n"
    return re.sub(rf"{mark}(?:\|.*\n)*", lambda _: mark + markdown(table()), page)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["run", "table"])
    parser.add_argument("patterns", nargs="*", default=["*"], help="such as '*dwgtm*edges*'")
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    if args.action == "run":
        run(args.patterns, args.seeds)
    PAGE.write_text(with_table(PAGE.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
