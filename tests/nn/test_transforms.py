"""The encoders under the tools that work on two plain GCNConvs."""

import io

import pytest
import torch
from torch_geometric.explain import Explainer, GNNExplainer
from torch_geometric.explain.algorithm.utils import clear_masks, set_masks
from torch_geometric.nn import GraphConv, SAGEConv, to_hetero

import dense
from graph_formats import NUM_NODES, graph
from topicgraph.nn import BitermGraphEncoder, ProductDecoder, TopicHead, WordGraphEncoder

pytestmark = pytest.mark.filterwarnings("ignore:`torch.jit.:DeprecationWarning")

WORDS = torch.tensor([7, 0, 3, 8, 2, 5])
CASES = ["features", "identity", "subgraph", "normalised", "biterms"]
every_case = pytest.mark.parametrize("case", CASES)


def encoder_and_arguments(case, name="duplicates"):
    edge_index, weight = graph(name)
    if case == "biterms":
        batch = torch.tensor([0, 0, 1, 1, 1, 1])
        return dense.randomized(BitermGraphEncoder(9, 4)), (WORDS, edge_index, weight, batch, 2)
    channels = {"identity": NUM_NODES, "subgraph": 9}.get(case, 3)
    encoder = dense.randomized(WordGraphEncoder(channels, 4, 2, normalize=case != "normalised"))
    x = torch.randn(NUM_NODES, 3, dtype=torch.double) if channels == 3 else None
    return encoder, (x, edge_index, weight, WORDS if case == "subgraph" else None)


def compiled(module, backend="aot_eager"):
    torch.compiler.reset()
    return torch.compile(module, backend=backend, fullgraph=True)


@every_case
def test_it_compiles_to_one_graph_with_the_same_gradients(case):
    encoder, arguments = encoder_and_arguments(case)
    actual, expected = compiled(encoder)(*arguments), encoder(*arguments)
    dense.assert_same_with_gradients(actual, expected, list(encoder.parameters()))


@pytest.mark.parametrize("case", ["features", "biterms"])
def test_it_compiles_with_one_of_pygs_layers_and_without_weights(case):
    encoder, (nodes, edge_index, weight, *_) = encoder_and_arguments(case)
    encoder.conv2 = GraphConv(4, encoder.conv2.out_channels).double()
    fast = compiled(encoder, "eager")
    for edges in ((edge_index, weight), (edge_index,)):
        torch.testing.assert_close(fast(nodes, *edges), encoder(nodes, *edges))


def test_the_head_compiles_to_one_graph():
    decoder = ProductDecoder(3, 7, batch_norm=True)
    head, h = TopicHead(4, 3, 7, "dirichlet", decoder, batch_norm=True), torch.randn(5, 4)

    def loss(h):
        posterior = head(h)
        return posterior.kl - head.decoder(posterior.theta).sum(1)

    results = []
    for function in (loss, compiled(loss, "eager")):
        torch.manual_seed(0)
        results.append(function(h))
    torch.testing.assert_close(*results)


@pytest.mark.parametrize("tool", ["compile", "export", "script"])
def test_a_malformed_graph_is_still_refused(tool):
    encoder, (x, edge_index, weight, _) = encoder_and_arguments("features")
    if tool == "export":
        model = torch.export.export(encoder, (x, edge_index, weight)).module()
    else:
        model = compiled(encoder) if tool == "compile" else torch.jit.script(encoder)
    with pytest.raises((RuntimeError, torch.jit.Error), match="negative weight"):
        model(x, edge_index, -weight)
    with pytest.raises(RuntimeError, match=r"does not have|out of"):
        model(x, edge_index - 1, weight)


@pytest.mark.parametrize("case", ["features", "subgraph", "biterms"])
def test_an_export_serves_graphs_of_other_sizes(case):
    encoder, (nodes, edge_index, weight, n_id, *_) = encoder_and_arguments(case)
    key = {"features": "x", "subgraph": "n_id", "biterms": "n_id"}[case]
    nodes = n_id if nodes is None else nodes
    inputs = {"x": None} if case == "subgraph" else {}
    inputs |= {key: nodes, "edge_index": edge_index.contiguous(), "edge_weight": weight}
    num_nodes, num_edges = torch.export.Dim("nodes"), torch.export.Dim("edges")
    shapes = dict.fromkeys(inputs)
    shapes |= {key: {0: num_nodes}, "edge_index": {1: num_edges}, "edge_weight": {0: num_edges}}
    program = torch.export.export(encoder, (), inputs, dynamic_shapes=shapes).module()

    edge_index, weight = graph("isolated ends")
    inputs |= {key: nodes[:5], "edge_index": edge_index, "edge_weight": weight}
    torch.testing.assert_close(program(**inputs), encoder(**inputs))


def test_a_batch_of_biterm_graphs_is_exported():
    encoder, arguments = encoder_and_arguments("biterms")
    program = torch.export.export(encoder, arguments).module()
    torch.testing.assert_close(program(*arguments), encoder(*arguments))


@pytest.mark.parametrize("case", CASES[:-1])
def test_the_word_encoder_is_scripted_and_saved(case):
    encoder, arguments = encoder_and_arguments(case)
    script, file = torch.jit.script(encoder), io.BytesIO()
    parameters = list(encoder.parameters())
    dense.assert_same_with_gradients(script(*arguments), encoder(*arguments), parameters)
    torch.jit.save(script, file)
    file.seek(0)
    unweighted = (*arguments[:2], None, arguments[3])
    torch.testing.assert_close(torch.jit.load(file)(*unweighted), encoder(*unweighted))


@every_case
def test_func_grad_is_autograds(case):
    encoder, arguments = encoder_and_arguments(case)
    parameters = dict(encoder.named_parameters())

    def loss(parameters):
        return torch.func.functional_call(encoder, parameters, arguments).square().sum()

    expected = torch.autograd.grad(loss(parameters), list(parameters.values()))
    torch.testing.assert_close(tuple(torch.func.grad(loss)(parameters).values()), expected)


def test_vmap_and_both_jacobians_are_the_dense_equations():
    encoder, (x, edge_index, weight, _) = encoder_and_arguments("features")

    def ours(x, weight):
        return encoder(x, edge_index, weight)

    def theirs(x, weight):
        return dense.word_features(encoder, dense.adjacency(edge_index, weight, NUM_NODES), x)

    expected = torch.autograd.functional.jacobian(theirs, (x, weight))
    for jacobian in (torch.func.jacrev, torch.func.jacfwd):
        torch.testing.assert_close(jacobian(ours, (0, 1))(x, weight), expected)
    stacked = torch.func.vmap(ours, (0, None))(torch.stack([x, -2 * x]), weight)
    torch.testing.assert_close(stacked, torch.stack([theirs(x, weight), theirs(-2 * x, weight)]))


def test_the_biterm_encoder_has_both_jacobians_and_maps_over_its_parameters():
    encoder, (n_id, edge_index, weight, *batch) = encoder_and_arguments("biterms")

    def encode(weight, bias):
        arguments = (n_id, edge_index, weight, *batch)
        return torch.func.functional_call(encoder, {"conv1.bias": bias}, arguments)

    biases = torch.randn(2, 4, dtype=torch.double)
    expected = torch.autograd.functional.jacobian(encode, (weight, biases[0]))
    for jacobian in (torch.func.jacrev, torch.func.jacfwd):
        torch.testing.assert_close(jacobian(encode, (0, 1))(weight, biases[0]), expected)
    stacked = torch.stack([encode(weight, bias) for bias in biases])
    torch.testing.assert_close(torch.func.vmap(encode, (None, 0))(weight, biases), stacked)


@pytest.mark.parametrize("case", ["features", "identity", "subgraph"])
def test_to_hetero_sums_a_copy_of_each_layer_for_each_relation(case):
    encoder, (x, _, _, n_id) = encoder_and_arguments(case)
    graphs = {("word", name, "word"): graph(name) for name in ("directed", "duplicates")}
    model = dense.randomized(to_hetero(encoder, (["word"], list(graphs))))
    edges, weights = ({key: pair[part] for key, pair in graphs.items()} for part in (0, 1))

    h = x if x is not None else torch.eye(encoder.in_channels, dtype=torch.double)
    h = h if n_id is None else h[n_id]
    for copies in (model.conv1, model.conv2):
        h = sum(
            dense.normalized(dense.adjacency(*graphs[key], NUM_NODES))
            @ (h @ copies["__".join(key)].lin.weight.T)
            for key in graphs
        ).tanh()
    torch.testing.assert_close(model({"word": x}, edges, weights, {"word": n_id})["word"], h)


def test_edges_between_two_kinds_of_node_need_another_layer_as_with_gcnconv():
    relations = [("word", "in", "text"), ("text", "has", "word")]
    metadata, encoder = (["word", "text"], relations), WordGraphEncoder(3, 4, 2)
    x = {"word": torch.randn(6, 3), "text": torch.randn(7, 3)}
    edges = dict.fromkeys(relations, graph("directed")[0])
    with pytest.raises(ValueError, match="add_self_loops"):
        to_hetero(encoder, metadata)
    with pytest.raises(ValueError, match="bipartite"):
        to_hetero(WordGraphEncoder(3, 4, 2, normalize=False), metadata)(x, edges)
    encoder.conv1, encoder.conv2 = SAGEConv(3, 4), SAGEConv(4, 2)
    assert to_hetero(encoder, metadata)(x, edges)["text"].shape == (7, 2)


@pytest.mark.parametrize("name", ["directed", "duplicates"])
def test_an_edges_mask_scales_that_edges_message(name):
    """Neither graph's edges are sorted, as a CSR matrix would have them."""
    encoder, (x, edge_index, weight, _) = encoder_and_arguments("normalised", name)
    mask = torch.rand_like(weight)
    expected, unmasked = encoder(x, edge_index, mask * weight), encoder(x, edge_index, weight)
    set_masks(encoder, mask, edge_index, apply_sigmoid=False)
    torch.testing.assert_close(encoder(x, edge_index, weight), expected)
    clear_masks(encoder)
    assert torch.equal(encoder(x, edge_index, weight), unmasked)


@pytest.mark.parametrize("case", ["features", "biterms"])
def test_gnn_explainer_credits_only_the_edges_that_reach_the_output(case):
    """Nodes 0 and 1 are a graph of their own, and the first graph of the batch."""
    encoder, (nodes, _, _, batch, *_) = encoder_and_arguments(case)
    edge_index = torch.tensor([[5, 1, 2, 0, 3, 0], [4, 0, 3, 1, 2, 0]])
    options = {"edge_weight": torch.ones(6)}
    if case == "biterms":
        nodes, options["batch"] = nodes.unsqueeze(1), batch
    level = "graph" if case == "biterms" else "node"
    task = {"mode": "regression", "task_level": level, "return_type": "raw"}
    explainer = Explainer(encoder.float(), GNNExplainer(2), "model", task, edge_mask_type="object")
    nodes = nodes.float() if nodes.is_floating_point() else nodes
    mask = explainer(nodes, edge_index, index=0, **options).edge_mask
    assert (mask > 0).tolist() == [False, True, False, True, False, True]
