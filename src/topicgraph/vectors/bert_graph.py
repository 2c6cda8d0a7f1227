"""A BERT's float32 weights, as an ONNX graph and a table of tokens in 8 bits. It needs no torch."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from topicgraph.support.console import progress_bar

_RUNTIME = "com.microsoft"  # the domain of onnxruntime's own operators
_TABLE = "embeddings.word_embeddings.weight"
_TABLE_BLOCK = 16_384  # rows
_LARGEST_CODE = 127
# A processor without VNNI adds two products of a weight and a byte in 16 bits, where they must fit.
_LARGEST_WEIGHT = 63


def convert(config_file: Path, weights_file: Path) -> tuple[bytes, np.ndarray]:
    """The graph and the table.

    The graph takes ``tokens``, ``[B, L, D]``: the table's rows for texts without padding. The table
    has a record for each token, whose vector is ``codes * scale``.
    """
    config = json.loads(config_file.read_bytes())
    layers = config["num_hidden_layers"]
    starts = range(0, config["vocab_size"], _TABLE_BLOCK)
    record = [("scale", "<f4"), ("codes", "i1", config["hidden_size"])]
    table = np.empty(config["vocab_size"], record)
    graph = _Bert(config, weights_file)
    with progress_bar("Converting the teacher, once", layers + len(starts), unit="parts") as bar:
        x = graph.embeddings("tokens")
        for layer in range(layers):
            x = graph.layer(x, f"encoder.layer.{layer}")
            bar.update()
        for start in starts:
            block = table[start : start + _TABLE_BLOCK]
            # It is opened for each block, or the pages of the whole file would stay in memory.
            with safe_open(weights_file, "numpy") as file:
                vectors = file.get_slice(_TABLE)[start : start + len(block)]
            block["codes"], block["scale"] = quantize_rows(vectors, _LARGEST_CODE)
            bar.update()
    return graph.serialized("tokens", x), table


def quantize_rows(matrix: np.ndarray, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Codes from ``-largest`` to ``largest``, and for each row the value of one step."""
    scale = np.maximum(np.abs(matrix).max(1), np.float32(1e-12)) / np.float32(largest)
    return np.rint(matrix / scale[:, None]).astype(np.int8), scale


class _Bert:
    """A graph under construction. Each method adds nodes, and returns the name of their output."""

    def __init__(self, config: dict[str, Any], weights_file: Path) -> None:
        self._config = config
        self._weights_file = weights_file
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def embeddings(self, tokens: str) -> str:
        positions = self._weight("embeddings.position_embeddings.weight")
        first_segment = self._weight("embeddings.token_type_embeddings.weight")[0]
        length = self._node("Shape", tokens, start=1, end=2)
        places = self._node("Slice", positions + first_segment, np.zeros(1, np.int64), length)
        return self._add_and_norm(tokens, places, "embeddings")

    def layer(self, x: str, name: str) -> str:
        parts = [self._linear(x, f"{name}.attention.self.{p}") for p in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *parts, num_heads=heads, domain=_RUNTIME)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        x = self._add_and_norm(x, attended, f"{name}.attention.output")

        hidden = self._node("Gelu", self._linear(x, f"{name}.intermediate.dense"), domain=_RUNTIME)
        output = self._linear_by_token(hidden, f"{name}.output.dense")
        return self._add_and_norm(x, output, f"{name}.output")

    def serialized(self, first: str, last: str) -> bytes:
        shape = ["batch", "length", self._config["hidden_size"]]
        inputs = [helper.make_tensor_value_info(first, TensorProto.FLOAT, shape)]
        outputs = [helper.make_tensor_value_info(last, TensorProto.FLOAT, shape)]
        graph = helper.make_graph(self._nodes, "bert", inputs, outputs, self._constants)
        # Fixed versions, as the newest that onnx writes may be unknown to onnxruntime.
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
        return helper.make_model(graph, ir_version=8, opset_imports=operators).SerializeToString()

    def _linear(self, x: str, name: str) -> str:
        return self._product(x, name, self._weight(f"{name}.bias"))

    def _linear_by_token(self, x: str, name: str) -> str:
        """For an input in which a few tokens have values so large that they drown the rest."""
        largest = self._node("ReduceMax", x, axes=[-1])
        size = self._node("Max", largest, np.ones(1, np.float32))
        product = self._product(self._node("Div", x, size), name)
        return self._node("Add", self._node("Mul", product, size), self._weight(f"{name}.bias"))

    def _product(self, x: str, name: str, *bias: np.ndarray) -> str:
        """In integers: the weights have a scale for each output, and ``x`` gets one as it comes."""
        codes, scale = quantize_rows(self._weight(f"{name}.weight"), _LARGEST_WEIGHT)
        zero = np.zeros(1, np.int8)
        return self._node("DynamicQuantizeMatMul", x, codes.T, scale, zero, *bias, domain=_RUNTIME)

    def _add_and_norm(self, x: str, y: str, name: str) -> str:
        gain = self._weight(f"{name}.LayerNorm.weight")
        bias = self._weight(f"{name}.LayerNorm.bias")
        epsilon = self._config["layer_norm_eps"]
        return self._node(
            "LayerNormalization", self._node("Add", x, y), gain, bias, epsilon=epsilon
        )

    def _weight(self, name: str) -> np.ndarray:
        with safe_open(self._weights_file, "numpy") as file:
            return file.get_tensor(name)

    def _node(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
