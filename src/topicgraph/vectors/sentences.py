"""Sentence vectors from a sentence-transformers model."""

import io
import os
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.strings import encodable
from topicgraph.vectors.hub import DownloadError, downloading, first_line, require_hub, silence
from topicgraph.wording import hint

NO_DOWNLOAD = hint(
    "Connect to huggingface.co once, or set {sentence_encoder} to a folder that holds "
    "a model. Or use {sentence_encoder=none}, which needs no download and usually "
    "finds worse topics."
)


class SentenceEncoder:
    """A Hugging Face model, by name or folder. It is loaded on first use and is never copied."""

    def __init__(self, name_or_folder: str, device: str = "cpu") -> None:
        self.name_or_folder = str(name_or_folder)
        self.device = device
        self._model: Any = None

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_model": None, "device": "auto"}

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """One float32 vector of length one for each text: ``[len(texts), D]``."""
        network = self.network()
        valid = list(map(encodable, texts))
        with silence(), _no_reports():
            # The model gives an empty list no width, so it is handed one text to discard.
            vectors = network.encode(
                valid or [""], normalize_embeddings=True, show_progress_bar=False
            )
        return np.asarray(vectors[: len(valid)], np.float32)

    def network(self) -> Any:
        """The ``SentenceTransformer``."""
        if self._model is None:
            self._model = self._load()
        return self._model

    def _load(self) -> Any:
        folder = Path(self.name_or_folder).expanduser()
        name = str(folder) if folder.is_dir() else self.name_or_folder
        try:
            if not folder.is_dir() and _needs_download(name):
                require_hub(name)  # before torch, whose import takes seconds
            return self._build(name)
        except DownloadError as error:
            raise TopicGraphError(f"{error}\n", NO_DOWNLOAD) from error

    def _build(self, name: str) -> Any:
        import torch
        from sentence_transformers import SentenceTransformer

        from topicgraph.support.hardware import choose_device

        options = {"device": str(choose_device(self.device)), "trust_remote_code": False}
        # Building a network draws its first weights from the global generator.
        with _no_reports(), torch.random.fork_rng(devices=[]):
            with silence(), suppress(Exception):  # A model that is already here needs no network.
                return _whole(SentenceTransformer(name, local_files_only=True, **options))
            with downloading(name):
                try:
                    return _whole(SentenceTransformer(name, **options))
                except Exception as error:  # Each library on the way raises its own kinds.
                    raise TopicGraphError(
                        f"Cannot load the model '{self.name_or_folder}': {first_line(error)}",
                        hint(
                            "\nCheck the name, or set {sentence_encoder} to a folder that "
                            "holds the model."
                        ),
                    ) from error


def _needs_download(name: str) -> bool:
    """Whether this can be the name of a model on the hub, of which the cache has nothing."""
    from huggingface_hub import try_to_load_from_cache

    cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
    repositories = [name] if "/" in name else [name, f"sentence-transformers/{name}"]
    try:
        return not any(
            isinstance(try_to_load_from_cache(repository, file, cache), str)
            for repository in repositories
            for file in ("modules.json", "config.json")
        )
    except ValueError:
        return False


def _whole(model: Any) -> Any:
    """Without its tokenizer's files a model still loads, and gives every text the same vector."""
    first, second = model.encode(["red car", "sad dog"], normalize_embeddings=True)
    if np.allclose(first, second, atol=1e-5):
        raise ValueError("it gives different texts one vector, so some of its files are missing")
    return model


@contextmanager
def _no_reports() -> Iterator[None]:
    """Hold back the load reports and warnings of the Hugging Face libraries."""
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        yield
