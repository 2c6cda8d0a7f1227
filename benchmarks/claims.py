"""What the two papers claim, and whether the recorded runs bear it out."""

import operator
from collections.abc import Callable, Iterator
from statistics import fmean, stdev
from typing import Any

import printed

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
SENSITIVITY = {
    "cooccurrence_weight": (0.1, 1),
    "semantic_weight": (0.1, 1),
    "entropy_weight": (1, 0.1),
    "semantic_threshold": (0.6, 0.3),
}
"""For Section 4.3: the value that ``dwgtm_trec`` has, and another from the paper's range."""
NOT_RUN = ["not run", ""]
NPMI = "NPMI, train"
LAU = "Authors' NPMI"
CUES = {"trec-20": "president", "googlenews-20": "tax"}
"""The words that pick each model's example topics, after the two themes of DWGTM's Table 5."""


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
        return judge(runs, [(f"20ng-{topics}-{name}", LAU) for name in names.split()], holds)

    yield [
        "Table 2, 50 topics: GraphBTM scores 0.28",
        "0.28",
        *compare(50, "graphbtm", lambda score: round(score, 2) >= 0.28),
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
    yield [
        "As the paper describes it (`graphbtm_paper`), it scores 0.28",
        "0.28",
        *compare(50, "graphbtm_paper", lambda score: round(score, 2) >= 0.28),
    ]
    yield [
        "As the paper describes it, it beats AVITM on the same documents (`avitm_paper`)",
        "0.28, 0.25",
        *compare(50, "graphbtm_paper avitm_paper", lambda graph, bags: graph > bags),
    ]
    yield ["All News, Table 2: the same order of models", "0.27, 0.24, 0.14", *NOT_RUN]
    yield ["All News, Table 3: of 1, 3 and 5 documents, 1 is best", "0.27, 0.22, 0.20", *NOT_RUN]


def rank(scores: dict[str, float], model: str) -> int:
    """Equal scores share the better place."""
    return 1 + sum(value > scores[model] for value in scores.values())


def printed_scores(setting: str, score: str) -> dict[str, float]:
    column = printed.SETTINGS.index(setting)
    return {model: values[column] for model, values in printed.DWGTM_SCORES[score].items()}


def recorded_scores(runs: Runs, setting: str, score: str) -> dict[str, float]:
    return {m: mean(runs, f"{setting}-{m}", score) for m in NINE if f"{setting}-{m}" in runs}


def place(runs: Runs, setting: str, score: str, theirs: int) -> Row:
    """DWGTM's place among the nine. A claim holds if that is as high as in the paper."""
    found = recorded_scores(runs, setting, score)
    if "dwgtm" not in found:
        return NOT_RUN
    ours = rank(found, "dwgtm")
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
    for table, score in ((3, "C_V"), (4, "TSC")):
        for setting in printed.SETTINGS:
            corpus, topics = setting.split("-")
            theirs = printed_scores(setting, score)
            yield [
                f"Table {table}, {corpora[corpus]}, {topics} topics: its place on {score}",
                f"{theirs['dwgtm']}, place {rank(theirs, 'dwgtm')} of 9",
                *place(runs, setting, score, rank(theirs, "dwgtm")),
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


def sensitivity(runs: Runs) -> list[Row]:
    """The paper says that the preset's weights do better, and that the threshold hardly matters."""
    rows = [["`model.*`", "The preset's, another", "C_V", "TSC", "Holds"]]
    for option, values in SENSITIVITY.items():
        names = ("trec-20-dwgtm", f"trec-20-dwgtm_other_{option}")
        holds = is_stable if option == "semantic_threshold" else operator.gt
        c_v, tsc = (judge(runs, [(name, key) for name in names], holds) for key in ("C_V", "TSC"))
        verdict = c_v[1] if c_v[1] == tsc[1] else "on one score"
        rows.append([f"`{option}`", ", ".join(map(str, values)), c_v[0], tsc[0], verdict])
    return rows


def is_stable(first: float, second: float) -> bool:
    return abs(first - second) < 0.01


def average_ranks(runs: Runs) -> list[Row]:
    """Each model's mean place over the settings: from the paper's tables, and from our runs."""
    columns = {}
    for score in printed.DWGTM_SCORES:
        columns[f"{score}, theirs"] = [printed_scores(where, score) for where in printed.SETTINGS]
        columns[f"{score}, ours"] = [
            recorded_scores(runs, where, score) for where in printed.SETTINGS
        ]

    def cell(model: str, settings: list[dict[str, float]]) -> str:
        if any(len(found) < len(NINE) for found in settings):
            return "not run"
        return f"{fmean(rank(found, model) for found in settings):.2f}"

    rows = [[f"`{model}`", *(cell(model, found) for found in columns.values())] for model in NINE]
    return [["Model", *columns], *rows]


def graphbtm_topics(runs: Runs) -> list[Row]:
    """Each topic that the paper shows, and the one of each run that shares most words with it."""
    rows = [["From", "Words", "Shared"]]
    for shown in printed.GRAPHBTM_TOPICS:
        rows.append(["**Table 4**", f"**{shown}**", ""])
        for name in ("graphbtm", "graphbtm_paper"):
            for record in runs.get(f"20ng-50-{name}", [])[:1]:
                shared = {t: len(set(t.split()) & set(shown.split())) for t in record["topics"]}
                nearest = max(shared, key=shared.__getitem__)
                rows.append([f"`{name}`", nearest, str(shared[nearest])])
    return rows


def topic_of(cue: str, records: list[dict[str, Any]]) -> str:
    """The first seed's topic that ranks ``cue`` highest."""
    if not records:
        return "not run"
    holding = [topic for topic in records[0]["topics"] if cue in topic.split()]
    return min(holding, key=lambda topic: topic.split().index(cue), default="(none)")


def dwgtm_topics(runs: Runs) -> list[Row]:
    rows = [["Model", *(f'`{setting}`, "{cue}"' for setting, cue in CUES.items())]]
    for model in NINE:
        found = [topic_of(cue, runs.get(f"{where}-{model}", [])) for where, cue in CUES.items()]
        rows.append([f"`{model}`", *found])
    return rows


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
        "graphbtm runs": markdown(scores(runs, [LAU, NPMI, "NPMI, test", "Diversity"])),
        "graphbtm topics": markdown(graphbtm_topics(runs)),
        "dwgtm claims": markdown([head, *dwgtm_claims(runs)]),
        "dwgtm ranks": markdown(average_ranks(runs)),
        "dwgtm sensitivity": markdown(sensitivity(runs)),
        "dwgtm topics": markdown(dwgtm_topics(runs)),
        "dwgtm variants": markdown(scores(variants, columns)),
        "dwgtm runs": markdown(scores(presets, columns)),
    }
