"""Biterm graphs for PyG's ``DataLoader``."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor
from torch_geometric.data import Data, Dataset

from topicgraph.graphs.biterm import biterm_graph, check_window
from topicgraph.graphs.convert import WordIds, as_corpus


class BitermGraphDataset(Dataset):
    """Each document's :func:`biterm_graph`, built when asked for. Nothing is written to disk.

    Args:
        documents: Sequences of word ids.
        y: A target for each document, which its graph carries as ``y``.
        window: The window's length in words.
        transform: Applied to each graph, as in any PyG dataset.
    """

    def __init__(
        self,
        documents: WordIds,
        y: Tensor | Sequence[float] | None = None,
        *,
        window: int = 30,
        transform: Callable[[Data], Data] | None = None,
    ) -> None:
        super().__init__(transform=transform)
        check_window(window)
        self.corpus = as_corpus(documents)
        self.targets = None if y is None else torch.as_tensor(y)
        self.window = window
        if self.targets is not None and len(self.targets) != len(self.corpus):
            raise ValueError(f"y has {len(self.targets)} rows, for {len(self.corpus)} documents.")

    def len(self) -> int:
        return len(self.corpus)

    def get(self, idx: int) -> Data:
        graph = biterm_graph(self.corpus.select(np.array([idx])), window=self.window)
        if self.targets is not None:
            graph.y = self.targets[idx].unsqueeze(0)
        return graph
