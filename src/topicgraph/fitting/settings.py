"""The estimator's arguments, checked before any work is done."""

import os
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field

from topicgraph.errors import TopicGraphError
from topicgraph.io.code_frame import CodeFrame, frame_of
from topicgraph.io.in_memory import documents_of
from topicgraph.models.protocol import EditableModel, Model, TeachableModel
from topicgraph.models.registry import build_model, find_model, model_name, model_options, trains
from topicgraph.support.checks import AtLeastTwo, Count, Natural, Positive, check_value
from topicgraph.support.defaults import RECOMMENDED, TRAINED
from topicgraph.text.options import TextOptions
from topicgraph.training.data import OptimizerName, Precision, Run
from topicgraph.vectors.word_vectors import is_pretrained
from topicgraph.wording import Setting, hint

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
# The estimator's arguments that only training uses, each with the value that leaves it unset.
TRAINING_PARAMS = dict.fromkeys([*_SCHEDULE, "checkpoint_dir"]) | {
    "precision": "float32",
    "distributed": False,
    "resume": False,
}


@dataclass(frozen=True)
class Settings:
    """``options`` are the model's own, complete; ``run`` is what its ``fit`` is told."""

    model: str | type
    options: dict[str, Any]
    text: TextOptions
    word_vectors: Any
    run: Run
    frame: CodeFrame
    by: str | None = None
    discover: bool = True
    tone: bool | None = None

    @classmethod
    def from_params(cls, params: Mapping[str, Any]) -> Self:
        def checked(prefix: str, name: str, annotation: Any) -> Any:
            return check_value(prefix + name, params[name], annotation)

        model = checked("", "model", str | type)
        options = model_options(model, checked("", "model_options", dict[str, Any] | None) or {})
        distributed = checked("trainer.", "distributed", bool)
        folder = checked("", "checkpoint_dir", Path | None)
        if not trains(model):
            _refuse_training(params, model_name(model))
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
            sentence_encoder=sentence_encoder_of(params),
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
        vectors = _word_vectors(params["word_vectors"])
        uses_rare_words = build_model(model, options).places_rare_words and is_pretrained(vectors)
        given = {**params, "uses_rare_words": uses_rare_words}
        text = TextOptions(**{field.name: given[field.name] for field in fields(TextOptions)})
        settings = cls(
            model,
            options,
            text,
            vectors,
            run,
            frame_of(params["seed_topics"]),
            checked("", "by", Literal["text", "passage"] | None),
            checked("", "discover", bool),
            check_tone(params["tone"]),
        )
        settings._check_against(settings.new_model())
        return settings

    @property
    def name(self) -> str:
        return model_name(self.model)

    @property
    def texts_needed(self) -> float:
        return self.new_model().texts_needed(self.run.num_topics)

    def new_model(self) -> Model:
        return build_model(self.model, self.options)

    def check_frame(self, model: Model, frame: CodeFrame) -> None:
        """The ``frame`` may have come from coded rows."""
        if not frame:
            if self.discover:
                return
            raise TopicGraphError(hint("{only_codes} needs {codes} or {coded}: give one of them."))
        if self.discover and all(code.examples for code in frame.codes):
            editable(model, self.name, Setting("codes"))
        else:
            teachable(model, self.name, Setting("codes"))
        asked = self.run.num_topics
        if asked and not self.discover and asked != len(frame):
            raise TopicGraphError(
                hint("With {only_codes} the codes are the topics: leave {model.num_topics} out.")
            )
        if asked and self.discover and asked <= len(frame):
            raise TopicGraphError(
                Setting("model.num_topics"),
                f" counts the {len(frame)} seed topics too: raise it, or leave it out.",
            )

    def _check_against(self, model: Model) -> None:
        """Refuse what the model declares that it cannot use."""
        if self.frame:
            self.check_frame(model, self.frame)
        if self.run.sentence_encoder not in (None, "none"):
            require_embedding_support(model, self.name)


def _refuse_training(params: Mapping[str, Any], name: str) -> None:
    for key, unset in TRAINING_PARAMS.items():
        if params[key] != unset:
            raise TopicGraphError(
                f"The model {name} is not trained, so it takes no ",
                Setting(f"trainer.{key}"),
                ". Leave that out, or choose a model that is, as with ",
                Setting("model", TRAINED),
                ".",
            )


def require_embedding_support(model: Model, name: str) -> None:
    if not model.takes_embeddings:
        raise TopicGraphError(
            f"The model {name} takes no sentence vectors. Fit with ",
            Setting("model", RECOMMENDED),
            ", or leave the vectors and ",
            Setting("sentence_encoder"),
            " out.",
        )


def editable(model: Model, name: str, what: object) -> EditableModel:
    """The model, if it takes the edits that move texts. ``what`` is the one that is wanted."""
    if not isinstance(model, EditableModel):
        raise TopicGraphError(
            what,
            f" needs a model that can move texts between topics, and {name} cannot. Fit with ",
            Setting("model", RECOMMENDED),
            ".",
        )
    return model


def teachable(model: Model, name: str, what: object) -> TeachableModel:
    """The model, if it learns a person's codes. ``what`` is the use that is wanted of that."""
    if not isinstance(model, TeachableModel):
        raise TopicGraphError(
            what,
            f" needs a model that can learn your codes, and {name} cannot. Fit with ",
            Setting("model", RECOMMENDED),
            ".",
        )
    return model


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
            f"word_vectors cannot be of type {type(spec).__name__}: use auto, glove, corpus, "
            "none, or the path of a file in GloVe's or word2vec's format."
        )
    return dict(spec) if isinstance(spec, Mapping) else spec


def check_tone(given: object) -> bool | None:
    return check_value("tone", given, bool | None)


def sentence_encoder_of(params: Mapping[str, Any]) -> str | None:
    """A folder is made absolute, so that a saved model finds it from anywhere."""
    if not (given := params["sentence_encoder"]):
        return None
    name = str(check_value("sentence_encoder", given, str | Path))
    folder = os.path.expanduser(name)
    return os.path.abspath(folder) if os.path.isdir(folder) else name


def _seed(random_state: object) -> int:
    if random_state is None:
        return secrets.randbits(32)
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    return check_value("seed", random_state, Annotated[int, Field(ge=0, lt=2**32)])
