"""The estimator's arguments, checked before any work is done."""

import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from pydantic import Field

from topicgraph.errors import TopicGraphError
from topicgraph.io.in_memory import documents_of
from topicgraph.models.distilled.model import Distilled
from topicgraph.models.protocol import Model
from topicgraph.models.registry import find_model, model_name, model_options
from topicgraph.support.checks import AtLeastTwo, Count, Natural, Positive, check_value
from topicgraph.text.options import TextOptions
from topicgraph.training.data import OptimizerName, Precision, Run

_SCHEDULE = {
    "max_epochs": Natural,
    "batch_size": Count,
    "learning_rate": Positive,
    "optimizer": OptimizerName,
    "patience": Natural,
    "max_steps": Natural,
    "coherence_every": Count,
    "keep_best": bool,
    "tensorboard": bool,
}


@dataclass(frozen=True)
class Settings:
    """``options`` are the model's own, complete; ``run`` is what its ``fit`` is told."""

    model: str | type
    options: dict[str, Any]
    text: TextOptions
    word_vectors: Any
    run: Run
    seed_topics: dict[str, list[Any]]

    @classmethod
    def from_params(cls, params: Mapping[str, Any]) -> Self:
        def checked(prefix: str, name: str, annotation: Any) -> Any:
            return check_value(prefix + name, params[name], annotation)

        model = checked("", "model", str | type)
        options = model_options(model, checked("", "model_options", dict[str, Any] | None) or {})
        distributed = checked("trainer.", "distributed", bool)
        encoder, folder = params["sentence_encoder"], checked("", "checkpoint_dir", Path | None)
        is_network = not issubclass(find_model(model), Model)
        run = Run(
            num_topics=checked("model.", "num_topics", AtLeastTwo | None),
            seed=_seed(params["random_state"]),
            verbose=bool(checked("", "verbose", bool | Natural)),
            schedule={
                name: checked("trainer.", name, annotation)
                for name, annotation in _SCHEDULE.items()
                if params[name] is not None
            },
            sentence_encoder=_sentence_encoder(encoder) if encoder else None,
            device=check_device(params["device"], distributed, resolve=is_network),
            precision=checked("trainer.", "precision", Precision),
            distributed=distributed,
            checkpoint_dir=folder and folder.expanduser(),
            resume=checked("trainer.", "resume", bool),
        )
        if run.schedule.get("optimizer") == "adadelta":  # The models' rates are Adam's.
            run.schedule.setdefault("learning_rate", 1.0)
        if run.schedule.get("keep_best"):
            run.schedule.setdefault("coherence_every", 1)
        if run.schedule.get("tensorboard") and not folder:
            raise TopicGraphError("tensorboard=True needs a checkpoint_dir to write its logs in.")
        if run.resume and not folder:
            raise TopicGraphError("resume=True needs the checkpoint_dir of the run to resume.")
        text = TextOptions(**{field.name: params[field.name] for field in fields(TextOptions)})
        settings = cls(
            model,
            options,
            text,
            _word_vectors(params["word_vectors"]),
            run,
            _seed_topics(params["seed_topics"]),
        )
        if settings.seed_topics and not settings.is_distilled:
            raise only_distilled("seed_topics", model_name(model))
        if settings.seed_topics and (run.num_topics or np.inf) <= len(settings.seed_topics):
            raise TopicGraphError(
                f"model.num_topics counts the {len(settings.seed_topics)} seed topics too: "
                "raise it, or leave it out."
            )
        if encoder and encoder != "none":
            settings.require_embedding_support()
        return settings

    @property
    def is_distilled(self) -> bool:
        return issubclass(find_model(self.model), Distilled)

    @property
    def starts_from_distilled(self) -> bool:
        return self.options.get("init") == "distilled"

    @property
    def sample_size(self) -> float:
        """How many different texts the model needs, at least. Most models read them all."""
        taught = self.options.get("teacher_texts", "all") if self.is_distilled else "all"
        return max(200 * (self.run.num_topics or 0), float("inf" if taught == "all" else taught))

    def require_embedding_support(self) -> None:
        if not self.starts_from_distilled and not find_model(self.model).takes_embeddings:  # type: ignore[attr-defined]
            raise TopicGraphError(
                f"The model {model_name(self.model)} takes no sentence vectors. "
                "Use model=distilled or spectral, or leave sentence_encoder and embeddings out."
            )


def only_distilled(what: str, name: str) -> TopicGraphError:
    return TopicGraphError(
        f"{what} needs the distilled model, and this is {name}. "
        "Fit with model=distilled (in Python, TopicModel('distilled'))."
    )


def _seed_topics(given: object) -> dict[str, list[Any]]:
    seeds = check_value("seed_topics", given, dict[str, Any] | None) or {}
    return {name: examples_of(name, examples) for name, examples in seeds.items()}


def examples_of(name: object, examples: object) -> list[Any]:
    """The checked examples of a topic that the user defines."""
    if not (isinstance(name, str) and name.strip()):
        raise TopicGraphError(f"A topic's name must be some text, not {name!r}.")
    if not (documents := documents_of([examples] if isinstance(examples, str) else examples)):
        raise TopicGraphError(f"The topic {name!r} has no examples: give at least one text.")
    return documents


def check_device(name: object, distributed: bool = False, resolve: bool = False) -> str:
    """A device's name. Only ``resolve``, or asking for a GPU, loads torch to look for one."""
    if str(name) in ("auto", "cpu") and not resolve:
        return str(name)
    from topicgraph.support.hardware import choose_device

    return str(choose_device(name, distributed))  # type: ignore[arg-type]


def _word_vectors(spec: object) -> object:
    if not isinstance(spec, str | os.PathLike | Mapping | None):
        raise TopicGraphError(
            f"word_vectors cannot be of type {type(spec).__name__}: use minilm, glove, corpus, "
            "none, or the path of a file in GloVe's or word2vec's format."
        )
    return dict(spec) if isinstance(spec, Mapping) else spec


def _sentence_encoder(given: object) -> str:
    """A folder is made absolute, so that a saved model finds it from anywhere."""
    name = str(check_value("sentence_encoder", given, str | Path))
    folder = os.path.expanduser(name)
    return os.path.abspath(folder) if os.path.isdir(folder) else name


def _seed(random_state: object) -> int:
    if random_state is None:
        return secrets.randbits(32)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return check_value("seed", random_state, Annotated[int, Field(ge=0, lt=2**32)])
