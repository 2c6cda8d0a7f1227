import io

import numpy as np
import pytest
from rich.console import Console

from report_results import make_result, themed_texts, tickets
from topicgraph.errors import TopicGraphError
from topicgraph.report.tables import examples_table, topics_table
from topicgraph.report.terminal import print_result
from workbooks import spiking


def test_the_topics_table_has_a_row_for_every_topic():
    table = topics_table(tickets(num_topics=4))
    assert list(table.columns) == ["topic", "name", "size", "words", "npmi", "topic_id", "parent"]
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


def test_an_example_is_repaired_before_it_is_masked():
    result = make_result(["I didnâ€™t mail ada&#64;example.com &amp; you"], [0])
    result.mask = True
    assert examples_table(result)["text"][0] == "I didn’t mail [email] & you"


def test_zero_examples_is_an_error():
    with pytest.raises(TopicGraphError, match="1 or more"):
        examples_table(tickets(), 0)


def test_a_text_that_does_not_fit_is_no_example():
    result = tickets()
    result.fits, result.misfits_apart = np.arange(120) % 50 == 7, True
    assert examples_table(result)["id"].tolist() == [7, 57, 107]


def printed(result, width=160):
    output = io.StringIO()
    print_result(result, Console(file=output, width=width, color_system=None))
    return output.getvalue()


def test_the_terminal_shows_topics_scores_and_findings():
    assert "no problem found" in printed(tickets())
    output = printed(tickets(num_topics=4))
    for expected in "refund", "41.7%", "120 documents", "NPMI 0.125", "as with num_topics=3":
        assert expected in output


def test_users_text_stays_text_in_the_terminal():
    result = make_result(["[/bold] :smile: \x1b[2Jcleared \x9b31m \ud800"], [0])
    result.names = ["[red]late[/red]\x1b]0;title\x07"]
    output = printed(result)
    for expected in "[/bold]", ":smile:", "[red]late[/red]":
        assert expected in output
    assert not set(output) & set("\x1b\x07\x9b\ud800")


def test_eighty_topics_take_a_line_each_under_their_parents():
    result = make_result(*themed_texts([20] * 80))
    result.names = [f"Name of topic {topic + 1}" for topic in range(80)]
    lines = printed(result, 80).splitlines()[3:123]
    assert [line.split()[-2:] for line in lines[::3]] == [["Parent", str(n)] for n in range(40)]
    assert lines[-1].split()[:7] == ["T80", "20", "1.2%", "Name", "of", "topic", "80:"]


def test_the_terminal_shows_changes_and_what_stands_apart():
    result = spiking()
    result.names, result.new_topic_ids = ["Fees", "Speed", "Login"], ["T2"]
    result.fits, result.misfits_apart = np.arange(510) >= 5, True
    output = printed(result)
    assert "510 documents, 0 unassigned, 5 that fit no topic" in output
    assert "Spike: T3 (Login), 70 of 150 in 2024-04-03; 17 expected" in output
    assert "New: T2 (Speed), 200 of 510" in output
