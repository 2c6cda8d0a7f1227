import bz2
import gzip
import io
import lzma
import pickle
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from topicgraph import TopicGraphError
from topicgraph.vectors.word_vectors import load_word_vectors

VECTORS = {"card": [0.5, -1.0, 2.0], "other": [1.0, 1.0, 1.0], "café": [0.25, 0.1, -3.0]}
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in VECTORS.items())


def binary(vectors=VECTORS, end=b"\n"):
    rows = [f"{word} ".encode() + np.array(row, "<f4").tobytes() for word, row in vectors.items()]
    return f"{len(rows)} 3\n".encode() + b"".join(row + end for row in rows)


def zipped(*names):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in names:
            archive.writestr(name, GLOVE)
    return content.getvalue()


SAVED = {
    "glove": GLOVE.encode(),
    "word2vec": f"3 3\n{GLOVE}".replace("\n", " \n").encode(),
    "binary": binary(),
    "binary without line ends": binary(end=b""),
    "gzip": gzip.compress(binary()),
    "bzip2": bz2.compress(GLOVE.encode()),
    "xz": lzma.compress(GLOVE.encode()),
    "zip": zipped("a.txt"),
    "tabs": GLOVE.replace(" ", "\t").encode(),
    "windows": f"3 3\n{GLOVE}".replace("\n", "\r\n").encode("utf-8-sig"),
    "windows-1252": f"{GLOVE}résumé 1 2 3\nseñor 1 2 3\nfür 1 2 3\n".encode("cp1252"),
    "utf-16": GLOVE.encode("utf-16"),
    "utf-16 without a mark": GLOVE.encode("utf-16-le"),
    "blank lines": f"\n{GLOVE}\n".replace("\n", "\n\n").encode(),
    "words with spaces": f"3 3\ncard holder 9 9 9\n. . . 9 9 9\n{GLOVE}".encode(),
    "capitals": GLOVE.upper().encode(),
    "exact case first": f"Card 9 9 9\n{GLOVE}".encode(),
}


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "vectors"

    def load(content, vocabulary=("café", "zzqx", "card")):
        path.write_bytes(content)
        return load_word_vectors(path, list(vocabulary))

    return load


@pytest.mark.parametrize("name", SAVED)
def test_every_layout_gives_the_vocabularys_rows(load, name):
    found = load(SAVED[name])
    expected = np.array([VECTORS["café"], [0, 0, 0], VECTORS["card"]], np.float32)
    np.testing.assert_array_equal(found.vectors, expected, strict=True)
    assert found.known.tolist() == [True, False, True]
    assert found.coverage == pytest.approx(2 / 3)


@given(st.integers(0, 2**32 - 1), st.integers(1, 20))
def test_binary_and_text_agree(load, seed, count):
    rows = np.random.default_rng(seed).normal(size=(count, 3)).astype(np.float32)
    vectors = {f"w{number}": row.tolist() for number, row in enumerate(rows)}
    text = "".join(f"{word} {x} {y} {z}\n" for word, (x, y, z) in vectors.items())
    for content in (binary(vectors), f"{count} 3\n{text}".encode()):
        np.testing.assert_array_equal(load(content, vectors).vectors, rows)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "does not start with a word"),
        (b"other 1 2 3\n", "none of the 3 words"),
        (b"other 1 2 3\ncard 1 2\n", "line 2"),
        (b"other 1 2\ncard 0.1 0.2 0.3\n", "line 2"),
        (b"card 1 two 3\n", "line 1"),
        (b"card 1 nan 3\n", "not finite"),
        (binary()[:-6], "ends after 2 of its 3"),
        (gzip.compress(GLOVE.encode())[:-12], "ended before"),
        (zipped("50d.txt", "100d.txt"), "unpack"),
        (pickle.dumps(VECTORS), "save_word2vec_format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file_names_its_fault_and_the_setting(load, content, message):
    with pytest.raises(TopicGraphError, match=rf"(?s){message}.*Set word_vectors"):
        load(content)


def test_public_glove_puts_related_words_together(data_dir):
    path = data_dir / "vectors" / "glove.6B.50d.subset.txt.gz"
    king, queen, software = load_word_vectors(str(path), ["king", "queen", "software"]).vectors
    assert king @ queen > 2 * king @ software


def test_a_guessed_encoding_is_told(load, caplog):
    load(SAVED["glove"])
    assert not caplog.text
    load(SAVED["windows-1252"])
    assert "were read as cp125" in caplog.text
