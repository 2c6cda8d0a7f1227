"""What the two papers claim, and whether the recorded runs bear it out."""

from collections.abc import Callable, Iterator
from statistics import fmean, stdev
from typing import Any

Runs = dict[str, list[dict[str, Any]]]
"""Each run's records, one a seed."""
Row = list[str]

NINE = ("dwgtm", "lda", "dmm", "btm", "gpudmm", "nvdm", "prodlda", "graphbtm", "nqtm")
TERMS = ("cooccurrence", "semantic", "entropy")
VARIANTS = {
    "trec-20": ("norm",),
    "googlenews-20": ("norm", "heavy", "neighbours", "heavy_neighbours"),
    "trec-50": ("norm",),
    "googlenews-50": ("norm",),
}
"""The changes to DWGTM's preset that were tried, for each corpus and number of topics."""
NOT_RUN = ["not run", ""]
NPMI = "NPMI, train"


def mean(runs: Runs, name: str, score: str) -> float:
    return fmean((record["last_epoch"] | record["scores"])[score] for record in runs[name])


def judge(runs: Runs, cells: list[tuple[str, str]], holds: Callable[..., bool]) -> Row:
    """Our figures for these runs and scores, and the verdict; none until all are recorded."""
    if not any(name in runs for name, _ in cells):
        return NOT_RUN
    values = [mean(runs, name, score) if name in runs else None for name, score in cells]
    ours = ", ".join("not run" if value is None else f"{value:.3f}" for value in values)
    return [ours, "" if None in values else "yes" if holds(*values) else "no"]


def graphbtm_claims(runs: Runs) -> Iterator[Row]:
    def compare(topics: int, names: str, holds: Callable[..., bool]) -> Row:
        return judge(runs, [(f"20ng-{topics}-{name}", NPMI) for name in names.split()], holds)

    yield [
        "Its published topics: NPMI on each split, and diversity. Holds from 0.37, 0.25 and 0.5",
        "0.394, 0.262, 0.528",
        *judge(
            runs,
            [("20ng-50-graphbtm", score) for score in (NPMI, "NPMI, test", "Diversity")],
            lambda train, test, diversity: train >= 0.37 and test >= 0.25 and diversity >= 0.5,
        ),
    ]
    for topics, theirs in ((50, "0.28, 0.25, 0.10"), (100, "0.26, 0.23, 0.08")):
        ours = compare(topics, "graphbtm avitm lda", lambda a, b, c: a > b > c)
        yield [f"Table 2, {topics} topics: GraphBTM beats AVITM, which beats LDA", theirs, *ours]
    for topics, theirs in ((50, "0.24, 0.28, 0.25"), (100, "0.21, 0.26, 0.25")):
        names = "graphbtm_sample_1 graphbtm graphbtm_sample_10"
        ours = compare(topics, names, lambda one, three, ten: three > max(one, ten))
        yield [f"Table 3, {topics} topics: of 1, 3 and 10 documents, 3 are best", theirs, *ours]
    yield [
        "AVITM gains under 0.01 from samples of 3",
        "0.25, 0.25",
        *compare(50, "avitm avitm_sample_3", lambda alone, sampled: sampled < alone + 0.01),
    ]
    yield [
        "Without the residual it loses 0.1. Holds from 0.05",
        "0.28, 0.18",
        *compare(50, "graphbtm graphbtm_no_residual", lambda full, less: full - less >= 0.05),
    ]
    yield ["All News, Table 2: the same order of models", "0.27, 0.24, 0.14", *NOT_RUN]
    yield ["All News, Table 3: of 1, 3 and 5 documents, 1 is best", "0.27, 0.22, 0.20", *NOT_RUN]


def place(runs: Runs, setting: str, score: str, theirs: int) -> Row:
    """DWGTM's place among the nine. A claim holds if that is as high as in the paper."""
    found = {m: mean(runs, f"{setting}-{m}", score) for m in NINE if f"{setting}-{m}" in runs}
    if "dwgtm" not in found:
        return NOT_RUN
    ours = 1 + sum(value > found["dwgtm"] for value in found.values())
    verdict = "no" if ours > theirs else "yes" if len(found) == len(NINE) else ""
    return [f"{found['dwgtm']:.3f}, place {ours} of {len(found)}", verdict]


def dwgtm_claims(runs: Runs) -> Iterator[Row]:
    corpora = {"trec": "TREC", "googlenews": "GoogleNews"}
    for corpus, title in corpora.items():
        yield [
            f"{title}: the posterior stays open. KL and top theta; holds from 5 and 0.4",
            "no figure",
            *judge(
                runs,
                [(f"{corpus}-20-dwgtm", score) for score in ("kl", "Top theta")],
                lambda kl, top: kl >= 5 and top >= 0.4,
            ),
        ]
    printed = {  # For 20 and for 50 topics: DWGTM's score, and its place among the nine.
        (3, "C_V", "trec"): [(0.402, 1), (0.392, 1)],
        (3, "C_V", "googlenews"): [(0.419, 1), (0.403, 1)],
        (4, "TSC", "trec"): [(0.453, 1), (0.418, 3)],
        (4, "TSC", "googlenews"): [(0.412, 1), (0.406, 6)],
    }
    for (table, score, corpus), results in printed.items():
        for topics, (value, rank) in zip((20, 50), results, strict=True):
            yield [
                f"Table {table}, {corpora[corpus]}, {topics} topics: its place on {score}",
                f"{value}, place {rank} of 9",
                *place(runs, f"{corpus}-{topics}", score, rank),
            ]
    for term, without in zip(TERMS, ((0.397, 0.439), (0.395, 0.44), (0.393, 0.447)), strict=True):
        names = ("trec-20-dwgtm", f"trec-20-dwgtm_no_{term}")
        yield [
            f"Table 6: C_V, then TSC, fall without the {term} term",
            f"0.402, {without[0]:.3f}, 0.453, {without[1]:.3f}",
            *judge(
                runs,
                [(name, score) for score in ("C_V", "TSC") for name in names],
                lambda c_v, c_v_less, tsc, tsc_less: c_v > c_v_less and tsc > tsc_less,
            ),
        ]
    yield ["Yahoo Answers, 20 topics: its places on C_V and TSC", "1 and 2 of 9", *NOT_RUN]


def scores(runs: Runs, columns: list[str]) -> list[Row]:
    """A row for each recorded run that has these scores: their means and standard deviations."""
    rows = [["Run", "Epochs", "Seeds", *columns]]
    for name, records in runs.items():
        if columns[0] in records[0]["scores"]:
            row = [f"`{name}`", str(records[0]["last_epoch"].get("epoch", "")), str(len(records))]
            for column in columns:
                values = [record["scores"][column] for record in records]
                spread = f" ± {stdev(values):.3f}" if len(values) > 1 else ""
                row.append(f"{fmean(values):.3f}{spread}")
            rows.append(row)
    return rows if len(rows) > 1 else [*rows, ["not run", *[""] * (len(rows[0]) - 1)]]


def markdown(rows: list[Row]) -> str:
    lines = [rows[0], ["---"] * len(rows[0]), *rows[1:]]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def tables(runs: Runs) -> dict[str, str]:
    head = ["Claim", "Theirs", "Ours", "Holds"]
    columns = ["C_V", "TSC", "NPMI", "NMI", "Diversity"]
    tried = {f"{setting}-dwgtm_{name}" for setting, names in VARIANTS.items() for name in names}
    variants = {name: records for name, records in runs.items() if name in tried}
    presets = {name: records for name, records in runs.items() if name not in tried}
    return {
        "graphbtm claims": markdown([head, *graphbtm_claims(runs)]),
        "graphbtm runs": markdown(scores(runs, [NPMI, "NPMI, test", "Diversity"])),
        "dwgtm claims": markdown([head, *dwgtm_claims(runs)]),
        "dwgtm variants": markdown(scores(variants, columns)),
        "dwgtm runs": markdown(scores(presets, columns)),
    }
