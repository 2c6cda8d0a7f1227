"""How long an edit takes to show in a browser, as a part of the time of ``topicgraph fit``.

Needs the ``dev`` extra, Chromium, and the teacher in the cache. Run it on an idle machine.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from common import Table, load_raw

COMMAND = [sys.executable, "-c", "from topicgraph.cli.main import main; main()"]
DRAWN = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
# The page's own clock, since it is about to be replaced. An edit is shown once a frame has it.
SAY_YES = """() => {
  sessionStorage.clear();
  sessionStorage.asked = Date.now();
  const shown = () => (sessionStorage.shown ??= Date.now());
  const watcher = new MutationObserver(() => requestAnimationFrame(() => setTimeout(shown)));
  watcher.observe(document.getElementById("told"), { childList: true });
  addEventListener("pagehide", shown);
  document.getElementById("confirm").click();
}"""
WHOLE = """addEventListener("DOMContentLoaded", () =>
  requestAnimationFrame(() => setTimeout(() => (sessionStorage.whole = Date.now()))))"""


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


@contextmanager
def editor_of(run: Path) -> Iterator[str]:
    """The address at which ``topicgraph open`` serves it meanwhile."""
    opening = [*COMMAND, "open", run.name, "--no-browser"]
    with subprocess.Popen(opening, cwd=run.parent, stdout=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stdout.readline() + server.stdout.readline()
            yield re.search(r"http://\S+", greeting)[0]
        finally:
            server.kill()


def press(page: Page, selector: str, until: str) -> None:
    page.locator(selector).first.dispatch_event("click")
    page.wait_for_selector(until, state="attached")
    page.evaluate(DRAWN)


def edit(page: Page, address: str, action: str, topic: int) -> list[float]:
    """The seconds to the preview; then, from a yes, to the edit and to the whole new page."""
    page.goto(f"{address}#topic-{topic}")
    page.evaluate(DRAWN)
    button = f"article.open .actions button:text-is('{action}')"
    previewed = "#preview:not([aria-busy]) .moves"
    if action == "Split":
        preview = seconds(lambda: press(page, button, previewed))
    elif action == "Merge":
        press(page, button, "dialog[open]")
        preview = seconds(lambda: press(page, ".choices input", previewed))
    else:  # A new name need not wait for a preview.
        press(page, button, "dialog[open]")
        page.fill("#fields input", f"Topic {topic}")
        preview = 0
    page.evaluate(SAY_YES)
    page.wait_for_function("() => sessionStorage.whole")
    clock = page.evaluate("({...sessionStorage})")
    return [
        preview,
        *((int(clock[key]) - int(clock["asked"])) / 1000 for key in ("shown", "whole")),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default="banking77")
    parser.add_argument("--repeats", type=int, default=5)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        load_raw(given.corpus)[["text"]].head(10_000).to_csv(f"{folder}/texts.csv", index=False)
        fitting = [*COMMAND, "fit", "texts.csv", "--out", "run"]
        fit = seconds(lambda: subprocess.run(fitting, cwd=folder, check=True, capture_output=True))
        print(f"The fit took {fit:.1f} s.")

        with editor_of(Path(folder, "run")) as address:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.set_default_timeout(600_000)
            measure(page, address, fit, given.repeats)


def measure(page: Page, address: str, fit: float, repeats: int) -> None:
    table, topics = Table(), iter(range(1000))
    page.add_init_script(WHOLE)
    for action in "Rename", "Merge", "Split":
        times = [edit(page, address, action, next(topics)) for _ in range(repeats)]
        preview, shown, whole = map(statistics.median, zip(*times, strict=True))
        stages = {"Preview": preview, "Shown": shown, "Both": preview + shown, "Whole page": whole}
        cells = {name: f"{s:.2f} s (1/{fit / s:.0f})" if s else "" for name, s in stages.items()}
        table.add({"Edit": action, **cells})


if __name__ == "__main__":
    main()
