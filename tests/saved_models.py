"""Writes the saved models that every later release must still read.

Run ``python tests/saved_models.py`` once for each new format version. The folders of a version that
has been released are never written again: when their test fails, it is the code that must change.
"""

import json
from pathlib import Path
from string import ascii_lowercase
from unittest.mock import patch

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from topicgraph.models.registry import trains
from topicgraph.store.migrations import FORMAT_VERSION
from zoo import ALL_MODELS, MODELS, make

FOLDER = Path(__file__).parent / "estimator" / "saved"

_THEMES = ["refund invoice card café", "slow lag c++ crash", "login 2fa reset 登录", "box van late"]
_SMALL = {
    "spectral": {},
    "dwgtm": {"gcn_channels": (8, 8)},
    "graphbtm": {"hidden_channels": (8, 6), "window": 4, "max_length": 12, "word_channels": 8},
    "prodlda": {"hidden_channels": 8},
    "nvdm": {"hidden_channels": 8},
    "nqtm": {"hidden_channels": 8},
    "etm": {"channels": 6, "hidden_channels": 8},
    "ecrtm": {"channels": 6, "hidden_channels": 8},
    "tsctm": {"hidden_channels": 8},
    "fastopic": {"channels": 6},
}
_PROBES = [
    "Refund the INVOICE, please!",
    "<b>slow</b> C++ crash, see https://example.com/refund",
    "无法登录 2FA reset",
    "cafe\u0301 card van late box help",
    "lag",
    "slow slow refund login " * 5,
    "the of",
    "",
    "n/a",
    "@acme invoise refnud\n\nKind regards,\nAda Quill",
    "the box is not late &amp; the vans didnâ€™t crash",
]


def outputs(model, texts, embeddings):
    """All that a user can read from a model."""
    return {
        "theta": model.transform(texts, embeddings=embeddings).tolist(),
        "labels": model.predict(texts, embeddings=embeddings).tolist(),
        "score": model.score(texts, embeddings=embeddings),
        "components": model.components_.tolist(),
        "shares": model.topics_table()["share"].tolist(),
        "tokens": model.tokenize(texts),
        "vocabulary": model.vocabulary_,
        "top_words": model.top_words(len(model.vocabulary_)),
        "names": model.topic_names_,
        "epochs": len(model.history_),
        "ids": model.topic_ids_,
        "parents": model.topic_parents_,
        "fits": model.assign(texts, embeddings=embeddings)["fits"].tolist(),
        "status": model.assign(texts, embeddings=embeddings)["status"].tolist(),
    }


class TinyTeacher:
    """A real teacher's table would take megabytes."""

    name = "tiny"

    def subwords(self):
        words = " ".join(_THEMES).replace("é", "e").split()
        pieces = ["[UNK]", *words, "not", *(f"{p}{c}" for c in ascii_lowercase for p in ("", "##"))]
        ids = {piece: number for number, piece in enumerate(pieces)}
        tokenizer = Tokenizer(models.WordPiece(ids, unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.BertNormalizer()
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        return tokenizer, np.random.default_rng(0).standard_normal((len(ids), 8), np.float32)

    def encode(self, texts, meanwhile=None):
        tokenizer, table = self.subwords()
        return np.array([table[tokenizer.encode(text).ids].mean(0) for text in texts])


def write(folder, name, init="spectral", channels=0, teacher=None):
    rng = np.random.default_rng(0)
    themes = np.arange(80) % len(_THEMES)
    everything = " ".join([*_THEMES, "help " * 9]).split()
    texts = [
        " ".join([*rng.choice(_THEMES[theme].split(), 4), *rng.choice(everything, row % 3 // 2)])
        for row, theme in enumerate(themes)
    ]
    vectors = np.eye(4)[themes] + rng.normal(0, 0.2, (80, 4)) if channels else None
    params = {"language": "none", "stop_words": ["the", "of"]}
    if trains(name):
        params |= {"learning_rate": 0.03, "max_epochs": 6, "batch_size": 10}
    model = make(name, 4, init, _SMALL.get(name), **params)
    if name == "distilled":
        texts += ["the box is late", "the box is not late", "van not late"] * 5
        with (
            patch("topicgraph.models.distilled.study.load_teacher", lambda *_: teacher),
            patch.multiple("topicgraph.models.distilled.draft", CHANNELS=8, _GRAPH_CHANNELS=8),
        ):
            model.set_params(sentence_encoder=None if teacher else "none").fit(texts)
        model.split_topic(0, texts).add_topic("Added", ["slow lag", "lag lag slow"], texts)
        model.correct(_PROBES[3:4], [1]).drop_topics([4])
    else:
        model.fit(texts, embeddings=vectors)
    model.rename_topics({3: "Café ☕"}).merge_topics([0, 2])
    model.save(folder)
    probes = rng.random((len(_PROBES), channels)).round(2).tolist() if channels else None
    given = {"texts": _PROBES, "embeddings": probes}
    expected = {"given": given, "outputs": outputs(model, **given)}
    (folder / "expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    version = FOLDER / f"v{FORMAT_VERSION}"
    version.mkdir(parents=True)  # Fails if this version has been written.
    for name in ALL_MODELS:
        write(version / name, name)
    for name in MODELS:
        write(version / f"{name}-random", name, init="random")
    write(version / "spectral-embeddings", "spectral", channels=4)
    write(version / "distilled-taught", "distilled", teacher=TinyTeacher())
