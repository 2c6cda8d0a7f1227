"""Corpora whose true topics are known."""

import string
from itertools import product

import numpy as np

_NAMES = ["".join(letters) for letters in product(string.ascii_lowercase, repeat=2)]


def word(theme, rank):
    """Letters only, so that every tokenizer setting keeps it."""
    return f"q{_NAMES[theme]}x{_NAMES[rank]}"


def theme_of(planted_word):
    return _NAMES.index(planted_word[1:3])


def draw(rng, theme, length, words_per_theme=30):
    """Words of one theme, with Zipf's frequencies."""
    weights = 1 / np.arange(2, words_per_theme + 2)
    ranks = rng.choice(words_per_theme, length, p=weights / weights.sum())
    return [word(theme, rank) for rank in ranks]


def planted(sizes, length=8, words_per_theme=30, noise=0.0, seed=0):
    """Shuffled texts and their themes. ``noise`` is the share of words common to all themes."""
    rng = np.random.default_rng(seed)
    themes = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    texts = []
    for theme in themes:
        common = rng.binomial(length, noise)
        words = draw(rng, theme, length - common, words_per_theme) + draw(rng, 600, common, 60)
        texts.append(" ".join(rng.permutation(words)))
    return texts, themes
