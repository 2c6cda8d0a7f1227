"""The networks of the default teachers, with 8-bit weights, on onnxruntime."""

import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from topicgraph.errors import TopicGraphError
from topicgraph.support.files import atomic_path, cache_dir
from topicgraph.vectors.hub import Pinned

_CONVERTER = 1  # Raise it whenever bert_graph.py gives other files, so that caches are remade.


class PublishedNetwork:
    """A BERT that its repository offers in 8 bits."""

    def __init__(self, pinned: Pinned) -> None:
        self._table = cache_dir() / "teachers" / f"{pinned.revision}.safetensors"
        self._file = pinned.fetch("onnx/model_quantized.onnx")
        with reading_cached(pinned, self._file):
            self._session = _session(str(self._file))

    def states(self, ids: np.ndarray) -> np.ndarray:
        """The last layer, ``[B, L, D]``, for the tokens ``[B, L]`` of texts without padding."""
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        return self._session.run(None, feed)[0]

    def table(self) -> "ShiftedTable":
        """Each token's vector. Importing onnx takes a tenth of a whole run, so this is cached."""
        try:
            arrays = safetensors.numpy.load_file(self._table)
        except (OSError, safetensors.SafetensorError):
            import onnx

            found = {tensor.name: tensor for tensor in onnx.load(self._file).graph.initializer}
            arrays = {
                part: onnx.numpy_helper.to_array(found[f"embeddings.word_embeddings.weight_{part}"])
                for part in ("quantized", "scale", "zero_point")
            }
            with suppress(OSError), atomic_path(self._table) as scratch:
                scratch.write_bytes(safetensors.numpy.save(arrays))
        return ShiftedTable(**arrays)


@dataclass(frozen=True)
class ShiftedTable:
    """Each token's vector, as onnxruntime quantizes it. Only rows in use become floats."""

    quantized: np.ndarray
    scale: np.ndarray
    zero_point: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.quantized.shape

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        vectors = self.quantized[ids].astype(np.float32)
        vectors -= self.zero_point
        vectors *= self.scale
        return vectors


@dataclass(frozen=True)
class CodedTable:
    """Each token's vector, as 8-bit ``codes`` and a ``scale``. Only rows in use become floats."""

    rows: np.ndarray

    @property
    def shape(self) -> tuple[int, ...]:
        return self.rows["codes"].shape

    def __getitem__(self, ids: np.ndarray) -> np.ndarray:
        rows = self.rows[ids]
        if isinstance(self.rows.base, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            # The system maps the pages around each row too, and so soon the whole file.
            self.rows.base.madvise(mmap.MADV_DONTNEED)
        return rows["codes"] * rows["scale"][..., None]


class ConvertedNetwork:
    """A BERT that is published in float32. It is converted once, and then read from the cache."""

    def __init__(self, pinned: Pinned) -> None:
        stem = cache_dir() / "teachers" / f"{pinned.revision}-{_CONVERTER}"
        self._graph_file = stem.with_suffix(".onnx")
        self._table_file = stem.with_suffix(".npy")
        try:
            self._load()
        except Exception:  # Missing or damaged, for which onnxruntime raises bare exceptions.
            self._convert(pinned)

    def states(self, ids: np.ndarray) -> np.ndarray:
        """The last layer, ``[B, L, D]``, for the tokens ``[B, L]`` of texts without padding."""
        return self._session.run(None, {"tokens": self._table[ids]})[0]

    def table(self) -> CodedTable:
        return self._table

    def _load(self) -> None:
        self._table = CodedTable(np.load(self._table_file, mmap_mode="r", allow_pickle=False))
        self._session = _session(str(self._graph_file))

    def _convert(self, pinned: Pinned) -> None:
        from topicgraph.vectors.bert_graph import convert

        config = pinned.fetch("config.json")
        weights = pinned.fetch("model.safetensors")
        with reading_cached(pinned, weights):
            graph, rows = convert(config, weights)
        try:
            with atomic_path(self._table_file) as scratch:
                np.save(scratch, rows)
            with atomic_path(self._graph_file) as scratch:
                scratch.write_bytes(graph)
        except OSError:  # A read-only cache only costs time.
            self._table = CodedTable(rows)
            self._session = _session(graph)
        else:
            del graph, rows
            self._load()


@contextmanager
def reading_cached(pinned: Pinned, file: Path) -> Iterator[None]:
    """Around the reading of a downloaded file, to say what to delete if it is damaged."""
    try:
        yield
    except (ImportError, MemoryError):
        raise
    except Exception as error:  # The readers raise bare exceptions.
        snapshot = next(folder for folder in file.parents if folder.name == pinned.revision)
        raise TopicGraphError(
            f"The cached copy of {pinned.repository} is damaged: delete {snapshot.parents[1]}."
        ) from error


def _session(graph: str | bytes) -> Any:
    import onnxruntime

    # A program may have imported onnxruntime before our package set the variable.
    if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
        onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # A batch a thread keeps the cores busier.
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
