"""What the commands do once their arguments have become a config: they call ``TopicModel``."""

import json
import math
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from topicgraph.cli.inputs import read_dataset, read_in_chunks
from topicgraph.cli.later_files import read_as_before
from topicgraph.datasets import Records
from topicgraph.errors import TopicGraphError, TopicGraphWarning
from topicgraph.estimator import TopicModel
from topicgraph.fitting.carried import Carried, named_columns
from topicgraph.fitting.fit import timed
from topicgraph.io.parts import find_parts, is_pattern
from topicgraph.io.table import EmptyFileError
from topicgraph.jobs.report_settings import ReportSettings
from topicgraph.models.registry import trains
from topicgraph.store.folder import claim_folder
from topicgraph.store.ownership import check_inputs
from topicgraph.store.plans import Plan, inputs_of
from topicgraph.store.run_files import CHECKPOINT, LABEL_FILES
from topicgraph.store.runs import open_run
from topicgraph.support.checks import check_value
from topicgraph.text.masking import mask
from topicgraph.text.strings import one_line
from topicgraph.topics.naming.chat_server import ChatServer
from topicgraph.wording import hint, worded

Config = dict[str, Any]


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
    return TopicModel().set_params(**params, **config["text"], **config["trainer"]).get_params()


def claim_for_fit(config: Config, folder: Path, may_replace: bool) -> Path:
    """Refuse the folder before a long file is read, and before several ranks start to train."""
    files = ReportSettings.checked(config["report"], Carried()).files()
    plan = Plan(may_replace, files | {"config.yaml", CHECKPOINT}, inputs_of(config))
    return claim_folder(folder, plan)


def fit(config: Config, folder: Path, in_sweep: bool = False, resumes: bool = False) -> None:
    """A sweep ends with one table, and its jobs share their documents."""
    model = TopicModel(**estimator_params(config, folder))
    # A wrong setting is told before a long file is read.
    streams = model._settings().texts_needed < math.inf and not in_sweep
    timings: dict[str, float] = {}
    with timed(timings, "read"):
        dataset = config["dataset"]
        docs = read_in_chunks(dataset) if streams else read_dataset(json.dumps(dataset))
    options = {"timings": timings, "summary": not in_sweep, **config["metrics"]}
    _write_results(model, docs, config, folder, fit=True, resumes=resumes, **options)


def predict(config: Config, folder: Path) -> None:
    model, dataset = load_for(config), config["dataset"]
    carried = model._up_to_date().carried
    if not (config["scheduler"] or is_pattern(dataset["path"])):
        chunks, _ = _new_documents(config, carried)
        return _write_results(model, chunks, config, folder, new=True)
    for path in find_parts(dataset["path"], folder).values():
        with suppress(EmptyFileError):
            first = config | {"dataset": dataset | {"path": path}}
            for note in map(worded, _new_documents(first, carried)[1]):
                print(one_line(mask(note) if config["report"]["mask"] else note, 1000))
            dataset |= named_columns(first["dataset"])
            break
    reading = {key: value for key, value in dataset.items() if key not in ("_target_", "path")}
    options = {"overwrite": config["overwrite"], "config": config, **config["report"]}
    model.write_parts(
        dataset["path"], folder, scheduler=config["scheduler"], reading=reading, **options
    )


def label(config: Config, folder: Path) -> None:
    """Without columns to report on, and beside the model that is read, only the rows' files."""
    model, chunks = load_for(config), read_in_chunks(config["dataset"])
    roles = ("group", "time", "label", "score")
    columns = [config["dataset"].get(f"{role}_column") for role in roles]
    needs_report = config["tone"] or any(name is not None for name in columns)
    if needs_report and not holds_model(folder, config):
        return _write_results(model, chunks, config, folder, new=True)
    if needs_report:
        print("There is no report, since it would replace the model's: choose another output_dir.")
    # The chunks do not say which file they come from.
    check_inputs(folder, LABEL_FILES, inputs_of(config))
    model.write_labels(chunks, folder, overwrite=config["overwrite"], **config["report"])


def update(config: Config, folder: Path) -> None:
    model = load_for(config)
    chunks, _ = _new_documents(config, model._up_to_date().carried)
    _write_results(model, chunks, config, folder, update=True)


def edit(config: Config, folder: Path) -> None:
    source = Path(config["model_dir"]).parent
    model = load_for(config).apply_workbook(source)
    run = open_run(source)
    _write_results(model, run.chunks(), config, folder, new=run.is_new)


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


def load_for(config: Config) -> TopicModel:
    """No setting of a command makes a model give up what it has kept private."""
    if config["model_dir"] is None:
        raise TopicGraphError(
            hint("Say which model to use: set {model_dir} to a run's model folder.")
        )
    model = TopicModel.load(str(config["model_dir"]), device=config["trainer"]["device"])
    carried = model._state().carried
    if carried.mask:
        config["report"]["mask"] = True
    if not carried.examples:
        config["report"]["examples"] = False
    if config["tone"] is not None:
        model.set_params(tone=config["tone"])
    return model.set_params(verbose=True)


def _write_results(
    model: TopicModel,
    docs: Records | Iterator[Records],
    config: Config,
    folder: Path,
    **options: Any,
) -> None:
    overwrite = options.pop("resumes", False) or config["overwrite"]
    options |= config["report"] | {"namer": _namer(**config["namer"]), "overwrite": overwrite}
    options["coded"] = None if config.get("coded") is None else str(config["coded"])
    with warnings.catch_warnings(action="ignore", category=TopicGraphWarning):
        model.write_results(docs, folder, config=config, **options)


def _namer(url: str | None, model: str | None) -> ChatServer | None:
    if (url is None) != (model is None):
        raise TopicGraphError(hint("{namer.url} and {namer.model} go together: give both."))
    return None if url is None else ChatServer(str(url), str(model))
