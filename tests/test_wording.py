"""A message carries its settings and edits as data, and each front end words them."""

import ast
import pickle
import re
from pathlib import Path

import pytest

import topicgraph
from topicgraph.cli.voices import FlagVoice, HydraVoice
from topicgraph.errors import TopicGraphError
from topicgraph.topics.edits import Drop, Merge, Split, Update
from topicgraph.wording import Aside, Message, Route, Setting, Voice, hint, speaking, worded

KEY = re.compile(r"(?<![\w{/.])(dataset|text|trainer|report|namer)\.(?!html)[a-z_]+\b|[iI]n Python")


def in_each_voice(message):
    found = []
    for voice in Voice(), HydraVoice(), FlagVoice():
        with speaking(voice):
            found.append(worded(message))
    return found


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{dataset.text_column}", ["text_column", "dataset.text_column", "--text"]),
        ("{overwrite=true}", ["overwrite=True", "overwrite=true", "--overwrite"]),
        ("{model.num_topics=5}", ["num_topics=5", "model.num_topics=5", "--topics 5"]),
        ("{text.keep=[a,b]}", ["keep=['a', 'b']", "text.keep=[a,b]", "--keep a --keep b"]),
        (
            "{model.window}",
            [
                "model_options['window']",
                "model.window",
                "model.window (in python -m topicgraph.run)",
            ],
        ),
    ],
)
def test_a_setting_is_named_as_its_user_would_type_it(template, expected):
    assert in_each_voice(hint(template)) == expected


def test_users_text_is_never_taken_for_a_setting():
    message = "text.keep and {output_dir}, or " + hint("{text.keep}")
    assert in_each_voice(message)[2] == "text.keep and {output_dir}, or --keep"


@pytest.mark.parametrize("edit", [Merge([["T1", "T2"]]), Drop(["T1"]), Split("T1"), Update()])
def test_only_python_is_told_to_call_python(edit):
    python, *commands = in_each_voice(Message(edit))
    assert python.startswith("model.")
    assert not any("(" in text.replace("(report.workbook", "") for text in commands)


def test_a_way_out_that_a_front_end_lacks_is_left_unsaid():
    message = Message(Route("Call", "Run"), Aside(" or ", Setting("trainer.resume", True)))
    assert in_each_voice(message) == ["Call or resume=True", "Run or trainer.resume=true", "Run"]


def test_an_error_keeps_its_parts_on_its_way_from_a_worker():
    error = pickle.loads(pickle.dumps(TopicGraphError("Set ", Setting("dataset.sheet"))))
    assert (str(error), in_each_voice(error.message)[2]) == ("Set sheet", "Set --sheet")


def test_no_message_spells_a_setting_out():
    """Only Hydra's own front end may, since its users are the only ones to see its words."""
    root, found = Path(topicgraph.__file__).parent, []
    for path in root.rglob("*.py"):
        if path.relative_to(root).parts[0] in ("cli", "sweeps"):
            continue
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        docstrings = {id(node.value) for node in nodes if isinstance(node, ast.Expr)}
        for node in nodes:
            text = node.value if isinstance(node, ast.Constant) else None
            is_sentence = isinstance(text, str) and " " in text and id(node) not in docstrings
            if is_sentence and KEY.search(text):
                found.append(f"{path.name}:{node.lineno}")
    assert found == []
