import io

import pytest
from rich.console import Console

from report_results import make_result, tickets
from topicgraph.errors import TopicGraphError
from topicgraph.report.tables import examples_table, topics_table
from topicgraph.report.terminal import print_result


def test_the_topics_table_has_a_row_for_every_topic():
    table = topics_table(tickets(num_topics=4))
    assert list(table.columns) == ["topic", "name", "size", "words", "npmi"]
    assert table["size"].tolist() == [50, 40, 30, 0]
    assert [len(words.split()) for words in table["words"]] == [10] * 4


def test_examples_carry_their_own_id_and_topic():
    result = tickets(ids=[f"T{row}" for row in range(120)], num_topics=4)
    table = examples_table(result, 2)
    assert table["topic"].tolist() == [0, 0, 1, 1, 2, 2]
    for example in table.itertuples():
        row = int(example.id[1:])
        assert (example.text, example.topic) == (result.records.texts[row], result.assignments[row])
        assert example.probability == result.theta[row].max()


def test_copies_and_near_copies_give_one_example():
    copies = ["my card was declined at the till"] * 2000
    near = [f"my card was declined at the till {when}" for when in ("today", "again")]
    others = ["card charged twice this month", "need a new card sent abroad"]
    texts = examples_table(make_result(copies + near + others, [0] * 2004), 5)["text"].tolist()
    assert sum("declined" in text for text in texts) == 1
    assert set(others) < set(texts)


def test_a_typical_document_comes_before_a_surer_one_word_document():
    texts = ["refund", "refund my late order", "refund for broken item", "refund still not here"]
    result = make_result(texts, [0] * 4, 2)
    result.theta[0] = 1, 0
    assert "refund" not in examples_table(result)["text"].tolist()


def test_token_lists_are_joined_and_ids_default_to_positions():
    table = examples_table(make_result([[], ["card", "declined"]], [-1, 0]))
    assert table[["id", "text"]].to_numpy().tolist() == [[1, "card declined"]]


def test_zero_examples_is_an_error():
    with pytest.raises(TopicGraphError, match="1 or more"):
        examples_table(tickets(), 0)


def printed(result):
    output = io.StringIO()
    print_result(result, Console(file=output, width=160, color_system=None))
    return output.getvalue()


def test_the_terminal_shows_topics_scores_and_findings():
    assert "no problem found" in printed(tickets())
    output = printed(tickets(num_topics=4))
    for expected in "refund", "41.7%", "120 documents", "NPMI 0.125", "Lower model.num_topics":
        assert expected in output


def test_users_text_stays_text_in_the_terminal():
    result = make_result(["[/bold] :smile: \x1b[2Jcleared \x9b31m \ud800"], [0])
    result.names = ["[red]late[/red]\x1b]0;title\x07"]
    output = printed(result)
    for expected in "[/bold]", ":smile:", "[red]late[/red]":
        assert expected in output
    assert not set(output) & set("\x1b\x07\x9b\ud800")
