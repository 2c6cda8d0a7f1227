import inspect
import json
from importlib.resources import files

import pytest
from hydra import compose, initialize_config_module

from topicgraph import TopicModel
from topicgraph.cli.inputs import _reader
from topicgraph.cli.jobs import estimator_params
from topicgraph.cli.keys import plain_config
from topicgraph.fitting.settings import Settings
from topicgraph.models.registry import BUILT_IN, model_options


def choices(group):
    names = (path.name for path in files("topicgraph.conf").joinpath(group).iterdir())
    return sorted(name.removesuffix(".yaml") for name in names if name.endswith(".yaml"))


def composed(*overrides):
    with initialize_config_module("topicgraph.conf", version_base="1.3"):
        return plain_config(compose("config", list(overrides)), "config")


@pytest.mark.parametrize(
    "choice",
    [
        f"{group}={name}"
        for group in ("model", "dataset", "trainer", "word_vectors", "experiment")
        for name in choices(group)
    ],
)
def test_every_config_gives_valid_settings(choice):
    config = composed(choice, "trainer.device=cpu")
    settings = Settings.from_params(estimator_params(config, None))
    assert settings.model == config["model"]["name"]
    assert callable(_reader(config["dataset"]))


def test_the_command_has_the_estimators_defaults():
    params, defaults = estimator_params(composed(), None), TopicModel("spectral").get_params()
    assert params.pop("word_vectors") == {"name": defaults.pop("word_vectors")}
    assert {key for key in defaults if params[key] != defaults[key]} == {"model_options", "verbose"}


def test_every_model_has_a_config():
    assert choices("model") == sorted(BUILT_IN)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_models_config_has_its_constructors_defaults(name):
    defaults = json.loads(json.dumps(model_options(name, {})))  # Tuples become lists.
    assert composed(f"model={name}")["model"] == {"name": name, "num_topics": None, **defaults}


@pytest.mark.parametrize("name", choices("dataset"))
def test_a_datasets_config_has_its_readers_defaults(name):
    reader = _reader(composed(f"dataset={name}")["dataset"])
    parameters = inspect.signature(reader.func).parameters.values()
    assert reader.keywords == {
        p.name: None if p.default is p.empty else p.default for p in parameters
    }
