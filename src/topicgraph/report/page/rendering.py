"""A template to one HTML file that needs nothing else.

Users' text enters the markup only through Jinja's autoescape, and the scripts only as JSON.
"""

import os
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING, Any

from topicgraph import __version__
from topicgraph.support.files import atomic_path, cache_dir
from topicgraph.text.strings import counted
from topicgraph.wording import worded

if TYPE_CHECKING:
    from jinja2 import BytecodeCache, Environment

# Each is dark enough to carry white text, and unlike the one before it.
COLOURS = (
    "#2563a8",
    "#c2410c",
    "#0f7b62",
    "#9333a0",
    "#946005",
    "#0e7490",
    "#be2f55",
    "#4d7c1f",
    "#5b4bc4",
    "#7c5244",
)


def write_page(template: str, content: dict[str, Any], path: Path) -> None:
    with atomic_path(path) as scratch:
        scratch.write_bytes(render(template, content))


def render(template: str, content: dict[str, Any], *packages: str) -> bytes:
    """``packages`` have further ``assets``, which may build on the report's."""
    environment = _environment("topicgraph.report", *packages)
    return environment.get_template(template).render(content).encode(errors="replace")


def compile_templates() -> None:
    """So that the first page need not wait for it."""
    environment = _environment("topicgraph.report")
    for name in environment.list_templates(extensions=["html"]):
        environment.get_template(name)


@cache
def _environment(*packages: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
    from markupsafe import Markup

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package, "assets") for package in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        bytecode_cache=_compiled_templates(),
    )
    assets = {
        file.name: file for package in packages for file in (files(package) / "assets").iterdir()
    }
    environment.filters.update(counted=counted, percent=_percent, number="{:,}".format)
    environment.globals.update(
        asset=lambda name: Markup(assets[name].read_text(encoding="utf-8")),
        has_asset=assets.__contains__,
        version=__version__,
        worded=worded,
    )
    compact = {"separators": (",", ":"), "allow_nan": False, "ensure_ascii": False}
    environment.policies["json.dumps_kwargs"] = compact
    return environment


def _compiled_templates() -> "BytecodeCache":
    """Compiling them takes longer than rendering. A cache that fails only costs that time."""
    from jinja2.bccache import Bucket, FileSystemBytecodeCache

    class Cache(FileSystemBytecodeCache):
        def load_bytecode(self, bucket: Bucket) -> None:
            with suppress(Exception):  # A damaged file raises whatever pickle does.
                super().load_bytecode(bucket)

        def dump_bytecode(self, bucket: Bucket) -> None:
            with suppress(OSError):
                os.makedirs(self.directory, exist_ok=True)
                super().dump_bytecode(bucket)

    return Cache(str(cache_dir() / "templates"), f"{__version__}-%s")


def _percent(share: float) -> str:
    """Never rounded to none or to all."""
    if 0 < share < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < share < 1 else f"{share:.1%}"
