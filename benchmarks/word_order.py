"""How well ``dataset.order=restored`` does on ProdLDA's test split, whose order is known.

python benchmarks/word_order.py
"""

import random
from collections import Counter

from topicgraph.datasets import load_dataset
from topicgraph.datasets.word_order import restore_order

Texts = list[list[str]]


def shared_pairs(true: Texts, guessed: Texts, window: int) -> float:
    """The share of the true texts' pairs within ``window`` that the guessed ones have too."""

    def pairs(text: list[str]) -> Counter[frozenset[str]]:
        return Counter(
            frozenset((a, b)) for i, a in enumerate(text) for b in text[i + 1 : i + window]
        )

    found = total = 0
    for wanted, given in zip(map(pairs, true), map(pairs, guessed), strict=True):
        found, total = found + (wanted & given).total(), total + wanted.total()
    return found / total


def main() -> None:
    true, rng = load_dataset("20ng_prodlda", split="test").texts, random.Random(0)
    shuffled = [rng.sample(text, len(text)) for text in true]
    restored = restore_order(shuffled, load_dataset("20ng").texts)
    for name, guessed in {"Shuffled": shuffled, "Restored": restored}.items():
        print(f"{name}: {shared_pairs(true, guessed, 30):.0%} of the pairs in a window of 30")


if __name__ == "__main__":
    main()
