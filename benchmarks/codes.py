"""The user's own codes: python benchmarks/codes.py [--parts ...] [--corpora ...].

A corpus's labels play a person: they are shown only for the rows that are "coded". Scores are on
rows that the model has never seen. With one code a text the score is accuracy; with several it is
micro-F1 over the codes that 2% of the rows have. The peer is MiniLM with logistic regression.
"""

import argparse
import copy
import sys
import tempfile
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer

from common import MINILM, Table, data_file, load_raw, mean_of
from topicgraph import TopicModel
from topicgraph.analysis.shares import wilson_interval
from topicgraph.errors import TopicGraphWarning
from topicgraph.io.coded_rows import CodedRows
from topicgraph.io.records import Records
from topicgraph.jobs.rounds import own_audit
from topicgraph.support.matrices import unit
from topicgraph.vectors.teacher import load_teacher

ONE_CODE = ("banking77", "clinc150", "airline")
SEVERAL_CODES = {"nhs": 500, "parties": 500, "laptops": 250}  # rows to code
BATCH, AUDITS, AUDIT_ROWS = 100, 200, 500

Codes = Sequence[Sequence[str]]


@dataclass(frozen=True, eq=False)
class Task:
    """A corpus under one seed. The rows at ``seen`` may be fitted on, and coded."""

    name: str
    texts: list[str]
    codes: list[list[str]]
    seen: np.ndarray
    unseen: np.ndarray
    seed: int

    @classmethod
    def load(cls, name: str, seed: int) -> "Task":
        if name in SEVERAL_CODES:
            table = pd.read_csv(data_file(f"feedback/{name}.csv.gz"), dtype=str, na_filter=False)
            codes = [cell.split("|") if cell else [] for cell in table["labels"]]
        else:
            later = [load_raw("banking77-next")] if name == "banking77" else []
            table = pd.concat([load_raw(name), *later])
            codes = [[label] for label in table["label"]]
        order = np.random.default_rng(seed).permutation(len(table))
        is_unseen = order < len(table) // 4
        if name == "banking77":
            is_unseen = np.arange(len(table)) >= len(table) - len(later[0])
        seen, unseen = order[~is_unseen[order]], np.flatnonzero(is_unseen)
        return cls(name, table["text"].tolist(), codes, seen, unseen, seed)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(code for own in self.codes for code in own)

    @cached_property
    def frame(self) -> list[str]:
        return sorted(self.counts)

    @cached_property
    def docs(self) -> list[str]:
        return [self.texts[row] for row in self.seen]

    def coded(self, rows: Sequence[int]) -> list[list[str] | None]:
        """``rows`` are places among the seen rows, which are in a random order."""
        chosen = set(map(int, rows))
        return [self.codes[row] if at in chosen else None for at, row in enumerate(self.seen)]

    def five_each(self) -> list[int]:
        first = pd.Series([self.codes[row][0] for row in self.seen])
        return first.groupby(first).head(5).index.tolist()

    def score(self, given: Codes) -> float:
        common = {code for code, n in self.counts.items() if n >= 0.02 * len(self.texts)}
        judged = common if self.name in SEVERAL_CODES else set(self.frame)
        meant = [judged.intersection(self.codes[row]) for row in self.unseen]
        ours = [judged.intersection(own) for own in given]
        hits = sum(len(a & b) for a, b in zip(meant, ours, strict=True))
        if self.name in SEVERAL_CODES:
            return 2 * hits / sum(map(len, meant + ours))
        return hits / len(meant)

    def score_model(self, model: TopicModel) -> float:
        texts = [self.texts[row] for row in self.unseen]
        if self.name not in SEVERAL_CODES:
            return self.score([[name] for name in model.assign(texts)["topic_name"]])
        names = model.mentions(texts).groupby("row")["topic_name"].agg(list)
        return self.score([names.get(row, []) for row in range(len(texts))])

    @cached_property
    def first(self) -> tuple[TopicModel, float]:
        """The model of the names alone, and its time. Names that are numbers need some rows."""
        rows = range(50 if self.frame[0].isdecimal() else 0)
        by = None if self.name in SEVERAL_CODES else "text"
        model = TopicModel(seed_topics=self.frame, discover=False, by=by, random_state=self.seed)
        return timed(lambda: model.fit(self.docs, coded=self.coded(rows)))

    def taught(self, model: TopicModel, rows: Sequence[int]) -> TopicModel:
        return copy.copy(model).teach(self.docs, self.coded(rows))

    def rounds(self, model: TopicModel, sizes: Sequence[int]) -> Iterator[TopicModel]:
        """The model once it has chosen each of these numbers of rows, a batch at a time."""
        for done, size in zip([0, *sizes], sizes, strict=False):
            for start in range(done, size, BATCH):
                model = self.taught(model, model.suggest(self.docs, min(BATCH, size - start)))
            yield model


@cache
def teacher_vectors(texts: tuple[str, ...]) -> np.ndarray:
    """From the MiniLM that teaches our model: in 8 bits, on the first 128 tokens."""
    return unit(load_teacher(None, True, "cpu").encode(texts))


def logistic_regression(task: Task, rows: Sequence[int]) -> float:
    """On MiniLM's vector of every text."""
    vectors = teacher_vectors(tuple(task.texts))
    coded = task.seen[list(rows)]
    codes = [task.codes[row] for row in coded]
    classifier = LogisticRegression(C=30, max_iter=1000)
    if task.name not in SEVERAL_CODES:
        classifier.fit(vectors[coded], [own[0] for own in codes])
        return task.score(classifier.predict(vectors[task.unseen])[:, None].tolist())
    marks = MultiLabelBinarizer().fit(codes)
    each = OneVsRestClassifier(classifier).fit(vectors[coded], marks.transform(codes))
    return task.score(marks.inverse_transform(each.predict_proba(vectors[task.unseen]) > 0.25))


def timed(work: Callable[[], TopicModel]) -> tuple[TopicModel, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def targets(task: Task) -> dict[str, float]:
    model = task.first[0]
    if task.name in SEVERAL_CODES:
        rows: Sequence[int] = range(SEVERAL_CODES[task.name])
        scores = {"Random rows": task.score_model(task.taught(model, rows))}
    else:
        rows = task.five_each()
        scores = {
            "Names only": task.score_model(model),
            "Five a code": task.score_model(task.taught(model, rows)),
            "As many, chosen": task.score_model(next(task.rounds(model, [len(rows)]))),
        }
    return scores | {"Peer": logistic_regression(task, rows)}


def speed(task: Task) -> dict[str, float]:
    """CPU seconds to learn from a batch, once 400 rows are known, over those of the first fit."""
    model, fit_time = task.first
    model = task.taught(model, range(min(400, len(task.docs) - BATCH)))
    batch_time = timed(lambda: task.taught(model, range(len(task.docs))[-BATCH:]))[1]
    return {"Fit, s": fit_time, "Batch / fit": batch_time / fit_time}


def setfit(task: Task) -> dict[str, float]:
    """On five rows a code, with MiniLM and its paper's settings. Needs ``pip install setfit``."""
    from setfit import SetFitModel, Trainer, TrainingArguments

    from datasets import Dataset

    if task.name in SEVERAL_CODES:
        sys.exit(f"The part setfit runs on {', '.join(ONE_CODE)}.")
    rows = task.five_each()
    coded = task.seen[rows]
    examples = {"text": [task.texts[i] for i in coded], "label": [task.codes[i][0] for i in coded]}
    model = SetFitModel.from_pretrained(MINILM)
    start = time.process_time()
    with tempfile.TemporaryDirectory() as folder:
        settings = TrainingArguments(
            folder, num_iterations=20, seed=task.seed, save_strategy="no", report_to="none"
        )
        Trainer(model, settings, Dataset.from_dict(examples)).train()
    seconds = time.process_time() - start
    given = model.predict([task.texts[row] for row in task.unseen])
    return {
        "Five a code": task.score_model(task.taught(task.first[0], rows)),
        "SetFit": task.score([[str(code)] for code in given]),
        "Its training / our fit": seconds / task.first[1],
    }


def curves(task: Task) -> dict[str, float]:
    model, sizes = task.first[0], (100, 200, 400)
    scores = {}
    for size, chosen in zip(sizes, task.rounds(model, sizes), strict=True):
        scores[f"Chosen {size}"] = task.score_model(chosen)
        scores[f"Random {size}"] = task.score_model(task.taught(model, range(size)))
        scores[f"Peer {size}"] = logistic_regression(task, range(size))
    return scores


def audits(task: Task) -> dict[str, float]:
    """Of a model that was taught 300 random rows. Shares are those of its own corpus."""
    # What TopicModel.audit does, but that the texts are labelled only once.
    fitted = task.taught(task.first[0], range(300))._state()
    records = Records(task.docs)
    result = fitted.result(records, fitted.label(records))
    has_code = np.array([np.isin(result.names, task.codes[row]) for row in task.seen])
    has_code = has_code[result.answered]
    truth = has_code.mean(0)
    rng = np.random.default_rng(task.seed)
    held, widths, plain_widths = [], [], []
    for _ in range(AUDITS):
        rows = rng.choice(len(has_code), AUDIT_ROWS, replace=False)
        coded = task.coded(np.flatnonzero(result.answered)[rows])
        found = own_audit(fitted, result, CodedRows().add(task.docs, coded))[1]
        low, high = wilson_interval(has_code[rows].sum(0), np.array(AUDIT_ROWS))
        held.append((found.low <= truth + 1e-9) & (truth - 1e-9 <= found.high))
        widths.append(found.high - found.low)
        plain_widths.append(high - low)
    coverage, ratios = np.mean(held, 0), np.mean(widths, 0) / np.mean(plain_widths, 0)
    is_common = truth >= min(0.05, np.quantile(truth, 0.9))
    return {
        "Held": coverage.mean(),
        "Held, under 2%": coverage[truth < 0.02].mean(),
        "Held, worst code": coverage.min(),
        "Width, common": ratios[is_common].mean(),
    }


def main() -> None:
    parts = {part.__name__: part for part in (targets, speed, curves, audits, setfit)}
    corpora = [*ONE_CODE, *SEVERAL_CODES]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", default=list(parts)[:-1], choices=parts)
    parser.add_argument("--corpora", nargs="+", default=corpora, choices=corpora)
    parser.add_argument("--seeds", type=int, default=3)
    args = parser.parse_args()
    warnings.simplefilter("ignore", TopicGraphWarning)
    tables: dict[tuple[str, ...], Table] = {}
    for name in args.corpora:
        tasks = [Task.load(name, seed) for seed in range(args.seeds)]
        for part in args.parts:
            scores = mean_of(map(parts[part], tasks))
            tables.setdefault(tuple(scores), Table()).add({"Corpus": name, **scores})


if __name__ == "__main__":
    main()
