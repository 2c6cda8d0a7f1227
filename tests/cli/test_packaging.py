"""The package works when installed, away from the checkout."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from commands import QUICK, RUN_FILES, TEXTS, names_in, pip_install, python

pytestmark = pytest.mark.packaging

ROOT = Path(__file__).parents[2]
MODULE = 'runpy.run_module("topicgraph.run", run_name="__main__", alter_sys=True)'
# A command, and at its exit where its modules, YAML files and assets came from.
TRACED = """
import atexit, runpy, sys

@atexit.register
def show_loaded():
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "topicgraph" and not name.endswith("_propagate"):  # PyG's
            print("loaded", module.__file__)
"""


def data_files(conf, assets):
    found = [(conf, "**/*.yaml"), (assets, "*")]
    return {path.relative_to(folder) for folder, pattern in found for path in folder.glob(pattern)}


def run_from(target, command, *arguments):
    env = os.environ | {"PYTHONPATH": str(target)}
    printed = python("-c", TRACED + command, *arguments, env=env)
    loaded = {Path(line[7:]) for line in printed.splitlines() if line.startswith("loaded ")}
    assert target / "topicgraph/conf/__init__.py" in loaded
    assert target / "topicgraph/report/__init__.py" in loaded
    assert not [path for path in loaded if not path.is_relative_to(target)]


def check_installed(requirement, target):
    pip_install(requirement, target)
    run_from(target, MODULE, "-m", *TEXTS, *QUICK, "output_dir=out")
    assert names_in("out/0") > RUN_FILES
    assert "sweep.html" in names_in("out")
    [launcher] = (target / "bin").glob("topicgraph*")
    script = f"runpy.run_path({str(launcher)!r}, run_name='__main__')"
    run_from(target, script, "fit", "texts.csv", "--encoder", "none", "--out", "fitted")
    of_a_workbook = {"results.xlsx", "rows.parquet", "mentions.csv"}
    assert names_in("fitted") == RUN_FILES - {"checkpoint.safetensors"} | of_a_workbook


def test_a_wheel_built_from_the_sdist_runs(tmp_path):
    # A build writes into its source folder, and would trust an earlier build's list of files.
    source, litter = tmp_path / "source", (".*", "*.egg-info", "build", "outputs", "multirun")
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(*litter, "shared", "__pycache__"))
    python("-m", "build", "--no-isolation", "--outdir", "dist", source)
    [wheel] = Path("dist").glob("*.whl")
    check_installed(wheel, tmp_path / "site")
    package = tmp_path / "site/topicgraph"
    assert data_files(package / "conf", package / "report/assets") == data_files(
        source / "conf", source / "src/topicgraph/report/assets"
    )
    assert (package / "py.typed").exists()


def test_an_install_from_a_git_url_runs(tmp_path):
    if not ((ROOT / ".git").exists() and shutil.which("git")):
        pytest.skip("needs git, and the sources as a git checkout")
    commit = subprocess.check_output(["git", "-C", ROOT, "rev-parse", "HEAD"], text=True).strip()
    check_installed(f"git+{ROOT.as_uri()}@{commit}", tmp_path / "site")
