"""The terminal, for text that may be a user's."""

import sys
import time
from contextlib import closing

from rich.console import Console

_DELAY_SECONDS = 1
_SECONDS_ON_SCREEN, _SECONDS_IN_LOG = 0.2, 10  # between two drawings of a bar


def plain_console(quiet: bool = False) -> Console:
    """A console that reads nothing as markup."""
    return Console(markup=False, highlight=False, emoji=False, quiet=quiet)


class ProgressBar:
    """Drawn on stderr, once its work has taken a second. A log gets a line now and then."""

    def __init__(self, doing: str, total: int | None, verbose: bool, unit: str) -> None:
        from rich import progress

        console = Console(file=sys.stderr, quiet=not verbose)
        count = progress.TextColumn(f"{{task.completed:,}} {unit}")
        self._progress = progress.Progress(
            progress.TextColumn("{task.description}:", markup=False),
            progress.TaskProgressColumn("{task.percentage:>3.0f}%"),
            progress.BarColumn(),
            progress.DownloadColumn() if unit == "bytes" else count,
            progress.TimeRemainingColumn(),
            console=console,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        )
        self._task = self._progress.add_task(doing, total=total)
        self._is_live = verbose and (console.is_terminal or console.is_jupyter)
        self._due = time.monotonic() + _DELAY_SECONDS
        self._was_drawn = False
        self._is_stale = True

    def update(self, amount: int = 1) -> None:
        self._progress.advance(self._task, amount)
        self._is_stale = True
        if time.monotonic() >= self._due:
            self._draw()

    def close(self) -> None:
        if self._was_drawn and self._is_stale:
            self._draw()
        self._progress.live.stop()

    def _draw(self) -> None:
        if self._is_live:
            self._progress.start()
            self._progress.refresh()
        else:
            self._progress.console.print(self._progress.get_renderable())
        self._was_drawn, self._is_stale = True, False
        self._due = time.monotonic() + (_SECONDS_ON_SCREEN if self._is_live else _SECONDS_IN_LOG)


def progress_bar(
    doing: str, total: int | None, verbose: bool = True, unit: str = "rows"
) -> closing[ProgressBar]:
    return closing(ProgressBar(doing, total, verbose, unit))
