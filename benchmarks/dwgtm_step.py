"""A training step of the printed DWGTM, against the same model on plain ``edge_index`` GCNConv."""

import numpy as np
import torch
from torch import Tensor
from torch_geometric.nn import GCNConv

from common import Table, seconds
from steps import bench_corpus, stepper
from topicgraph.graphs import cooccurrence_graph
from topicgraph.models import TrainingData
from topicgraph.models.neural.dwgtm import DWGTM


class PlainDWGTM(DWGTM):
    """Given every ordinary saving: a cached normalisation, and no dense identity input."""

    def prepare(self, data: TrainingData) -> None:
        super().prepare(data)
        self.graph = cooccurrence_graph(data.corpus)
        hidden, out = self.encoder.hidden_channels, self.encoder.out_channels
        self.conv1 = GCNConv(hidden, hidden, cached=True, bias=False)
        self.conv2 = GCNConv(hidden, out, cached=True, bias=False)
        self.conv1.lin = torch.nn.Identity()
        self.conv2.lin = self.encoder.conv2.lin

    def encode_words(self) -> Tensor:
        edges = (self.graph.edge_index, self.graph.edge_weight)
        h = self.conv1(self.encoder.conv1.lin.weight.t().contiguous(), *edges).tanh()
        return self.conv2(h, *edges).tanh()


def main() -> None:
    table = Table()
    for name in ("trec", "googlenews", "stackoverflow", "searchsnippets"):
        corpus = bench_corpus(name)
        vectors = np.random.default_rng(0).standard_normal((corpus.num_words, 50), np.float32)
        times, features = [], []
        for kind in (DWGTM, PlainDWGTM):
            torch.manual_seed(0)
            model = kind(corpus.num_words, 20, "spectral", gcn_channels=(100, 100), variant="paper")
            model.prepare(TrainingData(corpus=corpus, word_vectors=vectors.copy))
            features.append(model.encode_words())
            times.append(seconds(stepper(model, corpus), repeats=15))
        torch.testing.assert_close(*features)
        table.add(
            {
                "Corpus": name,
                "Edges": f"{model.graph.num_edges:,}",
                "Ours, ms": f"{1000 * times[0]:.1f}",
                "edge_index, ms": f"{1000 * times[1]:.1f}",
                "Ratio": f"{times[1] / times[0]:.1f}",
            }
        )


if __name__ == "__main__":
    main()
