import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import StaticEmbedding
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

from topicgraph import TopicGraphError, TopicModel
from topicgraph.vectors import bert_graph, eight_bits
from topicgraph.vectors.hub import Pinned
from topicgraph.vectors.sentences import SentenceEncoder
from topicgraph.vectors.teacher import ENGLISH, MULTILINGUAL, load_teacher

SENTENCES = [
    "Meine Karte wurde am Automaten einbehalten.",
    "Das Paket ist seit zwei Wochen unterwegs, und niemand antwortet. " * 20,
    "我的快递一直没有送到",
    "登录密码错误，无法进入账户",
    "La habitación estaba limpia, pero el desayuno llegó frío.",
    "Доставка опоздала на три дня",
    "",
]


def test_the_multilingual_teacher_agrees_with_its_float32_original():
    teacher = load_teacher(None, False, "cpu")
    files = "config modules 1_Pooling/config sentence_bert_config tokenizer_config"
    for file in files.split():
        MULTILINGUAL.fetch(f"{file}.json")
    original = SentenceTransformer(
        str(MULTILINGUAL.fetch("model.safetensors").parent), device="cpu"
    )
    expected = original.encode(SENTENCES, normalize_embeddings=True)
    cosines = (teacher.encode(SENTENCES) * expected).sum(1)
    assert cosines.mean() > 0.995
    assert cosines.min() > 0.99

    floats = original[0].auto_model.get_input_embeddings().weight.detach().numpy()
    table = teacher.subwords()[1]
    ids = np.array([0, 5, 16_383, 16_384, len(floats) - 1])
    assert (table.shape, table[ids].dtype) == (floats.shape, np.float32)
    half_step = np.abs(floats[ids]).max(1, keepdims=True) / 254
    assert (np.abs(table[ids] - floats[ids]) <= 1.001 * half_step).all()


def test_a_teacher_that_knows_its_texts_loads_fewer_tokens_and_answers_the_same():
    texts = [*SENTENCES, "ＷＩＦＩ ﬁnden… ½\xa0Stunde\n😀 <mask>", "half a pair \ud800"]
    whole, narrow = (load_teacher(None, False, "cpu", known) for known in (None, texts))
    assert np.array_equal(narrow.encode(texts), whole.encode(texts))
    (tokenizer, table), (all_tokens, all_vectors) = narrow.subwords(), whole.subwords()
    assert tokenizer.get_vocab_size() < all_tokens.get_vocab_size() / 2
    later = tokenizer.encode("Der Kunde wartet, 顾客")
    ids = [all_tokens.token_to_id(token) for token in later.tokens]
    assert "<unk>" not in later.tokens
    assert np.array_equal(table[np.array(later.ids)], all_vectors[np.array(ids)])


def test_no_default_teacher_imports_torch():
    code = """if True:
        import sys
        from topicgraph.vectors import bert_graph
        from topicgraph.vectors.teacher import load_teacher
        for is_english in (True, False):
            teacher = load_teacher(None, is_english, "auto")
            print(teacher.encode(["Karte"]).shape[1], teacher.subwords()[1].shape[1])
        print(*{"torch", "transformers"} & sys.modules.keys())
    """
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["384"] * 4


class TestConversion:
    PINNED = Pinned("someone/tiny", "a" * 40)
    IDS = np.random.default_rng(0).integers(50, size=(3, 9))

    @pytest.fixture(autouse=True)
    def _tiny_bert(self, tmp_path, monkeypatch):
        sizes = {"hidden_size": 32, "num_attention_heads": 4, "intermediate_size": 48}
        with torch.random.fork_rng([]), torch.no_grad():
            torch.manual_seed(0)
            self.bert = BertModel(BertConfig(vocab_size=50, num_hidden_layers=2, **sizes)).eval()
            for weight in self.bert.parameters():  # Biases start at zero, and would hide a slip.
                weight += 0.15 * torch.randn_like(weight)
        self.folder = tmp_path / "tiny" / "snapshots" / self.PINNED.revision
        self.bert.save_pretrained(self.folder)
        self.cache = tmp_path / "cache" / "teachers"
        self.fetched = []
        monkeypatch.setattr(Pinned, "fetch", lambda _, f: self.fetched.append(f) or self.folder / f)
        monkeypatch.setenv("TOPICGRAPH_CACHE", str(self.cache.parent))

    def states(self):
        return eight_bits.ConvertedNetwork(self.PINNED).states(self.IDS)

    def test_the_graph_computes_what_torch_does(self):
        expected = self.bert(torch.from_numpy(self.IDS)).last_hidden_state.detach().numpy()
        assert np.linalg.norm(self.states() - expected) < 0.04 * np.linalg.norm(expected)

    def test_it_is_done_once_for_each_version_of_the_converter(self, monkeypatch):
        np.testing.assert_array_equal(self.states(), self.states())
        assert self.fetched.count("model.safetensors") == 1
        monkeypatch.setattr(eight_bits, "_CONVERTER", eight_bits._CONVERTER + 1)
        self.states()
        assert self.fetched.count("model.safetensors") == 2

    @pytest.mark.parametrize("pattern", ["*.onnx", "*.npy"])
    def test_a_damaged_result_is_made_again(self, pattern):
        expected = self.states()
        (file,) = self.cache.glob(pattern)
        whole = file.read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        np.testing.assert_array_equal(self.states(), expected)
        assert file.read_bytes() == whole

    def test_a_cache_that_cannot_be_written_changes_nothing(self, monkeypatch):
        expected = self.states()
        monkeypatch.setenv("TOPICGRAPH_CACHE", str(self.folder / "config.json"))
        np.testing.assert_array_equal(self.states(), expected)

    def test_damaged_weights_are_named(self, tmp_path):
        (self.folder / "model.safetensors").write_bytes(b"cut short")
        with pytest.raises(TopicGraphError, match="damaged") as error:
            self.states()
        assert str(error.value).endswith(f"delete {tmp_path / 'tiny'}.")

    def test_no_pair_of_products_overflows_16_bits(self):
        import onnx

        graph, _ = bert_graph.convert(*map(self.PINNED.fetch, ["config.json", "model.safetensors"]))
        arrays = map(onnx.numpy_helper.to_array, onnx.load_from_string(graph).graph.initializer)
        largest = max(np.abs(array.astype(int)).max() for array in arrays if array.dtype == np.int8)
        assert 2 * 255 * largest < 2**15


@pytest.fixture(scope="module")
def static_model():
    tokenizer = Tokenizer.from_file(str(ENGLISH.fetch("tokenizer.json")))
    shape = (tokenizer.get_vocab_size(), 64)
    weights = np.random.default_rng(0).normal(size=shape).astype(np.float32)
    return SentenceTransformer(modules=[StaticEmbedding(tokenizer, weights)], device="cpu")


def test_a_static_encoder_teaches_with_its_own_subwords(static_model, tmp_path):
    static_model.save(str(tmp_path), create_model_card=False)
    table = load_teacher(str(tmp_path), True, "cpu").subwords()[1]
    np.testing.assert_array_equal(table, static_model[0].embedding.weight.detach().numpy())

    rng = np.random.default_rng(0)
    themes = ["card pin cash bank fee loan", "parcel box van door driver label"]
    texts = [" ".join(rng.choice(themes[row % 2].split(), 5)) for row in range(80)]
    topics = TopicModel("distilled", 2, sentence_encoder=tmp_path).fit(texts).predict(texts)
    assert set(topics[::2]) == {topics[0]} != {topics[1]} == set(topics[1::2])


@pytest.mark.parametrize(
    ("name", "prefix"),
    [
        ("e5-small-v2", "query: "),
        ("models--intfloat--multilingual-E5-large/snapshots/abc", "query: "),
        ("multilingual-e5-large-instruct", ""),
        ("de5-small", ""),
    ],
)
def test_e5_reads_each_text_with_its_prefix(name, prefix, static_model, tmp_path):
    static_model.save(str(tmp_path / name), create_model_card=False)
    found = load_teacher(str(tmp_path / name), True, "cpu").encode(["my card"])
    expected = static_model.encode([prefix + "my card"], normalize_embeddings=True)
    np.testing.assert_allclose(found, expected, atol=1e-6)


def test_a_models_own_default_prompt_is_not_doubled(static_model, tmp_path):
    folder = tmp_path / "e5-base"
    static_model.save(str(folder), create_model_card=False)
    file = folder / "config_sentence_transformers.json"
    own = {"prompts": {"query": "query: "}, "default_prompt_name": "query"}
    file.write_text(json.dumps(json.loads(file.read_text()) | own))
    expected = static_model.encode(["query: my card"], normalize_embeddings=True)
    found = load_teacher(str(folder), True, "cpu").encode(["my card"])
    np.testing.assert_allclose(found, expected, atol=1e-6)


class TestDevices:
    @pytest.fixture(autouse=True)
    def _saved(self, static_model, tmp_path):
        static_model.save(str(tmp_path), create_model_card=False)

    def test_a_card_without_kernels_is_passed_over_or_named(self, monkeypatch, tmp_path):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.setattr(torch.cuda, "get_arch_list", lambda: ["sm_75"])
        monkeypatch.setattr(torch.cuda, "get_device_capability", lambda _: (6, 1))
        with pytest.warns(UserWarning, match="Using the CPU"):
            assert SentenceEncoder(tmp_path, "auto").network().device.type == "cpu"
        with pytest.raises(TopicGraphError, match=r"^GPU 0 has compute capability 6\.1"):
            SentenceEncoder(tmp_path, "cuda").network()

    def test_a_mac_gets_the_cpu(self, monkeypatch, tmp_path):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
        assert SentenceEncoder(tmp_path, "auto").network().device.type == "cpu"
