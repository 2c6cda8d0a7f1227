"""What is imported, and what is exported. `.importlinter` has the directions of the imports."""

import ast
import importlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

import topicgraph

ROOT = Path(topicgraph.__file__).parent

PUBLIC = {
    "": "TopicGraphError TopicModel",
    "datasets": "Records load_dataset read_chunks read_file",
    "graphs": "BitermGraphDataset biterm_graph cooccurrence_graph semantic_graph",
    "metrics": "Score accuracy c_v diversity lau_npmi nmi npmi perplexity purity tsc umass",
    "models": "Bags Documents EditableModel Inputs Model Placement Run Schedule Sizes "
    "TopicModule TrainingData WarmStart",
    "nn": "BitermGraphEncoder DirichletPrior MixtureDecoder NormalPrior ProductDecoder TopicHead "
    "TopicPosterior WordGraphEncoder gcn_adjacency",
}

ESTIMATOR = """
    components_ examples fit fit_transform get_feature_names_out health history_ load merge_topics
    audit suggest teach by_ drivers mentions
    predict rename_topics report save score to_pyldavis tokenize top_words topic_names_ topics_table
    transform vocabulary_ assign drop_topics group_topics topic_ids_ topic_parents_ write_labels
    write_results add_topic apply_workbook correct name_topics new_topic_ids_ quiet_topic_ids_
    split_topic update write_parts
"""


def imports():
    """Each import anywhere in a file: the file, its part, and the dotted name as a list."""
    for path in sorted(ROOT.rglob("*.py")):
        part = path.relative_to(ROOT).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{path} has a relative import"
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for alias in node.names:
                    yield path.name, part, (prefix + alias.name).split(".")


def test_no_module_imports_a_pickler():
    picklers = {"pickle", "cloudpickle", "dill", "shelve", "marshal"}
    assert [(file, name) for file, _, name in imports() if name[0] in picklers] == []


@pytest.mark.parametrize("folder", ["", *sorted(p.parent.name for p in ROOT.glob("*/__init__.py"))])
def test_public_names_are_those_promised(folder):
    package = importlib.import_module(f"topicgraph.{folder}".rstrip("."))
    names = vars(package).get("__all__", [])
    assert sorted(names) == PUBLIC.get(folder, "").split()
    assert all(hasattr(package, name) for name in names)


def test_the_estimators_public_names_are_those_promised():
    classes = [c for c in topicgraph.TopicModel.__mro__ if c.__module__.startswith("topicgraph")]
    names = {name for c in classes for name in vars(c) if not name.startswith("_")}
    assert {name for name in names if not name.endswith("_request")} == set(ESTIMATOR.split())


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, topicgraph; print(*{'torch', 'hydra', 'sklearn'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


def test_the_estimator_the_readers_and_the_scores_load_no_torch():
    parts = ", ".join(
        f"topicgraph.{p}" for p in ("datasets", "discovery.recipe", "metrics", "models")
    )
    code = f"import sys, {parts}; from topicgraph import TopicModel; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["False"]


def test_no_two_files_have_one_name():
    names = [path.name for path in ROOT.rglob("*.py") if path.name != "__init__.py"]
    assert len(names) == len(set(names))


@pytest.mark.parametrize("chosen", [None, "0"])
def test_telemetry_is_off_before_its_library_is_imported_unless_the_user_chose(chosen):
    names = ["ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "DISABLE_SAFETENSORS_CONVERSION"]
    env = {name: value for name, value in os.environ.items() if name not in names}
    env |= dict.fromkeys(names, chosen) if chosen else {}
    # A worker may import any module first, without ever having seen the parent's environment.
    code = """if True:
        import os, sys, topicgraph.errors
        assert not {"onnxruntime", "huggingface_hub"} & sys.modules.keys()
        print(*map(os.environ.get, sys.argv[1:]))
    """
    found = subprocess.check_output([sys.executable, "-c", code, *names], env=env, text=True)
    assert found.split() == [chosen or "1"] * 3
