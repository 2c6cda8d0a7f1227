import csv
import gzip
import hashlib
import inspect
import io
import tarfile
from importlib.resources import files

import pytest
from hydra.utils import get_method, instantiate
from omegaconf import OmegaConf

from topicgraph import TopicGraphError
from topicgraph.datasets import Records, corpora, load_dataset, publishers
from topicgraph.datasets.catalog import DATASETS
from topicgraph.datasets.download import RemoteFile

CONFIGS = files("topicgraph.conf") / "dataset"


@pytest.fixture
def put(tmp_path, monkeypatch):
    """Writes a file into an otherwise empty data folder."""
    monkeypatch.setenv("TOPICGRAPH_DATA", str(tmp_path))

    def write(name, content):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("name", "size", "classes"),
    [
        ("trec", 5_952, 6),
        ("googlenews", 11_109, 152),
        ("stackoverflow", 20_000, 20),
        ("searchsnippets", 12_340, 8),
        ("20ng", 18_846, 20),
        ("allnews", 1, 1),
    ],
)
def test_public_corpus_is_whole(data_dir, name, size, classes):
    records = load_dataset(name)
    assert (len(records), len(records.labels), len(set(records.labels))) == (size, size, classes)
    assert "\ufeff" not in records.texts[0]


@pytest.mark.parametrize(
    ("name", "options", "copy"),
    [
        ("banking77", {}, "banking77"),
        ("banking77", {"split": "test"}, "banking77-next"),
        ("clinc150", {}, "clinc150"),
    ],
)
def test_raw_corpus_has_the_rows_of_the_benchmarks_copy(data_dir, name, options, copy):
    with gzip.open(data_dir / "raw" / f"{copy}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        expected = {column[0]: list(column[1:]) for column in zip(*csv.reader(file), strict=True)}
    records = load_dataset(name, **options)
    assert {"text": records.texts, **records.columns} == expected
    assert records.labels == expected["label"]


@pytest.mark.parametrize(
    ("name", "size", "words", "classes"),
    [
        ("sttm_googlenews", 11_019, 3_473, 152),  # As in GloCOM's paper.
        ("sttm_searchsnippets", 12_294, 4_634, 8),
        ("sttm_stackoverflow", 16_392, 2_300, 20),
        ("sttm_biomedical", 19_433, 3_892, 20),
    ],
)
def test_sttm_corpus_has_its_documented_size(data_dir, name, size, words, classes):
    records = load_dataset(name)
    assert len(records) == len(records.labels) == size
    assert len({word for text in records.texts for word in text}) == words
    assert len(set(records.labels)) == classes


def test_sttm_drops_rare_words_then_short_texts_and_keeps_labels_aligned(put):
    put(
        "sttm/Biomedical.txt", "cell rat rare rare rare \r\ncell odd\r\nrat rat\r\nrat cell odd\r\n"
    )
    put("sttm/Biomedical_label.txt", "1\r\n2\r\n3\r\n4\r\n")
    records = load_dataset("sttm_biomedical")
    assert records.texts == [["cell", "rat"], ["rat", "rat"], ["rat", "cell"]]
    assert records.ids == ["0", "2", "3"]
    assert records.labels == records.columns["label"] == ["1", "3", "4"]


def test_splits_are_joined_in_the_order_given(put):
    put("clinc150/domains.json", '{"travel": ["book"], "home": ["cook"]}')
    put("clinc150/data_full.json", '{"train": [["a", "book"]], "val": [["b", "cook"]]}')
    records = load_dataset("clinc150", split="val+train")
    assert (records.texts, records.columns["parent"]) == (["b", "a"], ["home", "travel"])
    with pytest.raises(TopicGraphError, match="not CLINC150's"):
        load_dataset("clinc150")


def test_checksums_are_those_of_the_publishers_files(data_dir):
    remotes = [file for file in vars(publishers).values() if isinstance(file, RemoteFile)]
    remotes.remove(publishers.NEWSGROUPS)  # Copies of the archive are often repacked.
    found = [hashlib.sha256((data_dir / f.folder / f.name).read_bytes()) for f in remotes]
    assert [digest.hexdigest() for digest in found] == [file.sha256 for file in remotes]


def test_lee_is_split_into_sentences_without_any_data_folder(put):
    records = instantiate(OmegaConf.create((CONFIGS / "lee.yaml").read_text()), _convert_="all")
    assert len(set(records.columns["story"])) == 300
    assert 2_000 < len(records) < 3_000
    assert all(text.strip() and not text.endswith("George W.") for text in records.texts)


def test_every_dataset_has_a_config_with_its_defaults():
    assert {file.name for file in CONFIGS.iterdir()} == {f"{name}.yaml" for name in DATASETS}
    for name, function in DATASETS.items():
        config = dict(OmegaConf.create((CONFIGS / f"{name}.yaml").read_text()))
        assert get_method(config.pop("_target_")) is function
        defaults = {
            key: None if parameter.default is parameter.empty else parameter.default
            for key, parameter in inspect.signature(function).parameters.items()
        }
        assert config == defaults


def test_newsgroups_lose_their_headers_and_start_with_the_training_split(put):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name in ("test/sci.med/7", "train/rec.autos/9"):
            post = f"Newsgroups: {name}\n\nCafé\n\nBye".encode("latin-1")
            member = tarfile.TarInfo(f"20news-bydate-{name}")
            member.size = len(post)
            archive.addfile(member, io.BytesIO(post))
    put("20ng/20news-bydate.tar.gz", packed.getvalue())
    records = load_dataset("20ng")
    assert (records.texts, records.labels) == (["Café\n\nBye"] * 2, ["rec.autos", "sci.med"])
    put("20ng/20news-bydate.tar.gz", "<html>Not found</html>")
    with pytest.raises(TopicGraphError, match="not the 20 Newsgroups archive"):
        load_dataset("20ng")


def test_prodlda_bags_become_token_lists(put):
    put("20ng-prodlda/vocab", "car 1\nroad 2\n")
    put("20ng-prodlda/train.feat.gz", gzip.compress(b"1 2:2 1:1\n1 1:1\n"))
    put("20ng-prodlda/test-ordered.txt", "road car road\n")
    assert load_dataset("20ng_prodlda").texts == [["road", "road", "car"], ["car"]]
    assert load_dataset("20ng_prodlda", split="test").texts == [["road", "car", "road"]]
    put("20ng-prodlda/train.feat.gz", gzip.compress(b"1 1:1\n1 0:1\n"))
    with pytest.raises(TopicGraphError, match="Line 2"):
        load_dataset("20ng_prodlda")


def test_prodlda_bags_are_shuffled_or_take_the_raw_posts_order(put, monkeypatch):
    words = [letter * 3 for letter in "abcdefgh"]
    put("20ng-prodlda/vocab", "\n".join(words))
    put("20ng-prodlda/train.feat", "1 " + " ".join(f"{n}:1" for n in range(1, 9)))
    monkeypatch.setattr(corpora, "newsgroups", lambda: Records([" ".join(words[::-1])]))
    assert load_dataset("20ng_prodlda", order="restored").texts == [words[::-1]]
    (shuffled,) = load_dataset("20ng_prodlda", order="shuffled").texts
    assert shuffled != words == sorted(shuffled)
    assert load_dataset("20ng_prodlda", order="shuffled").texts == [shuffled]


def test_prodlda_public_copy_is_whole(data_dir):
    assert len(load_dataset("20ng_prodlda")) == 11_258


def test_yahoo_gives_titles_and_classes(put):
    put(
        "yahoo/test.csv", '"5","Why is it ""blue""?\\nReally","Sky, sea",""\n"10","Vote?","","No"\n'
    )
    records = load_dataset("yahoo")
    assert (records.texts, records.labels) == (['Why is it "blue"?\nReally', "Vote?"], ["5", "10"])


def test_allnews_sample_is_seeded_and_spans_the_files(put):
    for part in (1, 2):
        rows = "".join(f"{n},{part}{n:02},Title,Paper,2017-01-01,Story {n}\n" for n in range(50))
        put(f"allnews/articles{part}.csv", ",id,title,publication,date,content\n" + rows)
    ids = load_dataset("allnews", sample=20).ids
    assert ids == sorted(set(ids)) == load_dataset("allnews", sample=20).ids
    assert (len(ids), ids[0][0], ids[-1][0]) == (20, "1", "2")
    assert ids != load_dataset("allnews", sample=20, seed=1).ids
    with pytest.raises(TopicGraphError, match=r"sample .* 100 records"):
        load_dataset("allnews", sample=101)


def test_labels_that_do_not_match_their_texts_are_refused(put):
    put("stackoverflow/title_StackOverflow.txt", "one\ntwo\n")
    put("stackoverflow/label_StackOverflow.txt", "1\n")
    with pytest.raises(TopicGraphError, match="2 lines"):
        load_dataset("stackoverflow")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("trek", {}, "Choose from lee, trec"),
        ("lee", {"split": "test"}, "no option 'split'"),
        ("trec", {}, "train_5500.label is missing"),
        ("allnews", {}, "kaggle.com"),
        ("yahoo", {"path": 2024}, "none at 2024"),
        ("20ng_prodlda", {}, "lacks vocab"),
        ("20ng_prodlda", {"split": "dev"}, "train or test"),
        ("20ng_prodlda", {"order": "random"}, "published, shuffled or restored"),
        ("banking77", {"split": "val"}, "one of train, test"),
        ("file", {}, "set the path"),
    ],
)
def test_mistake_gets_a_plain_message(put, name, options, message):
    with pytest.raises(TopicGraphError, match=message):
        load_dataset(name, **options)
