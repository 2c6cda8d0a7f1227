import numpy as np
import safetensors.numpy

from topicgraph.store.weight_files import weight_pieces


def test_the_library_reads_back_every_array():
    kinds = ("?", "i1", "u1", "u2", "f2", "i4", "f4", ">f4", "u8", "i8", "f8")
    arrays = {kind: np.arange(6).reshape(2, 3).T.astype(kind) for kind in kinds}
    arrays |= {"empty": np.zeros((0, 4)), "one": np.array(7), "strided": np.arange(9)[::2]}
    found = safetensors.numpy.load(b"".join(weight_pieces(arrays)))
    assert found.keys() == arrays.keys()
    for name, array in arrays.items():
        expected = array.astype(array.dtype.newbyteorder("="))
        np.testing.assert_array_equal(found[name], expected, strict=True)
