"""A whole GraphBTM step on 20 Newsgroups against plain PyG and dense matrices, and its memory."""

from dataclasses import replace

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.profiler import profile
from torch_geometric.data import Batch
from torch_geometric.nn import GCNConv
from torch_geometric.utils import add_self_loops, scatter

from common import Table, seconds
from steps import bench_corpus, stepper
from topicgraph.graphs import biterm_graph
from topicgraph.graphs.bags import Documents
from topicgraph.models.neural.graphbtm import GraphBTM
from topicgraph.text.corpus import Corpus


class PlainGraphBTM(GraphBTM):
    """``Batch.from_data_list``, and PyG's GCNConv on ``edge_index`` with our encoder's weights."""

    # We add the self-loops, since GCNConv would not add to those that a graph already has.
    conv = GCNConv(1, 1, add_self_loops=False, bias=False)
    gather = GCNConv(1, 1, normalize=False, bias=False)
    conv.lin = gather.lin = torch.nn.Identity()

    def collate(self, documents: Documents, rows: Tensor) -> Batch:
        samples = (documents.corpus.select(row.numpy(), self.max_length) for row in rows)
        return Batch.from_data_list([biterm_graph(sample) for sample in samples])

    def forward(self, batch: Batch) -> dict[str, Tensor]:
        layers, nodes = self.encoder, batch.num_nodes
        edges = add_self_loops(batch.edge_index, batch.edge_weight, 1.0, nodes)
        degree = scatter(edges[1], edges[0][1], dim_size=nodes)
        x = self.gather(layers.conv1.lin.weight.t()[batch.n_id], *edges) / degree.unsqueeze(1)
        h1 = self.conv(x + layers.conv1.bias, *edges).relu()
        h2 = self.conv(layers.conv2.lin(h1) + layers.conv2.bias, *edges).relu() + h1
        values = F.softplus(self.conv(layers.conv3.lin(h2) + layers.conv3.bias, *edges))
        h = torch.zeros(batch.num_graphs, self.num_words)
        h = h.index_put((batch.batch, batch.n_id), values.squeeze(1))
        posterior = self.head(self.mlp(self.lin(F.normalize(h))))
        log_p = self.head.decoder(posterior.theta)[batch.batch, batch.n_id]
        likelihood = 2 * ((degree - 1) * log_p).sum() / batch.num_graphs
        return {"reconstruction": -likelihood, "kl": posterior.kl.mean()}


class DenseGraphBTM(GraphBTM):
    """A words-by-words matrix for every sample, as the paper's equations are written."""

    def collate(self, documents: Documents, rows: Tensor) -> Tensor:
        batch = super().collate(documents, rows)
        source, target = batch.edge_index
        counts = torch.zeros(len(rows), self.num_words, self.num_words)
        counts[batch.batch[source], batch.n_id[source], batch.n_id[target]] = batch.edge_weight
        self.present = torch.zeros(len(rows), self.num_words)
        self.present[batch.batch, batch.n_id] = 1
        return counts

    def forward(self, batch: Tensor) -> dict[str, Tensor]:
        layers = self.encoder
        looped = batch + torch.eye(self.num_words)
        degree = looped.sum(2, keepdim=True)
        a_hat = (looped * degree.rsqrt()).mul_(degree.rsqrt().mT)
        h1 = (a_hat @ (layers.conv1.lin(looped) / degree + layers.conv1.bias)).relu()
        h2 = (a_hat @ (layers.conv2.lin(h1) + layers.conv2.bias)).relu() + h1
        h = F.softplus(a_hat @ (layers.conv3.lin(h2) + layers.conv3.bias)).squeeze(2)
        posterior = self.head(self.mlp(self.lin(F.normalize(h * self.present))))
        log_p = self.head.decoder(posterior.theta)
        likelihood = (batch * (log_p.unsqueeze(1) + log_p.unsqueeze(2))).sum((1, 2)).mean()
        return {"reconstruction": -likelihood, "kl": posterior.kl.mean()}


def build(kind: type[GraphBTM], corpus: Corpus) -> GraphBTM:
    torch.manual_seed(0)
    printed = {"variant": "paper", "hidden_channels": (100, 100), "batch_norm": False}
    return kind(corpus.num_words, 50, dropout=0.0, reconstruction_weight=1.0, **printed)


def compare_speed(corpus: Corpus) -> None:
    table, results = Table(), []
    kinds = {"Ours": GraphBTM, "from_data_list, edge_index": PlainGraphBTM, "Dense": DenseGraphBTM}
    for name, kind in kinds.items():
        model = build(kind, corpus).eval()
        terms = model(model.collate(Documents(corpus), torch.arange(6).view(2, 3)))
        time = seconds(stepper(model, corpus), repeats=3 if kind is DenseGraphBTM else 7)
        results.append((terms, time))
        torch.testing.assert_close(terms, results[0][0], rtol=1e-4, atol=1e-4)
        table.add({"Step": name, "Seconds": time, "Ratio": f"{time / results[0][1]:.1f}"})


def peak_megabytes(corpus: Corpus) -> float:
    """The most that one step's tensors hold at once, beyond the weights and optimizer state."""
    step = stepper(build(GraphBTM, corpus), corpus)
    step()
    with profile(profile_memory=True) as profiler:
        step()
    events = [e for e in profiler.profiler.kineto_results.events() if e.name() == "[memory]"]
    sizes = [event.nbytes() for event in sorted(events, key=lambda event: event.start_ns())]
    return float(torch.tensor(sizes).cumsum(0).max()) / 1e6


def compare_memory(corpus: Corpus) -> None:
    """The same documents within a vocabulary ten times the size, then with fewer edges."""
    table = Table()
    for length in (400, 40):
        for words in (2_000, 20_000):
            short = corpus.select(torch.arange(len(corpus)).numpy(), length)
            peak = peak_megabytes(replace(short, num_words=words))
            table.add(
                {
                    "Words": f"{words:,}",
                    "Longest document": length,
                    "Peak, MB": f"{peak:.0f}",
                    "One dense batch, MB": f"{100 * words**2 * 4 / 1e6:,.0f}",
                }
            )


if __name__ == "__main__":
    newsgroups = bench_corpus("20ng", max_words=2_000)  # The paper's vocabulary has 1,995 words.
    compare_speed(newsgroups)
    print()
    compare_memory(newsgroups)
