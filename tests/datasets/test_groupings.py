import random

import pytest

from tables import delimited
from topicgraph import TopicGraphError
from topicgraph.datasets import read_chunks, read_file
from topicgraph.io.columns import groupings
from topicgraph.io.in_memory import as_records


def drawn(shops, rows):
    return [f"shop {n}" for n in random.Random(0).choices(range(shops), k=rows)]


@pytest.fixture(params=["whole", "streamed", "python"])
def groups_of(request, write):
    def groups_of(cells):
        if request.param == "python":
            return as_records(["late"] * len(cells), groups=cells).groups
        path = write("a.csv", delimited([["text", "key"], *(["late", cell] for cell in cells)]))
        if request.param == "whole":
            return read_file(path, group_column="key").groups
        chunks = read_chunks(path, group_column="key", chunk_size=150, raw=True)
        return [cell for chunk in chunks for cell in chunk.groups]

    return groups_of


@pytest.mark.parametrize(
    "cells",
    [
        [f"T-{n}" for n in range(200)],
        [f"T-{n // 2}" for n in range(3_000)],
        [f"{n}@example.com" if n % 3 == 0 else "" for n in range(900)],
    ],
    ids=["ids", "each id twice", "ids among blanks"],
)
def test_a_column_that_tells_rows_apart_is_no_grouping(groups_of, cells):
    with pytest.raises(TopicGraphError, match=r"group.* is no grouping: it has [\d,]+ different"):
        groups_of(cells)


@pytest.mark.parametrize(
    "cells",
    [drawn(400, 600), drawn(900, 40), drawn(1_500, 6_000), [f"{n % 300}" for n in range(900)]],
    ids=["hundreds", "a small batch", "thousands", "in turn"],
)
def test_many_shops_are_a_grouping(groups_of, cells):
    assert groups_of(cells) == cells


def test_a_stream_of_ids_is_refused_before_its_end(write, monkeypatch):
    monkeypatch.setattr(groupings, "_ENOUGH", 150)
    path = write("a.csv", delimited([["id", "text"], *([n, "late"] for n in range(1_000))]))
    with pytest.raises(TopicGraphError, match="200 different values in 200 rows"):
        list(read_chunks(path, group_column="id", chunk_size=100))
