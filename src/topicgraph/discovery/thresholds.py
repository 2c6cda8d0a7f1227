"""Every threshold of the recipe, with its reason."""

from dataclasses import dataclass, replace

import numpy as np


@dataclass(frozen=True)
class ByLength:
    """A weight that is interpolated from the mean number of distinct words in a text."""

    lengths: tuple[float, ...]
    weights: tuple[float, ...]

    def at(self, length: float) -> float:
        return float(np.interp(length, self.lengths, self.weights))


@dataclass(frozen=True, kw_only=True)
class DiscoveryOptions:
    """The defaults serve every corpus. ``benchmarks/ablation.py`` varies them."""

    min_sample: int = 20_000
    """This many documents are clustered, or 200 a topic; the rest join their nearest cluster."""

    word_weight: ByLength = ByLength((3, 5), (0.3, 0.7))
    """The words beside a sentence vector. Two or three words say less than their sentence."""

    context_weight: ByLength = ByLength((6, 9, 20, 40), (0, 2, 2, 0))
    """The words' graph neighbours. In the shortest texts one word names the theme and its
    neighbours blur it; long texts hold those neighbours themselves."""

    walk_from_length: float = 6
    """Without sentence vectors, shorter texts are near each other by one word's accident."""

    neighbors: int = 10
    """How many similar documents a step of the walk averages over."""

    tapered_neighbors: int = 30
    """The same for the distilled model, whose further neighbours count less."""

    evenness: float = 0.12
    """How far the vectors' main directions are evened out; 0.5 would make all as long. The
    longest are often style, and would hide the themes."""

    walk_channels: int = 128
    """The walk sees this many principal components: more cost time and add noise."""

    max_hops: int = 40
    """The walk's longest length. 0 turns it off."""

    texts_per_hop: int = 8
    """A walk takes at most one hop for so many texts of a mean topic."""

    agreement: float = 1 / 3
    """This part of the variance must outlast two hops, or the neighbours are mostly noise."""

    retained: float = 0.15
    """The walk ends when this part of the variance is left, before it blurs the themes too."""

    rebalance: bool = True
    """Whether to undo k-means's taste for equal sizes."""

    balances: tuple[tuple[float, float], ...] = ((3, 1 / 2), (4.5, 1 / 3))
    """By the small clusters to a topic, how far merging favours one size. At Ward's own 1, a large
    theme is cut in pieces and small ones are lumped. With few to merge, a stray one would stay."""

    votes: int = 3
    """How often each text joins its neighbours' cluster. Centres alone draw straight borders."""

    counting_power: float = 0.25
    """The graph that chooses the number of topics has its weights to this power. The nearest
    neighbours alone would find a theme in every turn of phrase."""

    tolerances: tuple[tuple[float, float], ...] = (
        (0.6, -0.002),
        (0.65, 0.002),
        (0.8, 0.0075),
        (0.9, 0.03),
    )
    """By the best cut's modularity, how much of it a finer cut may lose; if negative, a coarser
    one. Where themes are distinct, the best cut lumps small ones together. Where they shade into
    each other, its last borders are arbitrary."""

    topic_cost: float = 0.002
    """The modularity that each further topic may lose, on average. More, and it cuts a theme."""

    min_size: int = 8
    """A chosen number of topics leaves each at least this many different texts, on average."""

    pooled_texts: int = 80_000
    """The texts of all the pooled trees. Few texts need many trees, and can afford them."""

    settled_texts: int = 16_000
    """The same for the rounds in which each tree's cut settles. Settled cuts agree more, so that
    one row more or less changes less."""

    def by_words_alone(self) -> "DiscoveryOptions":
        """Without a teacher, one shared word can make two themes near, so sizes keep their say."""
        return replace(self, balances=((0, 1),))

    def settling_rounds(self, size: int) -> int:
        return int(np.clip(self.settled_texts // max(size, 1), 2, 8))

    def balance(self, leaves_per_topic: float) -> float:
        return float(np.interp(leaves_per_topic, *np.transpose(self.balances)))

    def tolerance(self, modularity: float) -> float:
        return float(np.interp(modularity, *np.transpose(self.tolerances)))

    def num_trees(self, size: int) -> int:
        return int(np.clip(self.pooled_texts // max(size, 1), 4, 24))


SMOOTH = DiscoveryOptions(agreement=0, retained=0.1, texts_per_hop=4)
"""For the distilled model, whose neighbours are never mere noise: the walk always runs."""
