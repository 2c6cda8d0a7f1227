"""File and column names, which Hydra's grammar was not made for."""

import re
import shlex

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException

from topicgraph.errors import TopicGraphError

_MULTIRUN = ("-m", "--multirun")
_NAME_KEY = re.compile(r"\+*(\w+\.(path|\w+_column)|\w+_dir|metrics\.\w+|sentence_encoder)")


def check_arguments(arguments: list[str]) -> list[str]:
    """The arguments as Hydra should get them, or an error that shows how to quote one."""
    # argparse takes -m only before the overrides; people also put it after them.
    flags = [argument for argument in arguments if argument in _MULTIRUN]
    is_sweep = bool(flags) or "hydra.mode=MULTIRUN" in arguments
    rest = [argument for argument in arguments if argument not in _MULTIRUN]
    return flags + [_check(argument, is_sweep) for argument in rest]


def quoted(key: str, value: str) -> str:
    """The override that gives ``key`` exactly this text."""
    value = re.sub(r"(\\*)\$\{", r"\1\1\\${", value)  # or it would be an interpolation
    value = re.sub(r'(\\*)("|$)', lambda m: m[1] * 2 + ('\\"' if m[2] else ""), value)
    return f'{key}="{value}"'


def _check(argument: str, is_sweep: bool) -> str:
    key, equals, value = argument.partition("=")
    if not equals or key.startswith("-"):
        return argument
    fix = f"Quote it twice, for Hydra and for the shell: {shlex.quote(quoted(key, value))}"
    try:
        override = OverridesParser.create().parse_overrides([argument])[0]
    except HydraException:
        raise TopicGraphError(f"Hydra cannot read the value of {key}. {fix}") from None
    if override.is_sweep_override():
        if not is_sweep:
            raise TopicGraphError(
                f"{key} has several values, which needs -m for a sweep.\nIs it one value? {fix}"
            )
        if key == "output_dir":
            raise TopicGraphError(f"A sweep has one output_dir, with a folder a job. {fix}")
    elif _NAME_KEY.fullmatch(key) and not isinstance(override.value(), str | None):
        return quoted(key, value)  # A name such as 2024.10, true or [draft] stays as typed.
    return argument
