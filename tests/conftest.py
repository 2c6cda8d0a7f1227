import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache, and download no corpus."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOPICGRAPH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("TOPICGRAPH_OFFLINE", "1")
        yield


@pytest.fixture(scope="session")
def data_dir():
    """The folder of public corpora. Its tests skip without it, except in CI."""
    folder = os.environ.get("TOPICGRAPH_DATA")
    if folder and (Path(folder) / "bench").is_dir():
        return Path(folder)
    reason = "needs the public corpora: set TOPICGRAPH_DATA to their folder"
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
