"""Starting Hydra, and ending a user's mistake with a message instead of a traceback."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hydra.errors import HydraException, MissingConfigException
from omegaconf.errors import GrammarParseError, InterpolationResolutionError, OmegaConfBaseException

import topicgraph.cli.output_folder  # noqa: F401  (registers the resolver that conf/command.yaml uses)
from topicgraph.cli.arguments import check_arguments, for_shell
from topicgraph.cli.keys import explain_unknown
from topicgraph.cli.plugins import register_plugin_configs
from topicgraph.cli.voices import HydraVoice
from topicgraph.errors import TopicGraphError
from topicgraph.wording import speaking, worded

USER_ERRORS = (TopicGraphError, HydraException, OmegaConfBaseException, OSError)
_SHOW_TRACEBACK = os.environ.get("HYDRA_FULL_ERROR") == "1"


def describe(error: BaseException) -> str:
    """One or two lines about one of ``USER_ERRORS``."""
    if isinstance(error, MissingConfigException) and error.options:
        group, _, name = str(error.missing_cfg_file).rpartition("/")
        own = " For a file of your own: dataset=file dataset.path=..." * (group == "dataset")
        return f"There is no {group} called '{name}'. Choose from: {', '.join(error.options)}.{own}"
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}. Check the path, or output_dir."
    if isinstance(error, TopicGraphError):
        return worded(error.message)
    if isinstance(error, OSError):
        return str(error)
    first_line = str(error).strip().partition("\n")[0]
    if isinstance(error, InterpolationResolutionError | GrammarParseError):
        return (
            f"Hydra reads ${{...}} as another setting's value, and cannot here: {first_line}\n"
            f"If it is part of a name, escape it, as in {for_shell('dataset.path', 'a${b}.csv')}."
        )
    if unknown := re.match(r"Could not override '([^']*)'", first_line):
        return explain_unknown(unknown[1])
    return f"{first_line}\nSettings are written key=value; run with --help to see them."


@contextmanager
def short_errors() -> Iterator[None]:
    """A job needs this too: Hydra adds a line of its own to an exception, but not to an exit."""
    with speaking(HydraVoice()):
        try:
            yield
        except USER_ERRORS as error:
            if _SHOW_TRACEBACK:
                raise
            sys.exit(f"Error: {describe(error)}")


def launch(main: Callable[[], None]) -> None:
    """Run a Hydra command."""
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then leaves the reporting to us.
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    try:
        with short_errors():
            sys.argv[1:] = check_arguments(sys.argv[1:])
            register_plugin_configs()
            main()
    except KeyboardInterrupt as stop:
        print(f"Stopped. {stop}".strip(), file=sys.stderr)
        sys.exit(130)
