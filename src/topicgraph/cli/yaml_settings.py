"""The settings' defaults, which stand in the YAML files of conf/."""

from importlib.resources import files
from typing import Any

import yaml


def settings_in(name: str) -> dict[str, Any]:
    content = yaml.safe_load(files("topicgraph.conf").joinpath(f"{name}.yaml").read_text("utf-8"))
    return {key: value for key, value in content.items() if key not in ("defaults", "hydra")}


def fixed_settings(command: str) -> dict[str, Any]:
    return settings_in(command) | settings_in("command") | {"trainer": settings_in("trainer/auto")}
