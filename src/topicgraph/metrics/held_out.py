"""The documents that a fit leaves out, so that they can score it."""

from collections.abc import Iterable, Sequence

import numpy as np

from topicgraph.errors import TopicGraphError
from topicgraph.text.strings import as_text
from topicgraph.wording import Setting


def held_out_mask(documents: Iterable[str | Sequence[str]], share: float) -> np.ndarray:
    """``share`` of the distinct texts, with their copies: the same for every model and seed."""
    codes: dict[str, int] = {}
    bags = (" ".join(sorted(as_text(document).casefold().split())) for document in documents)
    texts = [codes.setdefault(bag, len(codes)) for bag in bags]
    if not 0 < (count := round(share * len(codes))) < len(codes):
        raise TopicGraphError(
            Setting("metrics.held_out", share),
            f" would hold out {count:,} of the {len(codes):,} distinct texts. Choose a share "
            "that leaves some to score and some to fit.",
        )
    return np.random.default_rng(0).permutation(len(codes))[texts] < count
