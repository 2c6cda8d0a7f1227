"""The manual's pictures of the report and the editor: python benchmarks/pictures.py.

They show tickets made from templates. Needs the ``dev`` extra and Chromium.
"""

import shutil
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import Page, sync_playwright

from editor import editor_of
from topicgraph import TopicModel

IMAGES = Path(__file__).parents[1] / "docs" / "images"
ROWS, DAYS = 6000, 84
# Each theme's parent and weight, the first halves of its texts, and their second halves.
THEMES = {
    "Late deliveries": (
        "Delivery",
        17,
        "My parcel is a week late|The delivery has not arrived|I am still waiting for my parcel",
        "the tracking has not moved|the courier gives no date|it was due on Monday",
    ),
    "Damaged goods": (
        "Delivery",
        11,
        "The teapot arrived broken|The lamp came cracked|Two plates arrived damaged",
        "the box was crushed|there was no padding|the packaging was torn",
    ),
    "Waiting for a refund": (
        "Money",
        14,
        "My refund has not come|I have had no refund for my return|The refund is overdue",
        "I sent the chair back weeks ago|you confirmed the return|I want my money back",
    ),
    "Charged twice": (
        "Money",
        8,
        "My card was charged twice|You charged me twice|I see a duplicate charge",
        "my bank shows both payments|I ordered only once|I need one payment reversed",
    ),
    "Discount codes": (
        "Money",
        7,
        "My discount code is not accepted|The voucher code is invalid|The promo code fails",
        "it has not expired|it came in your newsletter|the basket shows the full price",
    ),
    "Locked out": (
        "Account and app",
        10,
        "I cannot log in|I am locked out of my account|My password is refused",
        "the reset link has expired|no reset email comes|the login page shows an error",
    ),
    "App crashes": (
        "Account and app",
        6,
        "The app crashes on start|The Android app freezes|The iPhone app keeps crashing",
        "reinstalling did not help|it began with the update|the screen goes black",
    ),
    "Cancelling": (
        "Account and app",
        6,
        "I want to cancel my subscription|Please end my membership|Cancel my monthly plan",
        "I do not want it to renew|I no longer use it|I cannot find where to unsubscribe",
    ),
}


def tickets() -> pd.DataFrame:
    """Twelve weeks, with double charges in the eighth and more crashes from the seventh."""
    random, rows = np.random.default_rng(0), []
    for day in np.sort(random.integers(DAYS, size=ROWS)):
        weights = pd.Series({name: float(theme[1]) for name, theme in THEMES.items()})
        weights["Charged twice"] *= 3 if day // 7 == 7 else 1
        weights["App crashes"] *= 2 if day // 7 >= 6 else 1
        name = random.choice(weights.index, p=weights / weights.sum())
        first, second = (random.choice(halves.split("|")) for halves in THEMES[name][2:])
        rows.append(
            {
                "text": f"{first}, and {second}.",
                "theme": name,
                "channel": random.choice(["Web", "App", "Phone"], p=[0.5, 0.3, 0.2]),
                "date": pd.Timestamp("2026-01-05") + pd.Timedelta(days=day),
            }
        )
    return pd.DataFrame(rows)


def named_model(table: pd.DataFrame) -> TopicModel:
    """Each topic takes the name and the parent of its commonest theme."""
    model = TopicModel(num_topics=len(THEMES)).fit(table["text"])
    themes = table["theme"].groupby(model.assign(table["text"])["topic_id"])
    names = themes.agg(lambda theme: theme.mode()[0]).to_dict()
    model.rename_topics(names)
    return model.group_topics({topic: THEMES[name][0] for topic, name in names.items()})


def write(model: TopicModel, table: pd.DataFrame, folder: Path) -> None:
    model.write_results(
        table["text"],
        folder,
        groups=table["channel"],
        times=table["date"],
        title="Support tickets, first quarter",
    )


def draw_report(page: Page, folder: Path, topic: int) -> None:
    page.set_viewport_size({"width": 1280, "height": 1320})
    page.goto(f"{(folder / 'report.html').as_uri()}#topic-{topic}")
    page.wait_for_selector("text=Share by week")
    page.evaluate("scrollTo({top: 0, behavior: 'instant'})")
    page.screenshot(path=IMAGES / "report.png")


def draw_editor(page: Page, folder: Path, topic: int) -> None:
    with editor_of(folder) as address:
        page.set_viewport_size({"width": 1240, "height": 640})
        page.goto(f"{address}#topic-{topic}")
        page.click("article.open .actions button:text-is('Split')")
        page.wait_for_selector("#preview:not([aria-busy]) .moves")
        page.screenshot(path=IMAGES / "editor.png")


def main() -> None:
    table = tickets()
    model = named_model(table)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        write(model, table, report := Path(scratch, "quarter"))
        draw_report(page, report, model.topic_names_.index("Charged twice"))

        # Something for the editor to split.
        model.merge_topics(["Late deliveries", "Damaged goods"])
        model.rename_topics({"Late deliveries": "Parcels"})
        write(model, table, merged := Path(scratch, "shop"))
        draw_editor(page, merged, model.topic_names_.index("Parcels"))


if __name__ == "__main__":
    main()
