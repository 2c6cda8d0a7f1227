"""Installed plugins' YAML files, added to Hydra's search path."""

from importlib.metadata import entry_points

from hydra.core.config_search_path import ConfigSearchPath
from hydra.core.plugins import Plugins
from hydra.plugins.search_path_plugin import SearchPathPlugin


class PluginConfigs(SearchPathPlugin):
    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        for plugin in entry_points(group="topicgraph.configs"):
            search_path.append(plugin.name, f"pkg://{plugin.module}")


def register_plugin_configs() -> None:
    """Hydra's own discovery, a ``hydra_plugins`` package, misses editable installs."""
    Plugins.instance().register(PluginConfigs)
