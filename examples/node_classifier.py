"""A node classifier in PyG: topicgraph's word encoder on a graph that is not of words.

    python examples/node_classifier.py

The graph is Zachary's karate club, which comes with PyG: 34 members, their friendships, and four
communities. The classifier is told the community of one member of each, and finds the others'.
"""

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Data
from torch_geometric.datasets import KarateClub
from torch_geometric.utils import k_hop_subgraph

from topicgraph.nn import WordGraphEncoder


class Classifier(torch.nn.Module):
    """The nodes have no features, so the encoder learns a vector for each, as it does for words."""

    def __init__(self, num_nodes: int, num_classes: int) -> None:
        super().__init__()
        self.encoder = WordGraphEncoder(num_nodes, 64, 64)
        self.lin = torch.nn.Linear(64, num_classes)

    def forward(self, edge_index: Tensor, n_id: Tensor) -> Tensor:
        return self.lin(self.encoder(None, edge_index, n_id=n_id))


def train(club: Data, edge_index: Tensor) -> Classifier:
    model = Classifier(club.num_nodes, int(club.y.max()) + 1)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    everyone = torch.arange(club.num_nodes)
    for _ in range(50):
        logits = model(edge_index, everyone)
        optimizer.zero_grad()
        F.cross_entropy(logits[club.train_mask], club.y[club.train_mask]).backward()
        optimizer.step()
    return model.eval()


@torch.no_grad()
def classify(model: Classifier, member: int, edge_index: Tensor, num_nodes: int) -> int:
    """From the member's neighbourhood alone, as on a graph that is too large for one pass."""
    # Two hops reach the two layers' inputs, and the third gives those nodes their full degrees.
    n_id, edges, place, _ = k_hop_subgraph(
        member, 3, edge_index, relabel_nodes=True, num_nodes=num_nodes
    )
    return int(model(edges, n_id)[place].argmax())


def accuracy(club: Data, edge_index: Tensor) -> float:
    model = train(club, edge_index)
    held_out = (~club.train_mask).nonzero().flatten().tolist()
    found = [classify(model, member, edge_index, club.num_nodes) for member in held_out]
    return float((torch.tensor(found) == club.y[held_out]).float().mean())


def main() -> None:
    torch.manual_seed(0)
    club = KarateClub()[0]
    print(f"Accuracy: {accuracy(club, club.edge_index):.2f}")
    print(f"Without edges: {accuracy(club, club.edge_index[:, :0]):.2f}")


if __name__ == "__main__":
    main()
