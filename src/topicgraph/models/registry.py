"""Models by name: ours, and those of installed plugins. Each is imported when it is asked for."""

import warnings
from collections.abc import Mapping
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any, cast

from topicgraph.errors import TopicGraphError
from topicgraph.models.protocol import Model
from topicgraph.support.checks import check_options, suggestion

BUILT_IN = {
    "distilled": "topicgraph.models.distilled.model:Distilled",
    "spectral": "topicgraph.models.neural.spectral:Spectral",
    "dwgtm": "topicgraph.models.neural.dwgtm:DWGTM",
    "graphbtm": "topicgraph.models.neural.graphbtm:GraphBTM",
    "prodlda": "topicgraph.models.neural.prodlda:ProdLDA",
    "nvdm": "topicgraph.models.neural.nvdm:NVDM",
    "nqtm": "topicgraph.models.neural.nqtm:NQTM",
    "etm": "topicgraph.models.neural.etm:ETM",
    "ecrtm": "topicgraph.models.neural.ecrtm:ECRTM",
    "tsctm": "topicgraph.models.neural.tsctm:TSCTM",
    "fastopic": "topicgraph.models.neural.fastopic:FASTopic",
    "lda": "topicgraph.models.classical.lda:LDA",
    "btm": "topicgraph.models.classical.btm:BTM",
    "dmm": "topicgraph.models.classical.dmm:DMM",
    "gpudmm": "topicgraph.models.classical.gpudmm:GPUDMM",
}
# Classes that were handed to this process, so that what it saved also loads in it.
_GIVEN: dict[str, type] = {}


def find_model(model: str | type) -> type:
    """A name may come from a file, so it is only ever a key, never something to import."""
    if not isinstance(model, str):
        _GIVEN[model_name(model)] = _require_model(model)
        return model
    if model in BUILT_IN:
        with warnings.catch_warnings():  # Importing PyG calls it, and torch 2.14 tells the user.
            warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated")
            return resolve_name(BUILT_IN[model])
    plugins = entry_points(group="topicgraph.models")
    if model not in plugins.names:
        if model in _GIVEN:
            return _GIVEN[model]
        raise TopicGraphError(
            f"There is no model called {model!r}; if a plugin provides it, install that, and if "
            "it is a class of your own, pass it as in TopicModel.load(path, model=MyModel). "
            + suggestion(model, [*BUILT_IN, *sorted(plugins.names)])
        )
    return _require_model(plugins[model].load())


def _require_model(model: object) -> type:
    if isinstance(model, type) and issubclass(model, Model):
        return model
    from topicgraph.training.module import TopicModule

    if isinstance(model, type) and issubclass(model, TopicModule):
        return model
    raise TopicGraphError(
        f"model={model!r} is not allowed: use a name, or a subclass of TopicModule or of Model."
    )


def model_name(model: str | type) -> str:
    """What a model is called in files and reports."""
    if isinstance(model, str):
        return model
    names = {target: name for name, target in BUILT_IN.items()}
    return names.get(f"{model.__module__}:{model.__qualname__}", model.__name__)


def trains(model: str | type) -> bool:
    """Whether a model takes training settings, as every network does."""
    return getattr(find_model(model), "trains", True)


def model_options(model: str | type, options: Mapping[str, object]) -> dict[str, Any]:
    """The model's complete options, so that a saved model outlives a change of defaults."""
    if "num_topics" in options:
        raise TopicGraphError("num_topics is an argument of its own: take it out of model_options.")
    complete = check_options(find_model(model).__init__, options, "model.")  # type: ignore[misc]
    if "embedding_channels" in options:
        raise TopicGraphError("model.embedding_channels follows from the vectors: leave it out.")
    complete.pop("embedding_channels", None)
    return complete


def build_model(model: str | type, options: Mapping[str, Any]) -> Model:
    """A model that has not been fitted."""
    found = find_model(model)
    if issubclass(found, Model):
        return found(**options)
    from topicgraph.models.neural.adapter import NeuralModel

    return NeuralModel(model_name(model), cast(Any, found), options)
