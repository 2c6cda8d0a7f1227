"""What would go wrong or go slowly on a GPU, found on the CPU."""

import sys
from collections import Counter
from pathlib import Path

import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from networks import AUTHORS, every_way
from topicgraph.graphs.bags import Documents
from topicgraph.graphs.window_graphs import window_graphs
from topicgraph.models.neural import authors_gcn
from topicgraph.models.registry import find_model
from topicgraph.training import loop
from topicgraph.training.devices import private_randomness
from topicgraph.training.inference import hidden_log_likelihood, infer_theta
from zoo import TEXTS, make_trainer, training_data

CPU = torch.device("cpu")
SCHEDULE = {"max_epochs": 1, "batch_size": 50}


class HostWaits(TorchFunctionMode):
    """Counts the calls for which a GPU must first finish its work, forward and backward."""

    # These never reach the dispatcher on the CPU, where there is nothing to copy.
    COPIES = frozenset({"tolist", "numpy", "cpu", "tensor", "as_tensor", "new_tensor"})

    def __init__(self):
        super().__init__()
        self.seen = Counter()

    def __torch_function__(self, func, types, args=(), kwargs=None):
        if func.__name__ in self.COPIES:
            self.seen[func.__name__] += 1
        return func(*args, **kwargs or {})


class ShapeWaits(TorchDispatchMode):
    """The other half: operators whose result or its shape depends on a tensor's values."""

    def __init__(self, seen):
        super().__init__()
        self.seen = seen

    def __torch_dispatch__(self, func, types, args=(), kwargs=None):
        name, kwargs = func.overloadpacket.__name__.strip("_"), kwargs or {}
        if name in ("index", "index_put"):
            waits = any(index is not None and index.dtype == torch.bool for index in args[1])
        elif name == "repeat_interleave":
            waits = kwargs.get("output_size") is None
        else:
            tags = {torch.Tag.dynamic_output_shape, torch.Tag.data_dependent_output}
            waits = bool(tags & set(func.tags)) or "unique" in name or name == "lift_fresh"
        if waits:
            self.seen["unique" if "unique" in name else name] += 1
        return func(*args, **kwargs)


class Strays(TorchFunctionMode):
    """Plays a GPU. It notes the package's lines that make a tensor without saying where."""

    def __init__(self):
        super().__init__()
        self.lines = set()

    def __torch_function__(self, func, types, args=(), kwargs=None):
        result = func(*args, **kwargs or {})
        given = tree_leaves([args, kwargs])
        is_placed = any(isinstance(value, torch.Tensor | torch.device) for value in given)
        caller = sys._getframe(1)
        path = Path(caller.f_code.co_filename)
        if (
            isinstance(result, torch.Tensor)
            and not is_placed
            and path.parts[-3:-2] == ("topicgraph",)
        ):
            self.lines.add(f"{path.name}:{caller.f_lineno}")
        return result


def count_waits(action):
    with HostWaits() as waits, ShapeWaits(waits.seen):
        action()
    return dict(waits.seen)


def waits_in_a_step(name, options, monkeypatch):
    counts, step = [], loop.Trainer.step
    monkeypatch.setattr(
        loop.Trainer, "step", lambda *args: counts.append(count_waits(lambda: step(*args)))
    )
    with private_randomness(CPU):
        data = training_data(TEXTS[:100], embedding_channels=4)
        make_trainer(name, data, CPU, options, SCHEDULE).fit(data)
    return counts[-1]


def test_the_counters_see_each_kind_of_wait():
    x = torch.arange(4)
    actions = [x[1].item, x.tolist, x.nonzero, x.unique, x.bincount, lambda: bool(x[0])]
    actions += [lambda: x[x > 1], lambda: x.repeat_interleave(x), lambda: x[[0, 1]]]
    assert all(map(count_waits, actions))
    assert count_waits(lambda: x.repeat_interleave(x, output_size=6) + x[x].sum()) == {}


@pytest.fixture(autouse=True)
def _the_gpus_layers(monkeypatch):
    """The authors' variant has loops and a dropout for the CPU alone, which no GPU runs."""

    def dropout_mask(shape, dropout, device):
        return torch.rand(shape, device=device) >= dropout

    monkeypatch.setattr(authors_gcn, "dropout_mask", dropout_mask)
    monkeypatch.setattr(authors_gcn.CompiledLayers, "apply", authors_gcn.layers)


@every_way
def test_a_step_waits_for_the_size_of_its_batch_and_for_the_losses(name, options, monkeypatch):
    expected = {"local_scalar_dense": 1, "tolist": 1}
    if options is AUTHORS:
        # The nodes; their copy to the host, and the overcounts' copy back.
        expected |= {"unique": 1, "numpy": 1, "lift_fresh": 1}
    elif name == "graphbtm":
        expected["unique"] = 2  # the nodes and the edges
    assert waits_in_a_step(name, options, monkeypatch) == expected


def test_window_graphs_scan_along_the_last_dimension():
    """CUDA runs a scan along any other as one block of threads."""
    scans = []

    class Scans(TorchDispatchMode):
        def __torch_dispatch__(self, func, types, args=(), kwargs=None):
            if func.overloadpacket is torch.ops.aten.cumsum:
                scans.append(args[1] % args[0].dim() == args[0].dim() - 1)
            return func(*args, **kwargs or {})

    graphs = window_graphs(Documents(training_data(TEXTS[:9]).corpus), torch.arange(9)[None], 3)
    with Scans():
        graphs.gather(torch.ones(len(graphs.n_id), 5, requires_grad=True)).sum().backward()
    assert scans == [True] * 4


def test_cutting_long_documents_costs_graphbtm_one_more_wait(monkeypatch):
    assert sum(waits_in_a_step("graphbtm", {"max_length": 4}, monkeypatch).values()) == 5


def train_and_infer(name, options, monkeypatch):
    """The stray lines of everything that runs on the device."""
    strays = Strays()

    def on_the_cpu_by_design(function):
        def call(*arguments):
            before = set(strays.lines)
            result = function(*arguments)
            strays.lines = before
            return result

        return call

    monkeypatch.setattr(loop, "find_start", on_the_cpu_by_design(loop.find_start))
    monkeypatch.setattr(find_model(name), "prepare", on_the_cpu_by_design(find_model(name).prepare))
    data = training_data(TEXTS[:100], embedding_channels=4)
    with private_randomness(CPU):
        trainer = make_trainer(name, data, CPU, options, SCHEDULE)
        with strays:
            trainer.fit(data)
            theta = infer_theta(trainer.model, data.corpus, data.embeddings)
            hidden_log_likelihood(trainer.model, theta, data.corpus)
    return strays.lines


@every_way
def test_every_tensor_is_made_on_the_datas_device(name, options, monkeypatch):
    lines = train_and_infer(name, options, monkeypatch)
    assert lines == set()


@every_way
def test_every_tensor_of_a_prepared_model_moves_with_it(name, options):
    data = training_data(TEXTS[:100])
    with private_randomness(CPU):
        module = make_trainer(name, data, CPU, options, SCHEDULE).model
        module.prepare(data)
    attributes = tree_leaves([vars(part) for part in module.to("meta").modules()])
    assert {value.device.type for value in attributes if torch.is_tensor(value)} == {"meta"}


@pytest.mark.parametrize(("arguments", "strays"), [("3", 1), ("3, device=x.device", 0)])
def test_the_guard_sees_a_stray_tensor(arguments, strays):
    code = compile(f"torch.arange({arguments})", "topicgraph/models/new.py", "eval")
    names = {"torch": torch, "x": torch.ones(1)}
    with Strays() as guard:
        eval(code, names)
    assert len(guard.lines) == strays
