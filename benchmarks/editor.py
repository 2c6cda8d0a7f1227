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
from collections.abc import Callable

from playwright.sync_api import Page, sync_playwright

from common import Table, load_raw

COMMAND = [sys.executable, "-c", "from topicgraph.cli.main import main; main()"]
READING = 1.0  # seconds that a user takes over a preview
DRAWN = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def press(page: Page, selector: str, until: str) -> None:
    page.locator(selector).first.dispatch_event("click")
    page.wait_for_selector(until, state="attached")
    page.evaluate(DRAWN)


def edit(page: Page, address: str, action: str, topic: int, pause: float) -> tuple[float, float]:
    """The seconds to the preview, and from saying yes to the page that shows the edit."""
    page.goto("about:blank")
    page.goto(f"{address}#topic-{topic}")
    button = f"article.open .actions button:text-is('{action}')"
    previewed = "#preview:not([aria-busy]) .moves"
    if action == "Split":
        preview = seconds(lambda: press(page, button, previewed))
    elif action == "Merge":
        press(page, button, "dialog[open]")
        preview = seconds(lambda: press(page, ".choices input", previewed))
    else:
        press(page, button, "dialog[open]")
        page.fill("#fields input", f"Topic {topic}")
        # A new name need not wait for its preview.
        preview = seconds(lambda: page.wait_for_selector(previewed)) if pause else 0
    time.sleep(pause)
    return preview, seconds(lambda: press(page, "#confirm", ".started #told:has-text('Done')"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", nargs="?", default="banking77")
    parser.add_argument("--repeats", type=int, default=3)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        load_raw(given.corpus)[["text"]].head(10_000).to_csv(f"{folder}/texts.csv", index=False)
        fitting = [*COMMAND, "fit", "texts.csv", "--out", "run"]
        fit = seconds(lambda: subprocess.run(fitting, cwd=folder, check=True, capture_output=True))
        print(f"The fit took {fit:.1f} s.")

        opening = [*COMMAND, "open", "run", "--no-browser"]
        with subprocess.Popen(opening, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                greeting = server.stdout.readline() + server.stdout.readline()
                address = re.search(r"http://\S+", greeting)[0]
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page()
                page.set_default_timeout(600_000)
                measure(page, address, fit, given.repeats)
            finally:
                server.kill()


def measure(page: Page, address: str, fit: float, repeats: int) -> None:
    table, topics = Table(), iter(range(1000))
    for action in "Rename", "Merge", "Split":
        read = [edit(page, address, action, next(topics), READING) for _ in range(repeats)]
        hasty = [edit(page, address, action, next(topics), 0) for _ in range(repeats)]
        times = {
            "Preview": [preview for preview, _ in read],
            "Shown": [shown for _, shown in read],
            "Shown, with no pause": [shown for _, shown in hasty],
        }
        medians = {name: statistics.median(values) for name, values in times.items()}
        cells = {name: f"{value:.2f} s (1/{fit / value:.0f})" for name, value in medians.items()}
        table.add({"Edit": action, **cells})


if __name__ == "__main__":
    main()
