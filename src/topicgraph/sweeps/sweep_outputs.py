"""A sweep's summary, as files and in the terminal."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from topicgraph.report.csv_safe import open_csv
from topicgraph.support.files import atomic_path
from topicgraph.sweeps.comparison import Setting, Sweep, label, protocols
from topicgraph.sweeps.significance import compare
from topicgraph.sweeps.sweep_page import write_sweep_page
from topicgraph.sweeps.sweep_tables import write_tables
from topicgraph.text.strings import one_line

_TOPIC_COLUMNS = ("topic", "name", "size", "words")
_TERMINAL_SCORES = ("compression", "stability", "npmi", "nmi")


def write_sweep(sweep: Sweep, folder: Path) -> None:
    rows = [_row(sweep, setting) for setting in sweep.settings]
    with open_csv(folder / "sweep.csv") as table:
        table.write_row(rows[0])
        for row in rows:
            table.write_row(row.values())
    _write_topics(sweep, folder / "sweep_topics.csv")
    with atomic_path(folder / "sweep.json") as scratch:
        scratch.write_text(json.dumps(_as_json(sweep), indent=2) + "\n", encoding="utf-8")
    write_sweep_page(sweep, folder / "sweep.html")
    write_tables(sweep, folder)


def _row(sweep: Sweep, setting: Setting) -> dict[str, Any]:
    row: dict[str, Any] = {**setting.values, "num_topics": setting.num_topics}
    row |= {"seeds": len(setting.jobs), "failed": setting.failed}
    for key in sweep.scores:
        score = setting.scores.get(key)
        row |= {f"{key}_mean": score and score.mean, f"{key}_std": score and score.std}
    row["recommended"] = sweep.is_recommended(setting)
    return row | {"best_job": setting.jobs[setting.best].name if setting.jobs else None}


def _write_topics(sweep: Sweep, path: Path) -> None:
    with open_csv(path) as table:
        table.write_row(["job", *sweep.swept, *_TOPIC_COLUMNS, "stability", "topic_id"])
        for setting in sweep.finished:
            for run, job in enumerate(setting.jobs):
                lead = [job.name, *sweep.swept_values(job).values()]
                for k, topic in enumerate(job.topics):
                    stability = round(setting.stability[run][k], 4) if setting.stability else None
                    cells = [topic[name] for name in _TOPIC_COLUMNS]
                    table.write_row([*lead, *cells, stability, topic["topic_id"]])


def _as_json(sweep: Sweep) -> dict[str, Any]:
    p_values = {
        id(setting): {key: one.p_value for key, one in standings.items() if one.p_value is not None}
        for block in compare(sweep)
        for setting, standings in block
    }
    return {
        "recommendations": [
            {
                "series": advice.setting.series,
                "num_topics": advice.setting.num_topics,
                "reason": advice.reason,
                "best_job": advice.setting.jobs[advice.setting.best].name,
            }
            for advice in sweep.recommendations
        ],
        "settings": [
            {
                "values": setting.values,
                "num_topics": setting.num_topics,
                "jobs": [job.name for job in setting.jobs],
                "scores": {key: asdict(score) for key, score in setting.scores.items()},
                "p_values": p_values[id(setting)],
                "warm_start": setting.warm_start,
                "ranking": setting.ranking,
            }
            for setting in sweep.finished
        ],
        "failed": [
            {"job": job.name, "values": sweep.swept_values(job), "error": job.error}
            for job in sweep.failures
        ],
        "protocol": protocols(sweep.finished),
    }


def print_sweep(sweep: Sweep, console: Console) -> None:
    """Everything goes through ``Text``, so that nothing of the user's is read as markup."""
    if sweep.finished:
        console.print(_table(sweep))
    if sweep.caution:
        console.print(Text(sweep.caution), soft_wrap=True)
    for job in sweep.failures:
        which = one_line(f"Job {job.name} failed: {label(sweep.swept_values(job))}")
        console.print(Text(which, "bold red"), soft_wrap=True)
        console.print(Text(f"  {one_line(job.error or '', 1000)}"), soft_wrap=True)
    for advice in sweep.recommendations:
        setting = advice.setting
        where = f" for {one_line(label(setting.series))}" if setting.series else ""
        best = setting.jobs[setting.best].name
        console.print(Text(f"Recommended{where}: {setting.num_topics} topics (job {best})", "bold"))
        console.print(Text(f"  {advice.reason}"), soft_wrap=True)
    if not sweep.recommendations:
        console.print("To have a topic count recommended, compare some: model.num_topics=10,20,40")


def _table(sweep: Sweep) -> Table:
    scores = [key for key in _TERMINAL_SCORES if key in sweep.scores]
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for key in sweep.finished[0].series:
        table.add_column(Text(key.rpartition(".")[2]), overflow="fold")
    for heading in "Topics", "Seeds", *(sweep.scores[key] for key in scores):
        table.add_column(heading, justify="right", overflow="fold")
    for setting in (setting for series in sweep.series for setting in series):
        table.add_row(
            *(Text(one_line(value, 60)) for value in setting.series.values()),
            str(setting.num_topics),
            str(len(setting.jobs)),
            *(f"{setting.scores[key]:.3f}" if key in setting.scores else "" for key in scores),
            style="bold" if sweep.is_recommended(setting) else None,
        )
    return table
