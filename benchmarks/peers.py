"""Our models beside their peers, on the same tokens and threads: a table and a plot.

Needs the ``bench`` extra. Each system first runs once on a few documents, so that no time is
charged for imports or compilation.
"""

import argparse
import statistics
import time
import warnings
from dataclasses import replace
from pathlib import Path

import matplotlib.pyplot as plt
import torch
from threadpoolctl import threadpool_limits

from common import NUM_TOPICS, Bench, Table, load_bench, mean_of, seconds
from systems import SYSTEMS, TAKES_SENTENCES, minilm
from topicgraph import TopicModel

Scores = dict[tuple[str, str], dict[str, float]]


def warm_up(system: str, bench: Bench) -> None:
    # UMAP compiles other code for more than 4,096 rows.
    size = 4200 if system == "BERTopic" else 400
    few = replace(bench, name="trec", tokens=bench.tokens[:size])
    vectors = [torch.randn(len(few.tokens), 384).numpy()] if system in TAKES_SENTENCES else []
    SYSTEMS[system](few, 0, *vectors)


def measure(bench: Bench, systems: list[str], seeds: int, table: Table) -> Scores:
    scores: Scores = {}
    vectors, encoding = None, 0.0
    if any(bench.texts) and set(systems) & set(TAKES_SENTENCES):
        encoder, start = minilm(), time.perf_counter()
        vectors = encoder.encode(bench.texts)
        encoding = time.perf_counter() - start
        model = TopicModel("spectral", bench.num_topics, device="cpu").fit(bench.texts)
        transform = seconds(lambda: model.transform(bench.texts))
        scores[bench.name, "transform"] = {"Seconds": transform, "Encoding": encoding}
    for system in systems:
        extra = [vectors] if system in TAKES_SENTENCES else []
        if extra and vectors is None:
            continue
        runs = []
        for seed in range(seeds):
            start = time.perf_counter()
            found = SYSTEMS[system](bench, seed, *extra)
            elapsed = time.perf_counter() - start + (encoding if extra else 0)
            runs.append({**bench.score(*found), "Seconds": elapsed})
        scores[bench.name, system] = mean_of(runs)
        table.add({"Corpus": bench.name, "System": system, **scores[bench.name, system]})
    return scores


def ratios(scores: Scores) -> list[str]:
    """How many times longer each system takes than the spectral model."""
    by_system: dict[str, list[float]] = {}
    lines = []
    for (corpus, system), row in scores.items():
        if system == "transform":
            lines.append(
                f"- {corpus}: MiniLM encodes the raw texts in {row['Encoding']:.1f} s, "
                f"{row['Encoding'] / row['Seconds']:.0f} times as long as our transform of them."
            )
        elif system != "spectral" and (ours := scores.get((corpus, "spectral"))):
            by_system.setdefault(system, []).append(row["Seconds"] / ours["Seconds"])
    return lines + [
        f"- {system} takes {statistics.geometric_mean(values):.1f} times as long as spectral "
        f"(geometric mean of {len(values)} corpora)."
        for system, values in by_system.items()
    ]


def plot(scores: Scores, corpora: list[str], path: Path) -> None:
    figure, axes = plt.subplots(1, len(corpora), figsize=(4 * len(corpora), 4), squeeze=False)
    for axis, corpus in zip(axes[0], corpora, strict=True):
        for index, system in enumerate(SYSTEMS):
            if row := scores.get((corpus, system)):
                marker = "o" if system[0].islower() else "s"
                axis.scatter(row["Seconds"], row["NMI"], 70, f"C{index}", marker, label=system)
        axis.set(title=corpus, xscale="log", xlabel="Seconds to fit and assign", ylabel="NMI")
        axis.tick_params(which="minor", labelbottom=False)
        axis.grid(alpha=0.25)
    handles, labels = axes[0, 0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="center right", frameon=False, title="Circles are ours")
    figure.tight_layout(rect=(0, 0, 1 - 0.45 / len(corpora), 1))
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--systems", nargs="+", default=list(SYSTEMS), choices=SYSTEMS)
    parser.add_argument("--corpora", nargs="+", default=list(NUM_TOPICS)[:3], choices=NUM_TOPICS)
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--threads", type=int, default=torch.get_num_threads())
    parser.add_argument("--output", type=Path, default=Path("outputs/benchmarks"))
    args = parser.parse_args()
    args.output.mkdir(parents=True, exist_ok=True)
    warnings.simplefilter("ignore")
    torch.set_num_threads(args.threads)
    benches = [load_bench(name) for name in args.corpora]
    for system in args.systems:
        warm_up(system, benches[0])
    table, scores = Table(), Scores()
    with threadpool_limits(args.threads):
        for bench in benches:
            scores |= measure(bench, args.systems, args.seeds, table)
    print("", *ratios(scores), sep="\n")
    (args.output / "peers.md").write_text("\n".join([*table.lines, "", *ratios(scores), ""]))
    plot(scores, args.corpora, args.output / "peers.png")


if __name__ == "__main__":
    main()
