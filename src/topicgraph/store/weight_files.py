"""The bytes of a safetensors file, without a copy of its arrays.

The library's own ``save`` makes two, and the history of ten million rows takes 370 MB.
"""

import json
from collections.abc import Mapping

import numpy as np

_KINDS = {"f": "F", "i": "I", "u": "U"}


def weight_pieces(arrays: Mapping[str, np.ndarray]) -> list[memoryview]:
    """The file is these pieces, one after another."""
    header = {}
    pieces = []
    start = 0
    # With the widest numbers first, every array starts at a multiple of its own.
    for name in sorted(arrays, key=lambda name: (-arrays[name].itemsize, name)):
        array = np.require(arrays[name], arrays[name].dtype.newbyteorder("<"), "C")
        kind = "BOOL" if array.dtype == bool else f"{_KINDS[array.dtype.kind]}{8 * array.itemsize}"
        offsets = [start, start + array.nbytes]
        header[name] = {"dtype": kind, "shape": array.shape, "data_offsets": offsets}
        pieces.append(array.reshape(-1).view(np.uint8).data)
        start += array.nbytes
    index = json.dumps(header, separators=(",", ":")).encode()
    index += b" " * (-len(index) % 8)
    return [memoryview(len(index).to_bytes(8, "little") + index), *pieces]
