"""Bags of words, put back in the order of the texts that they were made from."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence


def _in_order(bag: Sequence[str], post: list[str], rng: random.Random) -> list[str]:
    """``bag``'s words in the order of ``post``. Those that it lacks go to random places."""
    left = Counter(bag)
    placed: dict[int, str] = {}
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


def restore_order(bags: Sequence[Sequence[str]], texts: Sequence[str]) -> list[list[str]]:
    """Each bag in the order of the raw English text that is most like it."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.metrics import pairwise_distances_argmin

    posts = [re.findall("[a-z]+", text.lower()) for text in texts]
    tfidf = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit(bags)
    nearest = pairwise_distances_argmin(
        tfidf.transform(bags), tfidf.transform(posts), metric="cosine"
    )
    rng = random.Random(0)
    return [_in_order(bag, posts[index], rng) for bag, index in zip(bags, nearest, strict=True)]
