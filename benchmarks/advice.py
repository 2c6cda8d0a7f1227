"""Does following the health check help? python benchmarks/advice.py [--models distilled].

Each step is the setting or the edit that the advice carries. The labels only score the outcome.
"""

import argparse
import copy
from collections import Counter

import numpy as np
from sklearn.metrics import adjusted_mutual_info_score

from common import Table, data_file
from topicgraph import TopicModel
from topicgraph.analysis.health import Finding
from topicgraph.datasets import read_file

NUM_LABELS = {
    "banking77": 77,
    "clinc150": 150,
    "airline": 9,
    "anes": 40,
    "laptops": 21,
    "gnad": 9,
    "thucnews": 10,
}


def follow(model: TopicModel, findings: list[Finding], texts: list[str]) -> TopicModel:
    """A new fit with every advised setting, if there is one; otherwise every advised edit."""
    settings = {
        setting.key.rpartition(".")[2]: setting.value
        for finding in reversed(findings)
        for setting in finding.settings
    }
    if settings:
        return TopicModel(**model.get_params() | settings).fit(texts)
    model = copy.deepcopy(model)
    for finding in findings:
        if finding.edit:
            model._edit(finding.edit, texts)
    return model


def judge_merges(findings: list[Finding], topics: np.ndarray, labels: np.ndarray) -> list[bool]:
    """For each topic that is to join another, whether the two have the same majority label."""
    right = []
    for finding in findings:
        if finding.kind == "duplicate_topics":
            first, *others = (Counter(labels[topics == k]).most_common(1) for k in finding.topics)
            right += [other[0][0] == first[0][0] for other in others]
    return right


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", default=["spectral", "distilled"])
    parser.add_argument("--corpora", nargs="+", default=list(NUM_LABELS), choices=NUM_LABELS)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    table, merges, gains = Table(), [], []
    for name in args.models:
        for corpus in args.corpora:
            records = read_file(data_file(f"raw/{corpus}.csv.gz"), "text", label_column="label")
            texts, labels = list(records.texts), np.array(records.labels)
            for count in None, 2 * NUM_LABELS[corpus]:
                model = TopicModel(name, count, random_state=args.seed).fit(texts)
                findings, topics = model.health(texts), model.predict(texts)
                advised = follow(model, findings, texts).predict(texts) if findings else topics
                before, after = (adjusted_mutual_info_score(labels, y) for y in (topics, advised))
                right = judge_merges(findings, topics, labels)
                merges += right
                gains.append(after - before)
                row = {"Model": name, "Corpus": corpus, "Topics": len(model.topic_ids_)}
                row["Findings"] = ", ".join(dict.fromkeys(finding.kind for finding in findings))
                row["Right merges"] = f"{sum(right)} of {len(right)}"
                table.add(row | {"AMI": before, "Change": gains[-1]})
    print(f"\n{sum(merges)} of {len(merges)} merges join topics with the same majority label.")
    print(f"AMI changes by {min(gains):+.3f} at worst, and by {np.mean(gains):+.3f} on average.")


if __name__ == "__main__":
    main()
