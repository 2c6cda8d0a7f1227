"""What a run may replace: our own files, as we left them, and none that it reads."""

import os
from collections.abc import Collection
from pathlib import Path

from topicgraph.errors import TopicGraphError
from topicgraph.io.own_results import is_our_page
from topicgraph.store.manifest import Files, is_unchanged, own_files
from topicgraph.store.pending_edits import refuse_pending_edits
from topicgraph.store.plans import Plan
from topicgraph.store.run_files import CHECKPOINT, WORKBOOK, is_among
from topicgraph.wording import Aside, Setting, hint


def check_plan(folder: Path, plan: Plan) -> Files:
    """Refuse whatever would lose something, and return our files in ``folder``.

    ``overwrite`` is advised last, and so only where it would work and lose nothing else.
    """
    own = own_files(folder)
    in_the_way = sorted(name for name in plan.files if os.path.lexists(folder / name))
    going = sorted({*in_the_way, *(name for name in own if is_among(name, plan.stale))})
    check_inputs(folder, going, plan.inputs)
    for name in in_the_way:
        if name not in own:
            raise TopicGraphError(
                f"{folder / name} is in the way, and no run of topicgraph wrote it. ",
                hint("Choose another {output_dir}, or move it."),
            )
    if going:
        refuse_pending_edits(folder, plan.applied_edits)
    for name in going:
        if name != WORKBOOK and not is_unchanged(folder, name, own):
            raise TopicGraphError(
                f"{folder / name} was changed after the run that wrote it. ",
                hint("Choose another {output_dir}, or move it."),
            )
    if own and not plan.may_replace:
        resume = Aside(", or ", Setting("trainer.resume", True), " to continue that run")
        raise TopicGraphError(
            f"{folder} holds an earlier result ({max(own)}). ",
            hint("Choose another {output_dir}, or add {overwrite=true} to replace it"),
            resume if list(own) == [CHECKPOINT] else "",
            ".",
        )
    return own


def check_inputs(folder: Path, names: Collection[str], inputs: Collection[Path]) -> None:
    for name in names:
        if _is_input(folder / name, folder, inputs):
            raise TopicGraphError(
                f"{folder / name} is an input of this run, and its results would replace it. ",
                hint("Choose another {output_dir}."),
            )


def refuse_foreign_page(path: Path) -> None:
    """An empty file loses nothing, and is what a program makes to reserve a name."""
    if path.is_file() and path.stat().st_size and not is_our_page(path):
        raise TopicGraphError(f"{path} is not a report of topicgraph. Choose another file name.")


def _is_input(path: Path, folder: Path, inputs: Collection[Path]) -> bool:
    """Under any name or link. Reading the results' own folder, or one above it, skips our files."""
    places = [path] if path.parent == folder else [path, path.parent]
    present = [place for place in places if place.exists()]
    return any(os.path.exists(one) and any(map(one.samefile, present)) for one in inputs)
