"""The files of a folder or a pattern, each to be read by itself."""

import glob
import os
import re
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path

from topicgraph.errors import TopicGraphError
from topicgraph.io.own_results import own_results, skipped_note
from topicgraph.wording import hint

# Spark leaves _SUCCESS, _temporary/ and .crc files beside its parts, and Excel leaves ~$ files.
# WhatsApp's _chat.txt is a part.
_NOT_PART = re.compile(r"\.|~\$|_(?!chat\b)")
_NOTES = (".md", ".yaml", ".yml")


def is_pattern(path: str | os.PathLike[str]) -> bool:
    """A file that is really called ``data[1].csv`` is none."""
    name = os.path.expanduser(path)
    return not os.path.exists(name) and glob.escape(name) != name


def find_parts(
    where: str | os.PathLike[str], output: Path, say: Callable[[str], object] = lambda note: None
) -> dict[str, Path]:
    """Each file, under a name for its results: its path below the folder that all of them share.

    The files of the ``output`` folder are none, unless that is where the search begins. Nor are
    other results of ours, which is told to ``say``, unless a pattern asks for nothing else.
    """
    name = os.path.expanduser(where)
    if not is_pattern(name):
        name = os.path.join(glob.escape(name), "**") if os.path.isdir(name) else glob.escape(name)
    start = Path(*takewhile(lambda part: glob.escape(part) == part, Path(name).parent.parts))
    is_apart = not start.resolve().is_relative_to(output.resolve())
    paths = [
        path.absolute()
        for path in map(Path, sorted(glob.glob(name, recursive=True)))
        if path.is_file()
        and path.suffix.lower() not in _NOTES
        and not any(map(_NOT_PART.match, path.relative_to(start).parts))
        and not (is_apart and path.resolve().is_relative_to(output.resolve()))
    ]
    ours = own_results(paths, start.absolute())
    if ours and (len(ours) < len(paths) or not is_pattern(where)):
        say(skipped_note([os.path.relpath(path, start) for path in ours]))
        paths = [path for path in paths if path not in ours]
    if not paths:
        raise TopicGraphError(f"No file matches {where}. ", hint("Check {dataset.path}."))
    top = os.path.commonpath([path.parent for path in paths])
    whole = ["-".join(path.relative_to(top).parts) for path in paths]
    for names in ([Path(name.removesuffix(".gz")).stem for name in whole], whole):
        if len({name.casefold() for name in names}) == len(paths):
            return dict(zip(names, paths, strict=True))
    return {f"{n}-{name}": path for n, (name, path) in enumerate(zip(whole, paths, strict=True))}
