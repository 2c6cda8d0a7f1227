"""A model's folder: ``model.json``, and the safetensors file that it names.

The weights' file is named for its content and is written first. Replacing ``model.json`` is then
the one step that switches from an old model to a new one, so a killed save leaves the old whole.
"""

import hashlib
import json
import re
from collections.abc import Collection, Mapping, Set
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from topicgraph import __version__
from topicgraph.analysis.history.ledger import Ledger
from topicgraph.errors import TopicGraphError
from topicgraph.fitting.carried import Carried
from topicgraph.fitting.fitted import Fitted, LastUpdate
from topicgraph.fitting.gathering import TextFacts
from topicgraph.fitting.reading import Reader
from topicgraph.io.own_results import WEIGHTS, is_our_index
from topicgraph.models.protocol import Model, Sizes
from topicgraph.models.registry import build_model, model_options
from topicgraph.models.tone.tone_reader import ToneReader
from topicgraph.store.locks import locked
from topicgraph.store.migrations import FORMAT_VERSION, complete_topics, migrate
from topicgraph.store.run_files import JOURNAL
from topicgraph.store.weight_files import weight_pieces
from topicgraph.support.files import atomic_path, remedy
from topicgraph.text.cleaning.cleaner import Cleaner
from topicgraph.text.passages import Cutter
from topicgraph.text.preprocessor import Preprocessor
from topicgraph.topics.audited import Audited
from topicgraph.topics.counts import TermCounts
from topicgraph.topics.ranking import WordWeights
from topicgraph.topics.taxonomy import Topic, Topics, Words
from topicgraph.vectors.sentences import SentenceEncoder

INDEX = "model.json"
# These belong to one run on one machine, not to the model.
_RUN_PARAMS = ("device", "distributed", "checkpoint_dir", "resume", "tensorboard", "verbose")
# They may be users' texts, which a model never holds. The topics that grew from them are saved.
_TEXT_PARAMS = ("seed_topics",)
# No answer depends on these, and a moved sentence encoder's folder may be put right by hand.
_UNCHECKED = ("checksum", "written_by", "params")
_UNFINISHED = re.compile(r"\.[0-9a-f]{12}\.partial\.(json|safetensors)")  # from a killed save


def save_model(folder: Path, fitted: Fitted, params: dict[str, Any]) -> None:
    state = fitted.model.state() | (fitted.tone.state() if fitted.tone else {})
    arrays = {name: value for name, value in state.items() if isinstance(value, np.ndarray)}
    ledger, rows = fitted.ledger.state() if fitted.ledger else ([], {})
    arrays |= rows
    weights = weight_pieces(arrays)
    topics, cleaner = fitted.topics, fitted.reader.cleaner
    index = {
        "format_version": FORMAT_VERSION,
        "written_by": f"topicgraph {__version__}",
        "weights": _weights_name(*weights),
        "model": fitted.name,
        "options": fitted.options,
        "state": {name: value for name, value in state.items() if name not in arrays},
        "embedding_channels": fitted.embedding_channels,
        "sentence_encoder": fitted.encoder and fitted.encoder.name_or_folder,
        "params": _model_params(params) | {"model": fitted.name},
        "topics": {
            "mapping": topics.mapping,
            "entries": [asdict(topic) for topic in topics.entries],
            "retired": topics.retired,
            "pools": topics.pools,
            "words": topics.words.state(),
        },
        "notes": fitted.notes,
        "last_update": asdict(fitted.last_update),
        "edits": fitted.edits,
        "ledger": ledger,
        "carried": asdict(fitted.carried),
        "history": fitted.history,
        "cleaning": cleaner and cleaner.to_dict(),
        "passages": fitted.reader.cutter and fitted.reader.cutter.state(),
        "text_facts": asdict(fitted.text_facts),
        "audited": asdict(fitted.audited),
        "suggested": sorted(fitted.suggested),
        "text": fitted.reader.preprocessor.to_dict(),
    }
    index = json.loads(json.dumps(index, default=_plain))
    index["checksum"] = _checksum(index)
    _refuse_foreign_index(folder / INDEX)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder):  # Or each of two saves could remove the other's weights.
            with atomic_path(folder / index["weights"]) as scratch, scratch.open("wb") as file:
                file.writelines(weights)
            with atomic_path(folder / INDEX) as scratch:
                scratch.write_text(json.dumps(index) + "\n", encoding="utf-8")
            for path in folder.iterdir():
                is_ours = WEIGHTS.fullmatch(path.name) or _UNFINISHED.fullmatch(path.name)
                if is_ours and path.name != index["weights"]:
                    path.unlink(missing_ok=True)
            if folder.name == "model":  # An editor's steps do not lead to this model.
                (folder.parent / JOURNAL).unlink(missing_ok=True)
    except OSError as error:
        raise TopicGraphError(
            f"Cannot save the model in {folder} ({error.strerror}). "
            f"Choose another folder, or {remedy(error)}."
        ) from None


def load_model(
    folder: Path, device: str, model_class: type | None = None
) -> tuple[Fitted, dict[str, Any]]:
    """The fitted state, and the estimator's arguments."""
    if not folder.exists():
        raise TopicGraphError(
            f"There is no model in {folder}: no such folder exists. Check its name."
        )
    if not (folder / INDEX).is_file():
        inner = folder / "model"
        fix = f"Use {inner}." if (inner / INDEX).is_file() else "Give a saved model's folder."
        raise TopicGraphError(f"There is no model in {folder}: it has no {INDEX}. {fix}")
    try:
        index = json.loads((folder / INDEX).read_text(encoding="utf-8"))
        if index["format_version"] > FORMAT_VERSION:
            raise TopicGraphError(
                f"The model in {folder} has format version {index['format_version']}, and this "
                f"release reads up to version {FORMAT_VERSION}. Upgrade topicgraph."
            )
        arrays = _read_weights(folder, index["weights"])
        if index["format_version"] > 1 and index["checksum"] != _checksum(index):
            raise ValueError(f"{INDEX} does not match its checksum")
        run = folder.resolve().parent
        index = migrate(index, run)
        fitted = _restore(index, model_class or str(index["model"]), arrays, device)
        if (run / "model").resolve() == folder.resolve():
            fitted.run = run
        return fitted, _model_params(index["params"])
    except TopicGraphError:
        raise
    except (OSError, ValueError, LookupError, TypeError, AttributeError, RuntimeError) as error:
        cause = str(error).partition("\n")[0]
        raise TopicGraphError(
            f"The model in {folder} is damaged or incomplete ({type(error).__name__}: {cause}). "
            "Restore the whole folder from a copy, or fit the model again."
        ) from None


def _restore(
    index: dict[str, Any], kind: str | type, arrays: dict[str, np.ndarray], device: str
) -> Fitted:
    ledger = Ledger.restore(index["ledger"], arrays) if index["ledger"] else None
    options = model_options(kind, index["options"])
    model = build_model(kind, options)
    cleaner = index["cleaning"] and Cleaner.from_dict(index["cleaning"])
    cutter = index["passages"] and Cutter.restore(index["passages"])
    reader = Reader(cleaner, Preprocessor.from_dict(index["text"]), cutter)
    vocabulary = reader.preprocessor.vocabulary
    sizes = Sizes(len(vocabulary), len(index["topics"]["mapping"]), index["embedding_channels"])
    tone, state = ToneReader.take_from(index["state"] | arrays)
    model.restore(state, sizes, device)
    topics = _topics(index["topics"], model, vocabulary)
    encoder = _sentence_encoder(index)
    return Fitted(
        name=index["model"],
        options=options,
        model=model,
        reader=reader,
        topics=complete_topics(index, topics, model),
        history=list(index["history"]),
        embedding_channels=sizes.embedding_channels,
        encoder=SentenceEncoder(encoder, device) if encoder else None,
        notes=dict(index["notes"]),
        last_update=LastUpdate(**index["last_update"]),
        edits=list(index["edits"]),
        ledger=ledger,
        carried=Carried(**index["carried"]),
        text_facts=TextFacts(**index["text_facts"]),
        audited=Audited(**index["audited"]),
        suggested=frozenset(index.get("suggested", ())),
        tone=tone,
    )


def _topics(saved: dict[str, Any], model: Model, vocabulary: list[str]) -> Topics:
    words: Words
    if (topic_word := model.topic_word()) is None:
        words = TermCounts.restore(saved["words"], vocabulary)
    else:
        words = WordWeights.restore(saved["words"], topic_word, model.ranking)
    entries = tuple(Topic(**entry) for entry in saved["entries"])
    pools = None if saved["pools"] is None else np.array(saved["pools"])
    return Topics(words, vocabulary, np.array(saved["mapping"]), entries, saved["retired"], pools)


def _checksum(index: dict[str, Any]) -> str:
    """Of the content, so that an editor's or git's line ends and indents do not matter."""
    content = {key: value for key, value in index.items() if key not in _UNCHECKED}
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def _weights_name(*pieces: bytes | memoryview) -> str:
    digest = hashlib.sha256()
    for piece in pieces:
        digest.update(piece)
    return f"weights-{digest.hexdigest()[:16]}.safetensors"


def _model_params(params: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in params.items() if name not in _RUN_PARAMS + _TEXT_PARAMS}


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    if isinstance(value, np.random.RandomState):
        return None
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Collection):
        return sorted(value, key=str) if isinstance(value, Set) else list(value)
    return str(value)


def _refuse_foreign_index(path: Path) -> None:
    if path.is_file() and not is_our_index(path):
        raise TopicGraphError(f"{path} is not a topicgraph model's file. Choose another folder.")


def _read_weights(folder: Path, name: str) -> dict[str, np.ndarray]:
    if not WEIGHTS.fullmatch(name):
        raise ValueError(f"{name!r} is no name for the weights")
    content = (folder / name).read_bytes()
    if _weights_name(content) != name:
        raise ValueError(f"{name} does not match its checksum")
    try:
        return safetensors.numpy.load(content)
    except safetensors.SafetensorError as error:
        raise ValueError(error) from None


def _sentence_encoder(index: dict[str, Any]) -> str | None:
    """A folder is looked for where it was, and then as it was typed, which may be relative."""
    name = index["sentence_encoder"]
    if name and Path(name).is_absolute() and not Path(name).is_dir():
        return str(index["params"].get("sentence_encoder") or name)
    return name
