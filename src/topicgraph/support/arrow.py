"""Strings for Arrow. ``pyarrow.array`` and ``to_numpy`` first import pandas, which is slow."""

from collections.abc import Iterable
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pyarrow as pa


def utf8_array(texts: Iterable[str], errors: str = "strict") -> "pa.LargeBinaryArray":
    import pyarrow as pa

    data = list(map(str.encode, texts, repeat("utf-8"), repeat(errors)))
    offsets = np.append(0, np.fromiter(map(len, data), np.int64, len(data)).cumsum())
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(b"".join(data))]
    return pa.Array.from_buffers(pa.large_binary(), len(data), buffers)
