"""One job of ``python -m topicgraph.run``."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from omegaconf import DictConfig, OmegaConf

from topicgraph.cli.folders import in_sweep, output_folder, refuse_earlier_result
from topicgraph.cli.inputs import read_dataset, read_scoring_files, terminal
from topicgraph.datasets import Records
from topicgraph.estimator import TopicModel
from topicgraph.files import atomic_path
from topicgraph.options import check_value
from topicgraph.pipeline.embeddings import sentence_vectors
from topicgraph.pipeline.fitting import fit_model
from topicgraph.pipeline.settings import Settings
from topicgraph.pipeline.storage import save_model
from topicgraph.report.dates import parse_periods
from topicgraph.report.outputs import write_outputs
from topicgraph.report.strings import one_line
from topicgraph.report.terminal import print_result
from topicgraph.text.preprocessor import Encoded, Preprocessor, TextOptions
from topicgraph.training.checkpoint import FILE_NAME
from topicgraph.training.devices import choose_device
from topicgraph.training.world import World, join_world, leave_world
from topicgraph.vectors.sentences import SentenceEncoder


def estimator_params(config: dict[str, Any], folder: Path | None) -> dict[str, Any]:
    """``TopicModel``'s arguments, under the names that the config has for them."""
    options = dict(config["model"])
    params = {
        "model": options.pop("name"),
        "num_topics": options.pop("num_topics"),
        "model_options": options,
        "word_vectors": config["word_vectors"],
        "sentence_encoder": config["sentence_encoder"],
        "random_state": config["seed"],
        "checkpoint_dir": folder,
        "verbose": True,
    }
    return TopicModel().set_params(**params, **config["text"], **config["trainer"]).get_params()


def train(hydra_config: DictConfig) -> None:
    with output_folder(hydra_config) as own_folder:
        config: Any = OmegaConf.to_container(hydra_config, resolve=True, throw_on_missing=True)
        distributed = check_value("trainer.distributed", config["trainer"]["distributed"], bool)
        world = join_world(distributed, choose_device(config["trainer"]["device"], distributed))

        def claim_folder() -> Path:
            if not (check_value("overwrite", config["overwrite"], bool) or config["trainer"]["resume"]):
                refuse_earlier_result(own_folder)
            return own_folder

        folder = world.share(claim_folder)  # Under torchrun, Hydra gives each rank its own.
        try:
            _fit_and_write(config, folder, world)
        except KeyboardInterrupt:
            if not (folder / FILE_NAME).exists():
                raise
            where = folder.parent if in_sweep() else folder
            raise KeyboardInterrupt(
                f"To continue, add: trainer.resume=true 'output_dir=\"{where}\"'"
            ) from None
        if not in_sweep():
            leave_world()


def _fit_and_write(config: dict[str, Any], folder: Path, world: World) -> None:
    if in_sweep() and not (folder / FILE_NAME).exists():
        config["trainer"]["resume"] = False  # This job had not begun when its sweep stopped.
    params = estimator_params(config, folder)
    settings = Settings.from_params(params)
    report = dict(config["report"])
    examples = check_value("report.examples", report.pop("examples"), bool)
    console, timings = terminal(quiet=world.rank > 0), dict[str, float]()

    with _timed(timings, "read"):
        dataset = json.dumps(config["dataset"])
        records = _records(dataset)
    for note in records.notes:
        console.print(one_line(note, 1000), soft_wrap=True)
    periods = None if records.times is None else parse_periods(records.times, **report)
    with _timed(timings, "tokenize"):
        preprocessor, encoded = _corpus(dataset, json.dumps(config["text"]))
    scoring = read_scoring_files(config["metrics"], preprocessor)
    console.print(
        f"Fitting {settings.model} on {len(records):,} documents and "
        f"{len(preprocessor.vocabulary):,} words, on {settings.device}."
    )
    vectors = None
    if settings.sentence_encoder:
        with _timed(timings, "sentence_vectors"):
            vectors = _sentence_vectors(dataset, settings.sentence_encoder, str(settings.device))
    with _timed(timings, "fit"):
        fitted, theta = fit_model(settings, preprocessor, encoded.corpus, vectors)
    if world.rank > 0:
        return

    save_model(folder / "model", fitted, params)
    with atomic_path(folder / "config.yaml") as scratch:
        OmegaConf.save(config, scratch)
    with _timed(timings, "score"):
        result = fitted.result(records, encoded, theta, **scoring)
    result.metrics |= {"model": settings.model, "num_topics": result.num_topics, "timings": timings}
    write_outputs(result, folder, examples=examples, periods=periods)
    if used := fitted.notes.get("word_vectors"):
        console.print(f"Word vectors ({used['source']}) cover {used['coverage']:.1%} of the words.")
    print_result(result, console)
    console.print(f"Results: {folder}\nReport:  {folder / 'report.html'}", soft_wrap=True)


@contextmanager
def _timed(timings: dict[str, float], stage: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    timings[stage] = round(time.perf_counter() - start, 3)


# The jobs of a sweep share a process, and through these a corpus and so its graphs.
@lru_cache(maxsize=1)
def _records(dataset: str) -> Records:
    return read_dataset(json.loads(dataset))


@lru_cache(maxsize=2)
def _corpus(dataset: str, text: str) -> tuple[Preprocessor, Encoded]:
    return Preprocessor.fit(_records(dataset).texts, TextOptions(**json.loads(text)))


@lru_cache(maxsize=1)
def _sentence_vectors(dataset: str, encoder: str, device: str) -> np.ndarray | None:
    return sentence_vectors(_records(dataset).texts, None, SentenceEncoder(encoder, device))
