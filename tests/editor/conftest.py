import shutil

import pytest

from flags import write_month
from tickets import LATER, TEXTS, fitted, tickets


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    """``march`` has four themes. ``april`` also has texts on gardens, which fit none of them."""
    folder = tmp_path_factory.mktemp("runs")
    days = [f"2025-02-{1 + row % 6:02}" for row in range(len(TEXTS))]
    groups = ["ab"[row % 2] for row in range(len(TEXTS))]
    fitted().write_results(TEXTS, folder / "march", times=days, groups=groups)
    fitted().write_results(TEXTS + tickets(80, LATER)[0], folder / "april", new=True)
    write_month(folder / "next.csv", TEXTS)
    return folder


@pytest.fixture(autouse=True)
def _among_runs(runs, tmp_path, monkeypatch):
    shutil.copytree(runs, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
