"""``sweep.html``: like the report, one file that needs nothing else."""

from pathlib import Path
from typing import Any

from topicgraph.report.page.rendering import COLOURS, write_page
from topicgraph.sweeps.comparison import Setting, Sweep, label, protocols
from topicgraph.text.strings import one_line


def write_sweep_page(sweep: Sweep, path: Path) -> None:
    series = [_series(sweep, group, number) for number, group in enumerate(sweep.series)]
    content = {
        "sweep": sweep,
        "protocols": protocols(sweep.finished),
        "data": {"scores": list(sweep.scores), "series": series},
        "label": label,
    }
    write_page("sweep.html", content, path)


def _series(sweep: Sweep, settings: list[Setting], number: int) -> dict[str, Any]:
    return {
        "name": one_line(label(settings[0].series), 100),
        "colour": COLOURS[number % len(COLOURS)],
        "points": [
            {
                "topics": setting.num_topics,
                "recommended": sweep.is_recommended(setting),
                "scores": {key: vars(score) for key, score in setting.scores.items()},
            }
            for setting in settings
        ],
    }
