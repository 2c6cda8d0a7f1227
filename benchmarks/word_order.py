"""ProdLDA's training split of 20 Newsgroups, with its words put back in their posts' order.

    python benchmarks/word_order.py

The split is published as bags, where GraphBTM's authors slid a window over ordered texts. This
command checks the method on the test split, whose order is known. A run reads the training split
with ``dataset._target_=benchmarks.word_order.newsgroups``.
"""

import random
import re
from collections import Counter, defaultdict

from topicgraph.datasets import Records, load_dataset

Texts = list[list[str]]


def in_order(bag: list[str], post: list[str], rng: random.Random) -> list[str]:
    """``bag``'s words in the order of ``post``. Those that it lacks go to random places."""
    left, placed = Counter(bag), {}
    for letters in (None, 5, 4, 3):  # The bags hold lemmas, so ever shorter prefixes may match.
        waiting = defaultdict(list)
        for word in sorted(left.elements()):
            waiting[word[:letters]].append(word)
        for position, token in enumerate(post):
            if position not in placed and waiting[token[:letters]]:
                placed[position] = waiting[token[:letters]].pop()
                left[placed[position]] -= 1
    text = [placed[position] for position in sorted(placed)]
    for word in sorted(left.elements()):
        text.insert(rng.randint(0, len(text)), word)
    return text


def restore(bags: Texts) -> Texts:
    """Each bag in the order of the raw post that is most like it."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import pairwise_distances_argmin

    posts = [re.findall("[a-z]+", post.lower()) for post in load_dataset("20ng").texts]
    tfidf = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(bags)
    nearest = pairwise_distances_argmin(
        tfidf.transform(bags), tfidf.transform(posts), metric="cosine"
    )
    rng = random.Random(0)
    return [in_order(bag, posts[index], rng) for bag, index in zip(bags, nearest, strict=True)]


def newsgroups(split: str, shuffle: bool) -> Records:
    return Records(restore(load_dataset("20ng_prodlda", split=split, shuffle=shuffle).texts))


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
    for name, guessed in {"Shuffled": shuffled, "Restored": restore(shuffled)}.items():
        print(f"{name}: {shared_pairs(true, guessed, 30):.0%} of the pairs in a window of 30")


if __name__ == "__main__":
    main()
