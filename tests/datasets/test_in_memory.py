import pandas as pd

from topicgraph.datasets import Records
from topicgraph.io.in_memory import as_records

TABLE = pd.DataFrame(
    {"body": ["late", "lost", "slow"], "shop": ["Nuts", "NUTS", None]}, index=["T7", "T9", "T4"]
)


def test_an_index_gives_the_ids_unless_others_are_given():
    assert as_records(TABLE.body, ids=None).ids == ["T7", "T9", "T4"]
    assert as_records(TABLE[["body"]], ids=None).ids == ["T7", "T9", "T4"]
    assert as_records(TABLE.body, ids=[1, 2, 3]).ids == ["1", "2", "3"]
    numbered = TABLE.reset_index().body
    assert as_records(numbered, ids=None).ids is None
    assert as_records(numbered[1:], ids=None).ids == ["1", "2"]
    nested = pd.concat({2024: TABLE.body[:1], 2025: TABLE.body[:1]})
    assert as_records(nested, ids=None).ids == ["2024, T7", "2025, T7"]


def test_groups_and_times_are_input_columns_as_typed():
    days = ["2024-03-01", "2024-03-02", ""]
    records = as_records(TABLE.body, groups=TABLE.shop, labels=TABLE.shop, times=days)
    assert records.columns == {"shop": ["Nuts", "NUTS", ""], "time": days}
    assert records.groups == ["Nuts", "Nuts", ""]


def test_a_new_column_replaces_none_and_leaves_the_callers_records_alone():
    given = Records(["late", "lost"], columns={"group": ["a", "b"]})
    assert as_records(given, groups="xy").columns == {"group": ["a", "b"], "group_2": ["x", "y"]}
    assert (given.groups, list(given.columns)) == (None, ["group"])
