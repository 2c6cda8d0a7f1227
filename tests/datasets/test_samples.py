from collections import Counter
from unittest.mock import patch

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from topicgraph.io import samples
from topicgraph.io.arrow_cells import ArrowCells
from topicgraph.io.records import Records
from topicgraph.io.samples import RowSample, TextSample

TEXTS = [f"text {n}" for n in range(3000)] + ["reset my password"] * 1000 + ["twice"] * 2


def drawn(texts, size, chunk_size):
    sample = TextSample(size)
    for start in range(0, len(texts), chunk_size):
        sample.add(texts[start : start + chunk_size])
    return Counter(sample.texts())


@given(st.integers(0, 1000), st.integers(50, 5000))
def test_the_texts_drawn_depend_on_neither_order_nor_chunks(seed, chunk_size):
    shuffled = np.random.default_rng(seed).permutation(TEXTS).tolist()
    assert drawn(shuffled, 200, chunk_size) == drawn(TEXTS, 200, 1000)


@given(st.integers(0, 1000), st.integers(20, 500))
def test_long_texts_fill_a_sample_sooner_in_any_order(seed, chunk_size):
    texts = [f"{n} " + "long " * (n % 40) for n in range(500)]
    shuffled = np.random.default_rng(seed).permutation(texts).tolist()
    with patch.multiple(samples, MOST_CHARACTERS=5_000, FEWEST_ROWS=10):
        sample = drawn(shuffled, 200, chunk_size)
        assert sample == drawn(texts, 200, 500)
        rows = RowSample(200)
        rows.add(Records(shuffled), np.random.default_rng(seed).random(500))
        for some in (sample, rows.drawn()[0].texts):
            assert 4_790 < sum(map(len, some)) <= 5_000


def test_arrows_cells_give_the_same_texts():
    sample = TextSample(200)
    sample.add(ArrowCells(pa.array([*TEXTS, "é登"], pa.large_string())))
    assert Counter(sample.texts()) == drawn([*TEXTS, "é登"], 200, 5000)


def test_a_common_text_keeps_its_share_whatever_its_hash():
    for number in range(10):
        sample = drawn(TEXTS[:3000] + [f"notice {number}"] * 1000, 200, 500)
        assert 0.2 < sample[f"notice {number}"] / sample.total() < 0.3


def test_few_different_texts_are_all_kept_in_proportion():
    assert drawn(["a"] * 9000 + ["b"] * 999 + ["c"], 50, 700) == {"a": 90, "b": 10, "c": 1}


@given(st.integers(1, 60), st.integers(1, 300))
def test_the_rows_drawn_are_those_of_lowest_key_in_their_order(size, chunk_size):
    keys, sample = np.random.default_rng(0).random(200), RowSample(size)
    for start in range(0, 200, chunk_size):
        rows = slice(start, min(start + chunk_size, 200))
        sample.add(Records(TEXTS[rows], columns={"again": TEXTS[rows]}), keys[rows])
    records, _, positions = sample.drawn()
    assert positions == sorted(np.argsort(keys)[:size])
    assert records.texts == records.columns["again"] == [TEXTS[row] for row in positions]
