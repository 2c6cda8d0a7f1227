"""A text classifier in PyG, on topicgraph's biterm graphs and their encoder.

    python examples/text_classifier.py

It learns which package of Python's standard library a docstring comes from, so it needs no
download. To classify your own texts, replace `load_texts`.
"""

import ast
import re
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.data import Batch
from torch_geometric.loader import DataLoader

from topicgraph.graphs import BitermGraphDataset
from topicgraph.nn import BitermGraphEncoder

PACKAGES = ["asyncio", "email", "importlib", "logging", "unittest"]


def docstrings(package: str) -> Iterator[str]:
    for path in sorted(Path(sysconfig.get_path("stdlib"), package).glob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
                yield ast.get_docstring(node) or ""


def load_texts() -> dict[str, int]:
    """Each text and its class. As keys they are distinct, so no test text is also trained on."""
    return {text: y for y, name in enumerate(PACKAGES) for text in docstrings(name) if text}


class Classifier(torch.nn.Module):
    def __init__(self, num_words: int, num_classes: int) -> None:
        super().__init__()
        self.encoder = BitermGraphEncoder(num_words, 16, symmetric=True)
        self.lin = torch.nn.Linear(num_words, num_classes)

    def forward(self, data: Batch) -> Tensor:
        h = self.encoder(data.n_id, data.edge_index, data.edge_weight, data.batch, data.num_graphs)
        return self.lin(F.normalize(h))


def main() -> None:
    torch.manual_seed(0)
    texts = load_texts()
    vocabulary: dict[str, int] = {}
    documents = [
        [
            vocabulary.setdefault(word, len(vocabulary))
            for word in re.findall("[a-z]+", text.lower())
        ]
        for text in texts
    ]
    dataset = BitermGraphDataset(documents, list(texts.values()), window=3)
    graphs = list(dataset.shuffle())  # Built once, as they fit in memory.
    test, train = graphs[: len(graphs) // 5], graphs[len(graphs) // 5 :]

    model = Classifier(len(vocabulary), len(PACKAGES))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
    for _ in range(8):
        for batch in DataLoader(train, batch_size=64, shuffle=True):
            optimizer.zero_grad()
            F.cross_entropy(model(batch), batch.y).backward()
            optimizer.step()

    held_out = Batch.from_data_list(test)
    with torch.no_grad():
        correct = model.eval()(held_out).argmax(1) == held_out.y
    print(f"Texts: {len(train)} to train on, {len(test)} held out")
    print(f"Largest class: {held_out.y.bincount().max() / len(test):.2f}")
    print(f"Accuracy: {correct.float().mean():.2f}")


if __name__ == "__main__":
    main()
