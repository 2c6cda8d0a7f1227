"""A sweep as a paper's table, in Markdown and in LaTeX."""

import re
from collections.abc import Callable
from pathlib import Path

from topicgraph.support.files import atomic_path
from topicgraph.sweeps.comparison import LOWER_IS_BETTER, Setting, Spread, Sweep, unlike_scores
from topicgraph.sweeps.significance import LEVEL, Block, Standing, compare
from topicgraph.sweeps.sweep_jobs import TABLE_FILES
from topicgraph.text.strings import one_line

_METHOD = (
    "Means and sample standard deviations over the seeds. Rows are compared within a block, which "
    "shares its documents, text and metrics settings, and number of topics. Bold is the best mean. "
    f"A star is significantly worse than the best: p under {LEVEL} in a two-sided Welch's t-test, "
    "with Holm's correction over all pairs of the block's rows. No star does not mean equal, least "
    "of all with few seeds. Stability and rows of one seed are not tested."
)
_WARM = (
    "A row with a warm start began from topics that clustering had found. Such rows differ little, "
    "and their scores are no evidence for a network's encoder: compare networks with "
    "model.init=random."
)
_UNLIKE = "A score with a dagger has no best and no test."
_LATEX = {
    **{char: "\\" + char for char in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # At a row's start, these two would belong to the line break before it.
    "*": "{*}",
}

Rows = list[list[str]]


def write_tables(sweep: Sweep, folder: Path) -> None:
    """Only a sweep with settings to compare, and seeds to compare them by, has tables."""
    if len(sweep.finished) < 2 or "seed" not in sweep.swept:
        return
    blocks = compare(sweep)
    notes = [_METHOD]
    if any(setting.warm_start != "no" for setting in sweep.finished):
        notes.append(_WARM)
    if any(unlike_scores([setting for setting, _ in block]) for block in blocks):
        notes.append(f"{_UNLIKE} {sweep.caution}")
    for name, render in zip(TABLE_FILES, (_markdown, _latex), strict=True):
        with atomic_path(folder / name) as scratch:
            scratch.write_text("\n".join([*render(sweep, blocks, notes), ""]), encoding="utf-8")


def _cells(
    sweep: Sweep,
    blocks: list[Block],
    escape: Callable[[str], str],
    show: Callable[[str, str | None, Standing], str],
) -> tuple[list[str], list[Rows]]:
    """The headings, and each block's rows."""

    def score(key: str, spread: Spread | None, standing: Standing) -> str:
        spec = ".1f" if key == "perplexity" else ".3f"
        if spread is None:
            return ""
        return show(
            format(spread.mean, spec),
            None if spread.std is None else format(spread.std, spec),
            standing,
        )

    def row(setting: Setting, standings: dict[str, Standing]) -> list[str]:
        facts = [
            *setting.series.values(),
            setting.warm_start,
            *([setting.ranking] if sweep.mixes_rankings else []),
            setting.num_topics,
            len(setting.jobs),
        ]
        scores = [score(key, setting.scores.get(key), standings[key]) for key in sweep.scores]
        return [*(escape(one_line(str(fact), 200)) for fact in facts), *scores]

    names = [
        name + " (lower is better)" * (k in LOWER_IS_BETTER) for k, name in sweep.scores.items()
    ]
    ranking = ["Ranking"] if sweep.mixes_rankings else []
    headings = [*sweep.finished[0].series, "Warm start", *ranking, "Topics", "Seeds", *names]
    return list(map(escape, headings)), [[row(*entry) for entry in block] for block in blocks]


def _markdown(sweep: Sweep, blocks: list[Block], notes: list[str]) -> list[str]:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*\[\]<>|&~$]|\b_+|_+\b", lambda m: "\\".join(["", *m[0]]), text)

    def show(mean: str, std: str | None, standing: Standing) -> str:
        text = f"{mean} ± {std}" if std else mean
        if not standing.is_comparable:
            return f"{text}†"
        return f"**{text}**" if standing.is_best else text + r"\*" * standing.is_worse

    headings, tables = _cells(sweep, blocks, escape, show)
    lines = []
    for rows in tables:
        lines += [f"| {' | '.join(row)} |" for row in (headings, ["---"] * len(headings), *rows)]
        lines.append("")
    return [*lines, "\n\n".join(notes)]


def _latex(sweep: Sweep, blocks: list[Block], notes: list[str]) -> list[str]:
    def escape(text: str) -> str:
        return text.translate(str.maketrans(_LATEX))

    def show(mean: str, std: str | None, standing: Standing) -> str:
        text = rf"{mean} \pm {std}" if std else mean
        if not standing.is_comparable:
            return rf"${text}^\dagger$"
        return (
            rf"$\mathbf{{{text}}}$" if standing.is_best else f"${text}{'^*' * standing.is_worse}$"
        )

    headings, tables = _cells(sweep, blocks, escape, show)
    numbers = len(sweep.scores) + 2
    lines = [
        r"% Needs \usepackage{booktabs,graphicx}.",
        r"\begin{table*}",
        r"\resizebox{\linewidth}{!}{%",
        rf"\begin{{tabular}}{{{'l' * (len(headings) - numbers)}{'r' * numbers}}}",
        r"\toprule",
        " & ".join(headings) + r" \\",
    ]
    for rows in tables:
        lines += [r"\midrule", *(" & ".join(row) + r" \\" for row in rows)]
    caption = rf"\caption{{{escape(' '.join(notes))}}}"
    return [*lines, r"\bottomrule", r"\end{tabular}}", caption, r"\end{table*}"]
