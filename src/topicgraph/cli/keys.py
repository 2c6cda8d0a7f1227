"""Which settings there are, according to the YAML files."""

import difflib
from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from omegaconf import DictConfig, OmegaConf

from topicgraph.cli.yaml_settings import fixed_settings, settings_in
from topicgraph.errors import TopicGraphError

# A model, a reader and a source of vectors each check their own settings.
_OPEN_GROUPS = ("dataset", "model", "word_vectors")
_GROUPS = {"config": _OPEN_GROUPS, "predict": ("dataset",)}


def _keys(settings: dict[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in settings.items():
        yield from _keys(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


def _owners() -> dict[str, list[str]]:
    """For each setting of a group, the choices that have it, such as ``model=dwgtm``."""
    from topicgraph.models.registry import BUILT_IN

    owners: dict[str, list[str]] = {}
    for group in _OPEN_GROUPS:
        names = sorted(path.name for path in files("topicgraph.conf").joinpath(group).iterdir())
        for choice in (name.removesuffix(".yaml") for name in names if name.endswith(".yaml")):
            for key in settings_in(f"{group}/{choice}"):
                owners.setdefault(f"{group}.{key}", []).append(f"{group}={choice}")
    order = [f"model={name}" for name in BUILT_IN]  # The main models first.
    return {key: [c for c in order if c in found] or found for key, found in owners.items()}


def explain_unknown(key: str) -> str:
    """What to write instead of a setting that the config does not have."""
    owners = _owners()
    if choices := owners.get(key):
        needed = "dataset=file" if "dataset=file" in choices else " or ".join(choices)
        if key.startswith("dataset."):
            return f"{key} needs {needed}: add that to the command."
        return f"{key} needs {needed}, in python -m topicgraph.run."
    known = [*_keys(fixed_settings("config")), *_keys(fixed_settings("predict")), *owners]
    others = [name for name in known if name != key]
    same_name = [name for name in others if name.split(".")[-1] == key.split(".")[-1]]
    longer = [name for name in others if name.startswith(f"{key}_")]  # model_dir, for model
    same_name = longer or same_name
    close = [] if key in known else same_name or difflib.get_close_matches(key, others, 1, 0.7)
    fix = f"Did you mean {close[0]}?" if close else "Run with --help to see the settings."
    return f"This command has no setting {key}. {fix}"


def plain_config(config: DictConfig, command: str) -> dict[str, Any]:
    """The resolved settings. Hydra lets ``+`` add any key and ``~`` remove one; we do not."""
    plain: Any = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    groups = _GROUPS[command]
    given = list(_keys({key: value for key, value in plain.items() if key not in groups}))
    expected = list(_keys(fixed_settings(command)))
    missing = [key for key in expected if key not in given]
    missing += [group for group in groups if not isinstance(plain.get(group), dict)]
    if missing:
        raise TopicGraphError(f"{missing[0]} is missing: a setting can be changed, not removed.")
    if unknown := [key for key in given if key not in expected]:
        raise TopicGraphError(explain_unknown(unknown[0]))
    return plain
