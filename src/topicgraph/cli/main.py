"""``topicgraph``: the command with ordinary flags. They become a config, as Hydra would compose."""

import argparse
import atexit
import datetime
import gc
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from topicgraph.cli.flags import FLAGS, build_parser
from topicgraph.cli.voices import FlagVoice
from topicgraph.errors import TopicGraphError
from topicgraph.support.defaults import RECOMMENDED
from topicgraph.wording import speaking, worded

_FILES = {"workbook": True, "doc_topics": None}


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")
    with speaking(FlagVoice()):
        _parse_and_run(arguments)


def _parse_and_run(arguments: Sequence[str] | None) -> None:
    parser = build_parser()
    try:
        given = parser.parse_args(arguments)
        if given.command is None:
            return parser.print_help()
        _run(given)
    except TopicGraphError as error:
        sys.exit(f"Error: {worded(error.message)}")
    except OSError as error:
        sys.exit(f"Error: Cannot use {error.filename or 'a file'}: {error.strerror or error}.")
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)
        sys.exit(130)


def _run(given: argparse.Namespace) -> None:
    # Imports and rows make millions of objects and few cycles. Looking for them is slow.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    from topicgraph.cli import jobs  # Deferred, for a quick --help.

    config = _fit_config(given) if given.command == "fit" else _later_config(given)
    for key, value in vars(given).items():
        if key != "model" and key in (flag.key for flag in FLAGS):
            _set(config, key, value)
    if given.command == "open":
        from topicgraph.cli.opening import open_editor

        return open_editor(config, getattr(given, "port", 0), getattr(given, "in_browser", True))
    dated = datetime.datetime.now().strftime("outputs/%Y-%m-%d/%H-%M-%S-%f")
    folder = Path(config["output_dir"] or dated).expanduser().absolute()
    if "model_dir" in config and jobs.holds_model(folder, config):
        raise TopicGraphError(
            f"{folder} holds the model that is read, which stays as it is: choose another --out."
        )
    made = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        if given.command == "fit":
            jobs.claim_for_fit(config, folder, config["overwrite"])
        getattr(jobs, given.command)(config, folder)
    finally:
        with suppress(OSError):  # A run that has written nothing leaves nothing.
            for path in made:
                path.rmdir()


def _fit_config(given: argparse.Namespace) -> dict[str, Any]:
    from topicgraph.cli.yaml_settings import fixed_settings, settings_in
    from topicgraph.models.registry import model_options

    name = getattr(given, "model", RECOMMENDED).strip().lower()
    dataset = settings_in("dataset/lee" if given.file is None else "dataset/file")
    if given.file is not None:
        dataset["path"] = given.file
    elif flags := [f.name for f in FLAGS if f.key.startswith("dataset.") and f.key in given]:
        raise TopicGraphError(f"{flags[0]} needs a file, as in: topicgraph fit tickets.csv")
    model = {"name": name, "num_topics": None, **model_options(name, {})}
    groups = {"model": model, "dataset": dataset, "word_vectors": {"name": "auto"}}
    config = fixed_settings("config") | groups
    return config | {"report": config["report"] | _FILES}


def _later_config(given: argparse.Namespace) -> dict[str, Any]:
    from topicgraph.cli.yaml_settings import fixed_settings, settings_in
    from topicgraph.store.runs import open_run

    run = Path(given.run).expanduser()
    config = fixed_settings("predict") | {"dataset": settings_in("dataset/file")}
    config["model_dir"] = str((run / "model" if (run / "model").is_dir() else run).absolute())
    config["report"] |= _FILES
    if given.command in ("edit", "open"):  # It is the same run again.
        earlier = open_run(run.absolute().parent if (run / "model.json").is_file() else run)
        config["report"] = {
            key: earlier.report.get(key, now) for key, now in config["report"].items()
        }
        config["report"]["workbook"] = True
        config["dataset"] = earlier.dataset or config["dataset"]
    else:
        config["dataset"]["path"] = given.file
    return config | {"scheduler": None} if given.command == "predict" else config


def _set(config: dict[str, Any], key: str, value: Any) -> None:
    if key == "dataset.text_column" and len(value) == 1:
        value = value[0]
    *section, name = key.split(".")
    (config[section[0]] if section else config)[name] = value
