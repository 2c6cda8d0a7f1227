import ast
import importlib
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from joblib import cpu_count

from commands import names_in, pip_install, python, read_json, read_rows, refusal, run
from topicgraph import TopicGraphError, TopicModel

PLUGIN = Path(__file__).parents[2] / "examples" / "plugin"
SETTINGS = ("model=pooled", "dataset=docstrings", "model.num_topics=5", "trainer.max_epochs=3")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugin")
    pip_install(shutil.copytree(PLUGIN, folder / "source"), folder / "site")
    return folder / "site"


@pytest.fixture(autouse=True)
def _empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    for name in [name for name in sys.modules if name.startswith("topicgraph_example")]:
        del sys.modules[name]


def test_a_plugins_model_trains_and_loads_while_it_is_installed(site):
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(site)
        assert "pooled" in run("--help")
        assert "model.channels" in refusal(*SETTINGS, "model.channels=0")
        run(*SETTINGS, "model.channels=16", "output_dir=out")
        run("model_dir=out/model", "dataset=docstrings", "output_dir=new", command="predict")
        assert TopicModel.load("out/model").model_options["channels"] == 16
    assert read_json("out/metrics.json")["nmi"] > 0.3
    assert read_rows("new/documents.csv") == read_rows("out/documents.csv")
    np.testing.assert_allclose(np.load("new/doc_topics.npy"), np.load("out/doc_topics.npy"))

    assert "no model called 'pooled'" in refusal("model=pooled")
    assert "install" in refusal("model_dir=out/model", "dataset=lee", command="predict")
    with pytest.raises(TopicGraphError, match="if a plugin provides it, install that"):
        TopicModel.load("out/model")


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_parallel_jobs_find_the_plugin_share_the_cores_and_are_summarized(site, launcher):
    chosen = [f"hydra/launcher={launcher}", *["hydra.launcher.n_jobs=2"] * (launcher == "joblib")]
    environment = {key: value for key, value in os.environ.items() if "NUM_THREADS" not in key}
    environment["PYTHONPATH"] = str(site)
    python("-m", "topicgraph.run", "-m", *chosen, *SETTINGS, "seed=0,1", env=environment)
    [folder] = Path("multirun").glob("*/*")
    assert [row["seeds"] for row in read_rows(folder / "sweep.csv")] == ["2"]
    for job in "01":
        metrics = read_json(folder / job / "metrics.json")
        assert metrics["model"] == "pooled"
        assert metrics["threads"] <= max(1, cpu_count() // 2)
    assert names_in() == {"multirun"}


def test_the_plugin_uses_only_public_names():
    trees = [ast.parse(path.read_text()) for path in PLUGIN.glob("topicgraph_example/*.py")]
    imports = [
        node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)
    ]
    ours = [node for node in imports if node.module.partition(".")[0] == "topicgraph"]
    assert ours
    for node in ours:
        assert {alias.name for alias in node.names} <= {
            *importlib.import_module(node.module).__all__
        }
