from contextlib import chdir
from unittest.mock import patch

import numpy as np
import pytest

from commands import QUICK, TEXTS, names_in, read_rows, refusal, run, write_rows, write_texts
from topicgraph import TopicModel
from topicgraph.report.document_files import DocumentWriter


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with chdir(folder):
        write_texts()
        run(*TEXTS, *QUICK, "output_dir=out")
    return folder / "out"


def predict(model, *arguments):
    return run(f"model_dir={model}", *TEXTS, "output_dir=new", *arguments, command="predict")


def test_the_training_file_gets_the_runs_rows(trained):
    assert "60 documents; 0 are unassigned" in predict(trained / "model")
    assert names_in() == {"texts.csv", "new"}
    assert names_in("new") == {"documents.csv", "doc_topics.npy", ".topicgraph-run.json"}
    assert read_rows("new/documents.csv") == read_rows(trained / "documents.csv")
    np.testing.assert_allclose(np.load("new/doc_topics.npy"), np.load(trained / "doc_topics.npy"))


def test_a_long_file_is_labelled_in_chunks(trained, texts):
    write_rows("texts.csv", [("body", "n"), *((text, 1) for text in [*texts, "zzqx"] * 340)])
    with patch.object(
        DocumentWriter, "append", autospec=True, side_effect=DocumentWriter.append
    ) as spy:
        assert "20,740 documents; 340 are unassigned" in predict(trained / "model")
    assert spy.call_count > 1
    rows, expected = read_rows("new/documents.csv"), read_rows(trained / "documents.csv")
    assert [row["id"] for row in rows] == [str(row) for row in range(20_740)]
    assert [row["topic"] for row in rows] == [*(row["topic"] for row in expected), "-1"] * 340
    assert np.load("new/doc_topics.npy").shape == (20_740, 3)


def test_names_and_merges_show(trained):
    model = TopicModel.load(trained / "model")
    model.rename_topics({0: "Large", 2: "=Small"}).merge_topics([0, 1]).save("edited")
    predict("edited")
    found = {
        (row["theme"], row["topic"], row["topic_name"]) for row in read_rows("new/documents.csv")
    }
    assert found == {("0", "0", "Large"), ("1", "0", "Large"), ("2", "1", "'=Small")}


def test_a_named_dataset_can_be_labelled(trained):
    run(f"model_dir={trained}/model", "dataset=lee", "output_dir=new", command="predict")
    assert {row["topic"] for row in read_rows("new/documents.csv")} == {"-1"}


def test_earlier_labels_are_replaced_only_on_request(trained):
    predict(trained / "model")
    write_texts(sizes=(3, 2, 1))
    settings = (f"model_dir={trained}/model", *TEXTS, "output_dir=new")
    assert "overwrite=true" in refusal(*settings, command="predict")
    assert len(read_rows("new/documents.csv")) == 60
    predict(trained / "model", "overwrite=true")
    assert len(read_rows("new/documents.csv")) == 6


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [
        ("dataset.path=texts.csv", "set model_dir"),
        ("model_dir=absent dataset.path=texts.csv", "no model in absent"),
        ("model_dir=RUN dataset.path=texts.csv", "Use RUN/model"),
        ("model_dir=RUN/model", "set dataset.path"),
        ("model_dir=RUN/model dataset.path=texts.csv dataset.text_column=message", "body"),
        ("model=RUN/model", "model_dir"),
        ("model_dir=RUN/model text.min_df=2", "no setting text.min_df"),
    ],
)
def test_a_mistake_gets_a_short_message_and_leaves_nothing(trained, arguments, advice):
    message = refusal(*arguments.replace("RUN", str(trained)).split(), command="predict")
    assert advice.replace("RUN", str(trained)) in message
    assert names_in() == {"texts.csv"}
