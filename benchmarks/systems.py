"""Each system as a function from a corpus to its topics' words and each document's topic."""

import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any
from unittest.mock import MagicMock

import numpy as np
import torch
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from common import MINILM, Bench
from topicgraph import TopicModel

Found = tuple[Sequence[Sequence[str]], Sequence[int]]


def _counts(bench: Bench) -> tuple[Any, np.ndarray]:
    vectorizer = CountVectorizer(analyzer=list)
    return vectorizer.fit_transform(bench.tokens), vectorizer.get_feature_names_out()


def _top_words(topic_word: np.ndarray, vocabulary: Sequence[str]) -> list[list[str]]:
    return [[str(vocabulary[word]) for word in row] for row in np.argsort(-topic_word)[:, :10]]


@cache
def minilm() -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MINILM, device="cpu")


def ours(model: str, bench: Bench, seed: int, embeddings: np.ndarray | None = None) -> Found:
    estimator = TopicModel(model, bench.num_topics, min_df=1, random_state=seed, device="cpu")
    theta = estimator.fit_transform(bench.tokens, embeddings=embeddings)
    return estimator.top_words(), theta.argmax(1)


def lda(bench: Bench, seed: int) -> Found:
    import tomotopy

    model = tomotopy.LDAModel(k=bench.num_topics, seed=seed)
    for tokens in bench.tokens:
        model.add_doc(tokens)
    model.train(1000, workers=torch.get_num_threads())
    topics = [[word for word, _ in model.get_topic_words(k, 10)] for k in range(model.k)]
    return topics, [int(np.argmax(doc.get_topic_dist())) for doc in model.docs]


def btm(bench: Bench, seed: int) -> Found:
    import bitermplus

    counts, vocabulary = _counts(bench)
    ids = {word: index for index, word in enumerate(vocabulary)}
    documents = [np.array([ids[word] for word in tokens], np.int32) for tokens in bench.tokens]
    k = bench.num_topics
    model = bitermplus.BTM(counts, vocabulary, seed=seed + 1, T=k, alpha=50 / k, beta=0.01)
    model.fit(bitermplus.get_biterms(documents), iterations=200, verbose=False)
    theta = model.transform(documents, verbose=False)
    return _top_words(model.matrix_topics_words_, vocabulary), theta.argmax(1)


def nmf(bench: Bench, seed: int) -> Found:
    from sklearn.decomposition import NMF

    counts, vocabulary = _counts(bench)
    model = NMF(bench.num_topics, init="nndsvd", random_state=seed)
    weights = model.fit_transform(TfidfTransformer().fit_transform(counts))
    return _top_words(model.components_, vocabulary), weights.argmax(1)


def bertopic(bench: Bench, seed: int, embeddings: np.ndarray) -> Found:
    """With k-means, for K topics and no outliers. UMAP is unseeded, so that it uses all cores."""
    from bertopic import BERTopic
    from sklearn.cluster import KMeans

    model = BERTopic(hdbscan_model=KMeans(bench.num_topics, random_state=seed))
    assignments, _ = model.fit_transform([" ".join(tokens) for tokens in bench.tokens], embeddings)
    return [
        [word for word, _ in words if word] for words in model.get_topics().values()
    ], assignments


@cache
def _topmost() -> Any:
    """TopMost imports torchvision for a downloader that is not used here, so it gets a stand-in."""
    import sentence_transformers  # noqa: F401  (first, or it would try to use the stand-in)

    missing = "torchvision.datasets.utils"
    sys.modules[missing] = MagicMock()
    import topmost

    del sys.modules[missing]
    return topmost


def tsctm(bench: Bench, seed: int) -> Found:
    topmost = _topmost()
    counts, vocabulary = _counts(bench)
    bags = torch.from_numpy(counts.astype(np.float32).toarray())
    torch.manual_seed(seed)
    loader = torch.utils.data.DataLoader(bags, batch_size=200, shuffle=True)
    dataset = MagicMock(train_dataloader=loader, train_data=bags, vocab=list(vocabulary))
    trainer = topmost.BasicTrainer(topmost.TSCTM(len(vocabulary), bench.num_topics), dataset)
    topics, theta = trainer.train()
    return [words.split() for words in topics], theta.argmax(1)


# The last two also take the documents' sentence vectors.
SYSTEMS: dict[str, Callable[..., Found]] = {
    **{name: partial(ours, name) for name in ("spectral", "dwgtm", "graphbtm", "prodlda")},
    "LDA": lda,
    "BTM": btm,
    "NMF": nmf,
    "TSCTM": tsctm,
    "spectral+MiniLM": partial(ours, "spectral"),
    "BERTopic": bertopic,
}
TAKES_SENTENCES = ("spectral+MiniLM", "BERTopic")
