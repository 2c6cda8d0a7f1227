"""What the commands do once their arguments have become a config.

They run the same jobs as ``TopicModel``, which is left out since it would import scikit-learn.
"""

import json
import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from topicgraph.cli.inputs import read_dataset, read_in_chunks
from topicgraph.cli.later_files import read_as_before
from topicgraph.cli.loading import Config, load_for, order_for
from topicgraph.errors import TopicGraphError, TopicGraphWarning
from topicgraph.fitting.carried import Carried, named_columns
from topicgraph.fitting.fit import timed
from topicgraph.io.parts import find_parts, is_pattern
from topicgraph.io.records import Records
from topicgraph.io.table import EmptyFileError
from topicgraph.jobs.output import Order
from topicgraph.jobs.report_settings import ReportSettings
from topicgraph.jobs.results import Job, fit_settings, write_labels, write_parts
from topicgraph.jobs.scoring import Scoring
from topicgraph.jobs.typed_edits import apply_workbook
from topicgraph.models.registry import trains
from topicgraph.store.folder import claim_folder
from topicgraph.store.ownership import check_inputs
from topicgraph.store.plans import Plan, inputs_of
from topicgraph.store.run_files import CHECKPOINT, LABEL_FILES
from topicgraph.store.runs import open_run
from topicgraph.support.checks import check_value
from topicgraph.support.console import plain_console
from topicgraph.text.masking import mask
from topicgraph.text.strings import one_line
from topicgraph.topics.naming.chat_server import ChatServer
from topicgraph.wording import hint, worded


def estimator_params(config: Config, folder: Path | None) -> dict[str, Any]:
    """``TopicModel``'s arguments, under the names that the config has for them."""
    options = dict(config["model"])
    name = options.pop("name", None)
    params = {
        "model": name,
        "num_topics": options.pop("num_topics", None),
        "by": config["by"],
        "tone": config["tone"],
        "model_options": options,
        "seed_topics": None if config["codes"] is None else str(config["codes"]),
        "discover": not check_value("only_codes", config["only_codes"], bool),
        "word_vectors": config["word_vectors"],
        "sentence_encoder": config["sentence_encoder"],
        "random_state": config["seed"],
        "checkpoint_dir": folder if isinstance(name, str) and trains(name) else None,
        "verbose": True,
    }
    return params | config["text"] | config["trainer"]


def claim_for_fit(config: Config, folder: Path, may_replace: bool) -> Path:
    """Refuse the folder before a long file is read, and before several ranks start to train."""
    files = ReportSettings.checked(config["report"], Carried()).files()
    plan = Plan(may_replace, files | {"config.yaml", CHECKPOINT}, inputs_of(config))
    return claim_folder(folder, plan)


def fit(config: Config, folder: Path, in_sweep: bool = False, resumes: bool = False) -> None:
    """A sweep ends with one table, and its jobs share their documents."""
    params = estimator_params(config, folder)
    settings = fit_settings(params)  # A wrong setting is told before a long file is read.
    streams = settings.texts_needed < math.inf and not in_sweep
    timings: dict[str, float] = {}
    with timed(timings, "read"):
        dataset = config["dataset"]
        docs = read_in_chunks(dataset) if streams else read_dataset(json.dumps(dataset))
    order = order_for(config, folder, params)
    _run(
        docs,
        replace(order, overwrite=resumes or order.overwrite),
        fitted=None,
        settings=settings,
        scoring=Scoring(**config["metrics"]),
        timings=timings,
        summary=not in_sweep,
    )


def predict(config: Config, folder: Path) -> None:
    model = load_for(config)
    dataset = config["dataset"]
    carried = model.fitted.carried
    order = order_for(config, folder, model.params)
    if not (config["scheduler"] or is_pattern(dataset["path"])):
        chunks, _ = _new_documents(config, carried)
        return _run(chunks, order, fitted=model.fitted, new=True)
    for path in find_parts(dataset["path"], folder).values():
        with suppress(EmptyFileError):
            first = config | {"dataset": dataset | {"path": path}}
            for note in map(worded, _new_documents(first, carried)[1]):
                print(one_line(mask(note) if config["report"]["mask"] else note, 1000))
            dataset |= named_columns(first["dataset"])
            break
    reading = {key: value for key, value in dataset.items() if key not in ("_target_", "path")}
    write_parts(model.fitted, dataset["path"], order, reading, config["scheduler"])


def label(config: Config, folder: Path) -> None:
    """Without columns to report on, and beside the model that is read, only the rows' files."""
    model = load_for(config)
    chunks = read_in_chunks(config["dataset"])
    order = order_for(config, folder, model.params)
    roles = ("group", "time", "label", "score")
    columns = [config["dataset"].get(f"{role}_column") for role in roles]
    needs_report = config["tone"] or any(name is not None for name in columns)
    if needs_report and not holds_model(folder, config):
        return _run(chunks, order, fitted=model.fitted, new=True)
    if needs_report:
        print("There is no report, since it would replace the model's: choose another output_dir.")
    # The chunks do not say which file they come from.
    check_inputs(folder, LABEL_FILES, inputs_of(config))
    write_labels(model.fitted, chunks, replace(order, config=None))


def update(config: Config, folder: Path) -> None:
    model = load_for(config)
    chunks, _ = _new_documents(config, model.fitted.carried)
    _run(chunks, order_for(config, folder, model.params), fitted=model.fitted, update=True)


def edit(config: Config, folder: Path) -> None:
    source = Path(config["model_dir"]).parent
    model = load_for(config, takes_edits=True)
    edited, notes = apply_workbook(model.fitted, source)
    plain_console().print(*notes, sep="\n", soft_wrap=True)
    run = open_run(source)
    order = order_for(config, folder, model.params)
    _run(run.chunks(), order, fitted=edited, new=run.is_new, streams_long=run.is_streamed)


def holds_model(folder: Path, config: Config) -> bool:
    model = Path(str(config["model_dir"])).expanduser().resolve()
    return model in (folder.resolve(), (folder / "model").resolve())


def _new_documents(config: Config, carried: Carried) -> tuple[Iterator[Records], list[str]]:
    """The chunks, and what to tell of the model's columns that the new file lacks."""
    chunks, taken, notes = read_as_before(config["dataset"], carried.columns)
    config["dataset"] |= taken
    if "time_column" in taken:
        config["report"]["period"] = config["report"]["period"] or carried.period
    return chunks, notes


def _run(docs: Records | Iterator[Records], order: Order, **task: Any) -> None:
    config = order.config or {}
    coded = None if config.get("coded") is None else str(config["coded"])
    job = Job(order=order, namer=_namer(**config["namer"]), coded=coded, **task)
    with warnings.catch_warnings(action="ignore", category=TopicGraphWarning):
        job.run(docs)


def _namer(url: str | None, model: str | None) -> ChatServer | None:
    if (url is None) != (model is None):
        raise TopicGraphError(hint("{namer.url} and {namer.model} go together: give both."))
    return None if url is None else ChatServer(str(url), str(model))
