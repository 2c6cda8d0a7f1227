"""Conversations in JSON, as language models' logs and chat programs' exports have them."""

import json
from datetime import date

import pytest

from tables import as_json, json_lines, parquet
from topicgraph.datasets import read_chunks, read_file
from topicgraph.io.dates.periods import parse_periods

TEXTS = ["my card is late", "which card?", "the fee is high", "sorry"]
SENDERS = ["user", "assistant"] * 2
SECONDS = 1740993240
SYSTEM = {"role": "system", "content": "You are a bank's assistant."}


def chats(message):
    """Two conversations of two messages each."""
    made = [message(who, text) for who, text in zip(SENDERS, TEXTS, strict=True)]
    return [made[:2], made[2:]]


def openai(who, text):
    return {"role": who, "content": text}


def anthropic(who, text):
    others = [{"type": "tool_use", "input": {"q": "x"}}, {"type": "tool_result", "content": "y"}]
    return {"role": who, "content": [{"type": "text", "text": text}, *others]}


def node(who, text):
    content = {"content_type": "multimodal_text", "parts": [{"asset_pointer": "file"}, text]}
    message = {"author": {"role": who}, "create_time": SECONDS + 0.5, "content": content}
    return {"message": message | {"recipient": "all", "metadata": {}}, "children": []}


def tree(nodes):
    nodes = [{"message": None}, node("system", ""), *nodes, node("tool", "search results")]
    return {"title": "A late card", "mapping": {f"n{id(one)}": one for one in nodes}}


def telegram(who, text):
    parts = [text[:2], {"type": "bold", "text": text[2:]}]
    return {"id": 1, "type": "message", "date": "2025-03-03T09:14:00", "from": who, "text": parts}


def claude(who, text):
    content = [{"start_timestamp": "2025-03-03", "type": "text", "text": text}]
    return {"text": text, "content": content, "sender": who, "created_at": "2025-03-03T09:14:00Z"}


def slack(who, text):
    profile = {"real_name": who}
    return {"type": "message", "user": "U1", "user_profile": profile, "text": text, "ts": SECONDS}


def messenger(who, text):
    return {"sender_name": who, "timestamp_ms": SECONDS * 1000, "content": text}


def whole(message):
    first, second = chats(message)
    return first + second


TELEGRAM = [{"name": "Help desk of the bank", "messages": one} for one in chats(telegram)]
DATED = {
    "chatgpt": as_json([tree(nodes) for nodes in chats(node)]),
    "one-chatgpt": as_json(tree(whole(node))),
    "claude": as_json([{"name": "Card", "chat_messages": one} for one in chats(claude)]),
    "telegram": as_json({"chats": {"list": TELEGRAM}}),
    "telegram-all": as_json(
        {
            "about": "Here is the data that you asked for.",
            "contacts": {"list": [{"first_name": "Ada"}]},
            "chats": {"about": "All chats", "list": TELEGRAM[:1]},
            "left_chats": {"list": TELEGRAM[1:]},
        }
    ),
    "telegram-one": as_json({"name": "Help", "messages": whole(telegram)}),
    "slack": as_json(whole(slack)),
    "messenger": as_json({"participants": [{"name": "Ada"}], "messages": whole(messenger)}),
}
FORMS = DATED | {
    "openai": json_lines([{"messages": [SYSTEM, *one]} for one in chats(openai)]),
    "one-openai": as_json({"model": "m", "messages": [SYSTEM, *whole(openai)]}),
    "bare": as_json([SYSTEM, *whole(openai)]),
    "lists": as_json(chats(openai)),
    "keyed": as_json({f"chat-{n}": one for n, one in enumerate(chats(openai))}),
    "logged": json_lines([{"request": {"messages": one}} for one in chats(openai)]),
    "anthropic": json_lines([{"system": "Be kind.", "messages": one} for one in chats(anthropic)]),
    "gemini": json_lines(
        [{"contents": one} for one in chats(lambda who, t: {"role": who, "parts": [{"text": t}]})]
    ),
    "sharegpt": as_json(
        [{"conversations": one} for one in chats(lambda who, t: {"from": who, "value": t})]
    ),
    "unknown": as_json([{"turns": one} for one in chats(lambda who, t: {"user": who, "said": t})]),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_message_is_a_record_and_keys_are_no_text(write, tmp_path, name):
    path = write("a.json", FORMS[name])
    for where in (path, tmp_path):
        records = read_file(where, group_column="sender")
        assert (records.texts, records.groups) == (TEXTS, SENDERS)
    assert [chunk.texts for chunk in read_chunks(path, chunk_size=3)] == [TEXTS[:3], TEXTS[3:]]
    assert read_file(write("a.txt", FORMS[name])).texts == TEXTS


@pytest.mark.parametrize("name", DATED)
def test_time_has_one_name(read, name):
    times = read("a.json", DATED[name], time_column="time").times
    assert parse_periods(times, period="day").starts == [date(2025, 3, 3)]


def test_columns_answer_to_the_files_own_keys(read):
    lines = [{"team": f"t{n}", "messages": one} for n, one in enumerate(chats(openai))]
    settings = {"text_column": "content", "group_column": "team", "label_column": "role"}
    records = read("a.jsonl", json_lines(lines), **settings)
    assert (records.texts, records.labels) == (TEXTS, SENDERS)
    assert records.groups == ["t0", "t0", "t1", "t1"]
    assert records.columns["conversation"] == ["1", "1", "2", "2"]


def test_what_is_left_out_is_counted(read):
    notes = " ".join(read("a.jsonl", FORMS["openai"] + b'{"messages": []}\n').notes)
    assert "Skipped 2 messages to or from the system" in notes
    assert "Skipped 1 record without messages" in notes


def test_one_unknown_role_decides_nothing(read):
    messages = [SYSTEM, *whole(openai), openai("critic", "fine"), openai("System ", "Be kind.")]
    assert read("a.json", as_json(messages)).texts == [*TEXTS, "fine"]


def test_messages_of_a_tree_come_in_the_order_of_their_times(read):
    nodes = whole(node)
    for number, one in enumerate(nodes):
        one["message"]["create_time"] += number
    assert read("a.json", as_json([tree(nodes[::-1])])).texts == TEXTS


def test_a_whole_conversation_can_be_the_text(read):
    joined = ["\n".join(TEXTS[:2]), "\n".join(TEXTS[2:])]
    records = [{"messages": one} for one in chats(openai)]
    assert read("a.jsonl", json_lines(records), text_column="messages").texts == joined
    assert read("a.parquet", parquet(records)).texts == joined


@pytest.mark.parametrize(
    "beside",
    [
        {"entities": {"hashtags": [{"text": "bank"}]}},
        {"comments": [{"author": "Bo", "body": "ok"}]},
        {"role": "developer"},
    ],
)
@pytest.mark.parametrize("key", ["full_text", "description", "Anliegen"])
def test_record_with_a_text_of_its_own_stays_one(read, key, beside):
    texts = [f"{text} and so on" for text in TEXTS]
    assert read("a.json", as_json([{key: text, **beside} for text in texts])).texts == texts


@pytest.mark.parametrize("printed", [json.dumps, repr])
def test_conversation_in_a_cell_loses_its_keys(read, printed):
    said = [{"role": "user", "content": "It's late"}, {"role": "assistant", "content": "Sorry"}]
    cells = [printed(said), printed([{"error": 42}]), "[{not closed"]
    content = "\n".join(["id\tmessages", *(f"{n}\t{cell}" for n, cell in enumerate(cells))])
    assert read("a.tsv", content).texts == ["It's late\nSorry", *cells[1:]]
