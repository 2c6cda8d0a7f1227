"""Results with chosen assignments, so that the report is tested without training a model."""

import numpy as np

from topicgraph.analysis.result import Result
from topicgraph.io.records import Records
from topicgraph.text.corpus import Corpus
from topicgraph.text.preprocessor import STATUSES

THEMES = [
    ["refund", "invoice", "charge", "card", "billing", "payment", "fee", "receipt", "tax", "plan"],
    ["slow", "lag", "speed", "loading", "freeze", "timeout", "delay", "stall", "hang", "wait"],
    ["login", "password", "reset", "account", "locked", "code", "email", "token", "user", "key"],
]


def make_result(texts, assignments, num_topics=None, **records):
    """Words are split at spaces, and a topic's words are those of its documents."""
    assignments = np.array(assignments)
    num_topics = num_topics or assignments.max() + 1
    documents = [text.split() if isinstance(text, str) else text for text in texts]
    documents = [words * (t >= 0) for words, t in zip(documents, assignments.tolist(), strict=True)]
    vocabulary = sorted({word for words in documents for word in words})
    word_id = {word: index for index, word in enumerate(vocabulary)}
    corpus = Corpus.from_lists([[word_id[word] for word in words] for words in documents])

    member = assignments[:, None] == np.arange(num_topics)
    theta = member + 0.1 / num_topics
    counts = member.T @ corpus.counts
    topic_word = counts + np.random.default_rng(0).random(counts.shape) ** 20 / 100
    ranked = np.argsort(-topic_word, axis=1)[:, :20]
    top_words = [
        [vocabulary[word] for word in words if row[word] or not row.any()]
        for words, row in zip(ranked, counts, strict=True)
    ]
    return Result(
        records=Records(texts, **records),
        corpus=corpus,
        status=(assignments < 0).astype(np.uint8),
        theta=(theta / theta.sum(axis=1, keepdims=True)).astype(np.float32),
        assignments=assignments,
        vocabulary=vocabulary,
        topic_word=topic_word / topic_word.sum(axis=1, keepdims=True),
        top_words=top_words,
        names=[", ".join(words[:3]) for words in top_words],
        metrics={
            "npmi": 0.125,
            "diversity": 1.0,
            "per_topic": {"npmi": [0.125] * num_topics},
            "protocol": {"npmi": "Counted in whole documents."},
        },
        history=[{"epoch": epoch, "loss": 9 / epoch, "kl": 1.0} for epoch in (1, 2, 3)],
        filters={"tokens_seen": len(corpus.token_ids), "tokens_kept": len(corpus.token_ids)},
        model_name="spectral",
        topic_ids=[f"T{topic + 1}" for topic in range(num_topics)],
        parents=[f"Parent {topic // 2}" for topic in range(num_topics)],
    )


def themed_texts(sizes, themes=None, length=5):
    """``sizes[t]`` texts of theme ``t``, and each text's theme. Themes share no word."""
    themes = themes or [[f"theme{t}word{w}" for w in range(30)] for t in range(len(sizes))]
    rng = np.random.default_rng(0)
    labels = np.repeat(np.arange(len(sizes)), sizes)
    return [" ".join(rng.choice(themes[t], length, replace=False)) for t in labels], labels


def tickets(**records):
    """120 tickets: 50 on billing, 40 on speed and 30 on logging in."""
    return make_result(*themed_texts([50, 40, 30], THEMES), **records)


def eventful():
    """Eight days of ``tickets`` by web and app, with something of everything that a page tells.

    Speed spikes on the 5th. The 1st has two tickets. Twelve fit no topic, and ten are no answer.
    """
    usual = [(t, g, d) for t in range(3) for g in ("web", "app") for d in range(2, 9)]
    cells = [cell for cell in usual for _ in range(30 if cell[1] == "app" else 10)]
    cells += [(1, "app", 5)] * 150 + [(2, "web", 1)] * 2 + [(0, "web", 0)] * 12
    cells = [*sorted(cells, key=lambda cell: (cell[0], -cell[2])), *[(-1, "web", 0)] * 10]
    topics, groups, days = map(list, zip(*cells, strict=True))
    texts = themed_texts(np.bincount(topics[:-10]), THEMES)[0] + ["no comment"] * 10
    result = make_result(
        texts,
        topics,
        ids=[f"case-{row}" for row in range(len(texts))],
        groups=groups,
        times=[f"2024-03-0{day}" if day else "" for day in days],
    )
    result.status[-10:] = STATUSES.index("no_answer")
    result.fits, result.misfits_apart = np.array(days) > 0, True
    texts[280:292] = ["is there pet insurance"] * 12
    for row in 0, 302, 303, 304:
        texts[row] += " Zürich"
    result.title, result.notes = "March tickets", ["Signatures were removed from 3 rows."]
    result.new_topic_ids = ["T3"]
    return result
