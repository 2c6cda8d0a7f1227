"""Starting Hydra, and ending a user's mistake with a message instead of a traceback."""

import os
import re
import sys
from collections.abc import Callable

from hydra.errors import HydraException, MissingConfigException
from omegaconf.errors import OmegaConfBaseException

from topicgraph.cli.arguments import check_arguments
from topicgraph.cli.plugins import register_plugin_configs
from topicgraph.errors import TopicGraphError

USER_ERRORS = (TopicGraphError, HydraException, OmegaConfBaseException, OSError)


def describe(error: BaseException) -> str:
    """One or two lines about one of ``USER_ERRORS``."""
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}. Check the path, or output_dir."
    if isinstance(error, TopicGraphError | OSError):
        return str(error)
    if isinstance(error, MissingConfigException) and error.options:
        group, _, name = str(error.missing_cfg_file).rpartition("/")
        return f"There is no {group} called '{name}'. Choose from: {', '.join(error.options)}."
    first_line = str(error).strip().partition("\n")[0]
    if unknown := re.match(r"Could not override '([^']*)'", first_line):
        return (
            f"There is no setting {unknown[1]} for this model and dataset. Check its spelling "
            "with --help; dataset.path and the column settings need dataset=file."
        )
    return f"{first_line}\nRun with --help to see the settings."


def launch(main: Callable[[], None], then: Callable[[], None] = lambda: None) -> None:
    """Run a Hydra command. ``then`` follows it even if it fails."""
    show_traceback = os.environ.get("HYDRA_FULL_ERROR") == "1"
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then leaves the reporting to us.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        sys.argv[1:] = check_arguments(sys.argv[1:])
        register_plugin_configs()
        try:
            main()
        finally:
            then()
    except USER_ERRORS as error:
        if show_traceback:
            raise
        sys.exit(f"Error: {describe(error)}")
    except KeyboardInterrupt as stop:
        print(f"Stopped. {stop}".strip(), file=sys.stderr)
        sys.exit(130)
