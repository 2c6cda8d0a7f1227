"""The terminal, for text that may be a user's."""

import sys
from typing import Any

from rich.console import Console


def plain_console(quiet: bool = False) -> Console:
    """A console that reads nothing as markup."""
    return Console(markup=False, highlight=False, emoji=False, quiet=quiet)


def progress_bar(doing: str, total: int | None, verbose: bool, unit: str = "rows") -> Any:
    """A bar on stderr, for work that takes over a second. A log gets it less often."""
    from tqdm import tqdm

    seconds = 0.2 if sys.stderr.isatty() else 10
    style = {"unit": f" {unit}", "unit_scale": unit == "rows", "mininterval": seconds, "delay": 1}
    return tqdm(desc=doing, total=total, disable=not verbose, **style)
