"""The fused kernels against the PyG back end in float64."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
import torch
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st
from scipy import sparse
from torch_geometric.nn import GCN2Conv

from gnaslib.data.graph import Graph
from gnaslib.data.synthetic import generate
from gnaslib.engine import pyg
from gnaslib.engine.fused.model import FusedModel
from gnaslib.engine.model import initial_weights, training_arithmetic
from gnaslib.space.codes import (
    ACTIVATIONS,
    ALL_KINDS,
    LayerCode,
    PlacedBlock,
    chain,
    parse_block,
    standard_architecture,
)
from gnaslib.space.program import PLAIN, SEPARATE, Extras, lower
from tests.engine.masks import engine_masks

EVERY_KIND = parse_block("gcn:elu:-1,gat:tanh:1,sage_max:prelu:0,agnn:identity:2,sage_mean:relu:-1")


def awkward_graph(seed, nodes):
    """Has a hub, isolated nodes, repeated edges, self-loops, and equal and all-zero rows."""
    rng = np.random.default_rng(seed)
    linked = max(1, nodes - 2)
    edges = rng.integers(linked, size=(2, rng.integers(2 * nodes)))
    hub = np.stack([np.zeros(linked // 2, int), np.arange(linked // 2)])
    features = rng.normal(size=(nodes, 9)) * (rng.random((nodes, 9)) < 0.5)
    features[rng.random(nodes) < 0.3] = features[0]
    features[rng.random(nodes) < 0.1] = 0
    return Graph(
        sparse.csr_array(features.astype(np.float32)), np.hstack([edges, edges[:, :3], hub])
    )


@st.composite
def architectures(draw):
    def block():
        kinds, activations = st.sampled_from(ALL_KINDS), st.sampled_from(ACTIVATIONS)
        return tuple(
            LayerCode(draw(kinds), draw(activations), draw(st.integers(-1, position)))
            for position in range(draw(st.integers(1, 6)))
        )

    rates, alphas = st.sampled_from([0.0, 0.3, 0.6]), st.sampled_from([0.1, 0.5, 0.0, 1.0])
    return tuple(
        PlacedBlock(block(), draw(rates), draw(alphas), draw(st.integers(-1, position)))
        for position in range(draw(st.integers(1, 3)))
    )


def oracle(program, graph, weights, rows, masks, upstream):
    """Logits and gradients from PyG, with the engine's dropout masks."""
    model = pyg.PygModel(program, graph, {k: w.double() for k, w in weights.items()}, "cpu")
    masks = iter(masks)
    with mock.patch.object(pyg, "dropout", lambda x, *_: x.to_dense() * next(masks)):
        logits = model(rows)
    logits.backward(upstream.double())
    gradients = {name: weight.grad for name, weight in model.network.weights.items()}
    with torch.no_grad():
        return {"training": logits.detach(), "evaluation": model.eval()(rows), **gradients}


def stack_of(kind, extras=PLAIN):
    block = (LayerCode(kind, "elu", -1),)
    return lower(standard_architecture(block, 0.3, 0.3, copies=3), extras=extras)


def outputs_and_gradients(model, rows):
    logits = model.eval()(rows)
    names, parameters = zip(*model.named_parameters(), strict=True)
    gradients = torch.autograd.grad(logits.square().sum(), parameters)
    found = {"logits": logits.detach(), **dict(zip(names, gradients, strict=True))}
    return {name: value.cpu() for name, value in found.items()}


def mismatches(found, expected):
    """Names whose error exceeds float32 rounding, given the size of the terms that were summed."""
    floor = 1e-2 * max(value.abs().max() for value in expected.values())
    return [
        name
        for name, value in expected.items()
        if not (found[name] - value).abs().max() <= 1e-4 * max(value.abs().max(), floor)
    ]


def compare(program, graph, rows, classes, seed):
    """The mismatches, or None where rounding alone could cross a kink and change a gradient."""
    torch.manual_seed(seed)
    weights = initial_weights(program, graph.features.shape[1], classes)
    weights = {k: w * torch.randn(()) if w.numel() == 1 else w for k, w in weights.items()}
    weights = {k: w if w.any() else torch.randn(w.shape) / 3 for k, w in weights.items()}
    upstream = torch.randn(len(rows), classes)
    model = FusedModel(program, graph, weights)
    logits = model(rows)
    masks = engine_masks(model, rows)
    logits.backward(upstream)
    flat = torch.cat([model.graph_weights.grad, model.linear_weights.grad]).numpy()
    found = {"training": logits.detach(), "evaluation": model.eval()(rows)}
    found |= model.layout.unpack(flat)
    assert np.array_equal(model.layout.pack(model.layout.unpack(flat)), flat), (
        "padding has a gradient"
    )

    expected = oracle(program, graph, weights, rows, masks, upstream)
    nudged = {k: w.double() * (1 + 1e-6 * torch.randn(w.shape)) for k, w in weights.items()}
    if mismatches(oracle(program, graph, nudged, rows, masks, upstream), expected):
        return None
    return mismatches(found, expected)


def compare_away_from_kinks(*case):
    results = (compare(*case, seed) for seed in range(5))
    return next(wrong for wrong in results if wrong is not None)


@settings(max_examples=150, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
@given(
    architecture=architectures(),
    hidden=st.sampled_from([32, 3, 16, 48, 70]),
    classes=st.sampled_from([3, 2, 40]),
    nodes=st.sampled_from([40, 1, 5, 64, 150]),
    seed=st.integers(0, 10**6),
    extras=st.just(Extras()) | st.builds(Extras, st.sampled_from(SEPARATE), *[st.booleans()] * 3),
    scale=st.sampled_from([1.0, 0.25, 3.0]),
)
def test_outputs_and_every_gradient_match_pyg(
    architecture, hidden, classes, nodes, seed, extras, scale
):
    rng = np.random.default_rng(seed)
    rows = rng.permutation(nodes)[: rng.integers(1, nodes + 1)]
    program = replace(lower(architecture, hidden, extras=extras), feature_scale=scale)
    wrong = compare(program, awkward_graph(seed, nodes), rows, classes, seed)
    assume(wrong is not None)
    assert wrong == []


@pytest.mark.parametrize("kind", ALL_KINDS)
@pytest.mark.parametrize("activation", ACTIVATIONS)
def test_each_kind_and_activation_matches_pyg(kind, activation):
    program = lower(standard_architecture((LayerCode(kind, activation, -1),), 0.3, 0.3, copies=3))
    assert compare_away_from_kinks(program, awkward_graph(1, 90), np.arange(0, 90, 7), 4) == []


@pytest.mark.parametrize("extras", [Extras(), Extras("own", True, True, True)])
def test_a_graph_of_many_chunks_matches_pyg(extras):
    graph = generate(9000, 20000, 24, 3).graph
    program = lower(standard_architecture(EVERY_KIND, 0.3, 0.3, copies=1), hidden=4, extras=extras)
    assert compare_away_from_kinks(program, graph, np.arange(0, 9000, 2), 3) == []


@pytest.mark.parametrize("extras", [Extras(), Extras("own", True, True, True)])
def test_results_do_not_depend_on_the_number_of_threads(extras):
    graph, rows = generate(5000, 15000, 24, 3).graph, np.arange(0, 5000, 3)
    program = lower(standard_architecture(EVERY_KIND, 0.3, 0.3, copies=2), extras=extras)

    def run(threads):
        torch.manual_seed(0)
        model = FusedModel(program, graph, initial_weights(program, 24, 3), threads)
        with training_arithmetic():
            logits = model(rows)
            return logits, *torch.autograd.grad(logits.square().sum(), list(model.parameters()))

    for threads in (2, 3):
        assert all(map(torch.equal, run(1), run(threads), strict=True))


@pytest.mark.parametrize("separate", ["", "initial"])
def test_a_gcn_layer_is_pygs_gcn2conv(separate):
    graph, rows = awkward_graph(3, 50), np.arange(50)
    program = lower(
        standard_architecture(chain("gcn"), 0.5, 0.2, copies=3), lam=0.7, extras=Extras(separate)
    )
    weights = initial_weights(program, 9, 4)
    entries = graph.adjacency.tocoo()
    edges = torch.tensor(np.array([entries.col, entries.row])).long()
    features = torch.tensor(graph.features.toarray())
    x = initial = (features @ weights["encoder_weight"] + weights["encoder_bias"]).relu()
    for index in range(3):
        conv = GCN2Conv(32, alpha=0.2, theta=0.7, layer=index + 1, shared_weights=not separate)
        conv.weight1.data = weights[f"layer{index}_weight"]
        if separate:
            conv.weight2.data = weights[f"layer{index}_separate_weight"]
        x = conv(x, initial, edges).relu()
    expected = x @ weights["head_weight"] + weights["head_bias"]
    torch.testing.assert_close(FusedModel(program, graph, weights).eval()(rows), expected)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("neighbours", [(10 + 100) / 2, (1 + 100) / 2, (1 + 10) / 2, 0]),
        ("high_pass", [1 - 37, 10 - 37, 100 - 37, 0]),
        ("incoming", [100, 1, (1 + 10) / 2, 0]),
        ("outgoing", [(10 + 100) / 2, 100, 1, 0]),
    ],
)
def test_the_kinds_that_pyg_lacks_aggregate_as_named(kind, expected):
    edges = np.array([[0, 1], [0, 1], [1, 2], [0, 2], [2, 0], [3, 3]]).T
    graph, x = Graph(sparse.csr_array((4, 1)), edges), torch.tensor([[1.0], [10], [100], [1000]])
    assert (pyg.TensorGraph(graph, "cpu").fixed(kind) @ x).ravel().tolist() == pytest.approx(
        expected
    )
    assert graph.reciprocity == pytest.approx(1 / 3)


def test_a_stale_backward_pass_is_refused():
    program, rows = lower(standard_architecture(chain("gcn"), 0.5, 0.2)), np.arange(5)
    model = FusedModel(program, awkward_graph(0, 20), initial_weights(program, 9, 2))
    first, _ = model(rows), model(rows)
    with pytest.raises(RuntimeError, match="later forward pass"):
        first.sum().backward()


@pytest.mark.parametrize("rows", [[], [1, 1], [20], [-1]])
def test_rows_outside_the_graph_never_reach_the_kernels(rows):
    program = lower(standard_architecture(chain("gcn"), 0.5, 0.2))
    model = FusedModel(program, awkward_graph(0, 20), initial_weights(program, 9, 2))
    with pytest.raises(ValueError, match="distinct nodes"):
        model(np.array(rows, dtype=int))


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_the_operators_for_a_gpu_agree_with_those_for_a_cpu(kind, monkeypatch):
    program = stack_of(kind)
    graph, rows = generate(200, 800, 200, 3).graph, np.arange(0, 200, 7)
    torch.manual_seed(0)
    model = pyg.PygModel(program, graph, initial_weights(program, 200, 3), "cpu")
    assert model.graph.features.is_sparse_csr
    expected = outputs_and_gradients(model, rows)
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)
    assert mismatches(outputs_and_gradients(model, rows), expected) == []
