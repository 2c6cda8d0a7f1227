"""A vector for each word of a vocabulary."""

import hashlib
import io
import json
import os
from collections.abc import Iterator, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from topicgraph.errors import TopicGraphError
from topicgraph.support.files import atomic_path, cache_dir, is_offline
from topicgraph.text.corpus import Corpus
from topicgraph.vectors.sentences import SentenceEncoder
from topicgraph.vectors.teacher import MULTILINGUAL, OnnxTeacher
from topicgraph.vectors.vector_files import read_vectors
from topicgraph.wording import hint

NAMES = ("auto", "minilm", "glove", "multilingual", "file", "corpus", "none")
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
GLOVE = "glove-wiki-gigaword-300"


@dataclass
class WordVectors:
    """Row ``w`` belongs to word ``w`` of the vocabulary.

    Attributes:
        vectors: float32 ``[V, D]``, with a row of zeros for each unknown word.
        known: bool ``[V]``.
        source: ``minilm``, ``multilingual``, ``glove``, ``corpus``, or the name of the file.
    """

    vectors: np.ndarray
    known: np.ndarray
    source: str

    @property
    def coverage(self) -> float:
        """The share of the vocabulary that has a vector."""
        return float(self.known.mean()) if len(self.known) else 0.0


def load_word_vectors(
    spec: str | os.PathLike | Mapping[str, object] | None,
    vocabulary: list[str],
    corpus: Corpus | None = None,
    seed: int = 0,
    is_english: bool = True,
) -> WordVectors | None:
    """The vectors that ``spec`` names: one of ``NAMES``, a path, or a ``word_vectors`` config.

    ``corpus`` and ``seed`` serve only the name ``corpus``, and ``is_english`` only ``auto``.
    """
    name, path = _parse(spec)
    if name == "auto":
        name = "minilm" if is_english else "multilingual"
    if name in ("minilm", "multilingual"):
        return WordVectors(_embed_cached(vocabulary, name), np.ones(len(vocabulary), bool), name)
    if name == "glove":
        return _from_file(_glove_path(), vocabulary, name)
    if name == "corpus":
        if corpus is None:
            raise TopicGraphError(hint("{word_vectors=corpus} needs the corpus to train on."))
        return _train_word2vec(corpus, seed)
    return None if path is None else _from_file(path, vocabulary, path.name)


def is_pretrained(spec: object) -> bool:
    """Whether ``spec`` names vectors that know more of a word than the corpus does."""
    return _parse(spec)[0] not in ("corpus", "none")


def _parse(spec: object) -> tuple[str, Path | None]:
    """The source's name, and for ``file`` its path."""
    if isinstance(spec, Mapping):
        name, path = spec.get("name", "file"), spec.get("path")
    elif spec is None or (isinstance(spec, str) and spec in NAMES):
        name, path = spec or "none", None
    else:
        name, path = "file", spec
    choices = f"Set word_vectors to one of {', '.join(NAMES)}."
    if name not in NAMES:
        raise TopicGraphError(f"There are no word vectors called '{name}'. ", choices)
    if name != "file":
        return str(name), None
    if path is None:
        raise TopicGraphError(hint("{word_vectors=file} needs a file: set {word_vectors.path}."))
    file = Path(str(path)).expanduser()
    if not file.is_file():
        fix = choices if isinstance(spec, str) else hint("Check {word_vectors.path}.")
        raise TopicGraphError(f"There is no file of word vectors at {file}. ", fix)
    return "file", file


def _from_file(path: Path, vocabulary: list[str], source: str) -> WordVectors:
    found = read_vectors(path, vocabulary)
    if not found:
        raise TopicGraphError(
            f"{path} has a vector for none of the {len(vocabulary):,} words in the vocabulary.\n",
            hint(
                "Set {word_vectors.path} to vectors in the texts' language, or use "
                "{word_vectors=corpus}."
            ),
        )
    zeros = np.zeros_like(next(iter(found.values())))
    vectors = np.stack([found.get(word, zeros) for word in vocabulary])
    return WordVectors(vectors, np.count_nonzero(vectors, axis=1) > 0, source)


def _embed_cached(vocabulary: list[str], name: str) -> np.ndarray:
    model = MINILM if name == "minilm" else MULTILINGUAL.repository
    key = hashlib.sha256(json.dumps([model, list(vocabulary)]).encode()).hexdigest()
    path = cache_dir() / "word-vectors" / f"{key[:32]}.npy"
    with suppress(OSError, ValueError, EOFError):  # Missing or damaged: compute it again.
        return np.load(path, allow_pickle=False)
    try:
        encoder = SentenceEncoder(MINILM) if name == "minilm" else OnnxTeacher(MULTILINGUAL)
        vectors = encoder.encode(vocabulary)
    except TopicGraphError as error:
        cause = str(error).partition("\n")[0]
        raise TopicGraphError(
            cause, hint("\nConnect to Hugging Face once, or set {word_vectors=corpus}.")
        ) from error
    with suppress(OSError), atomic_path(path) as scratch:  # A read-only cache only costs time.
        np.save(scratch, vectors)
    return vectors


def _glove_path() -> Path:
    from gensim import downloader

    path = Path(downloader.BASE_DIR) / GLOVE / f"{GLOVE}.gz"
    if path.is_file():
        return path
    fix = f"Put {downloader.DOWNLOAD_BASE_URL}/{GLOVE}/{path.name} at {path}."
    if is_offline():
        raise TopicGraphError(
            "The GloVe vectors are missing, and TOPICGRAPH_OFFLINE is set.\n", fix
        )
    try:
        cache_dir().mkdir(parents=True, exist_ok=True)
        with FileLock(cache_dir() / "glove.lock"), redirect_stdout(io.StringIO()):
            # Without return_path, gensim runs Python that it has downloaded.
            return Path(downloader.load(GLOVE, return_path=True))
    except Exception as error:  # gensim raises a bare Exception for a wrong checksum.
        raise TopicGraphError(f"Cannot download the GloVe vectors: {error}\n", fix) from error


@dataclass
class _Sentences:
    """The corpus as gensim reads it, once an epoch. The words are the ids."""

    corpus: Corpus

    def __iter__(self) -> Iterator[list[int]]:
        longest = 10_000  # gensim ignores the rest of a longer sentence.
        for row in range(len(self.corpus)):
            words = self.corpus[row].tolist()
            for start in range(0, len(words), longest):
                yield words[start : start + longest]


def _train_word2vec(corpus: Corpus, seed: int) -> WordVectors:
    from gensim.models import Word2Vec

    # A small corpus needs many passes; a large one gets about as many updates in a few.
    epochs = int(np.clip(1_000_000 // max(len(corpus.token_ids), 1), 2, 30))
    model = Word2Vec(
        _Sentences(corpus),
        vector_size=100,
        sg=1,
        min_count=1,
        epochs=epochs,
        seed=seed % 2**32,
        workers=1,  # Threads would race, and give other vectors each time.
    )
    words = model.wv.index_to_key
    vectors = np.zeros((corpus.num_words, model.vector_size), np.float32)
    # Skip-gram vectors share a large mean, which would make every pair of words look alike.
    vectors[words] = model.wv.vectors - model.wv.vectors.mean(axis=0)
    return WordVectors(vectors, np.isin(np.arange(corpus.num_words), words), "corpus")
