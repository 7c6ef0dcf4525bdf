"""Each layer against its twin in PyG or torch, given the same weights."""

import pytest
import torch
from torch_geometric.nn import ARMAConv, GATConv, GCNConv

from gnaslib.data.synthetic import generate
from gnaslib.engine.operators import SparseMatrix
from gnaslib.engine.pyg import TensorGraph
from gnaslib.training.baseline_layers import ArmaLayer, GatLayer, GcnLayer, Linear

GRAPH = TensorGraph(generate(50, 120, 20, 3, topicality=0.4).graph, "cpu")
FEATURES, ADJACENCY = map(SparseMatrix.of, (GRAPH.features, GRAPH.normalised))
DENSE = GRAPH.features.to_dense()


def scrambled(layer):
    torch.manual_seed(0)
    for parameter in layer.parameters():
        parameter.data.normal_()
    return layer


def assert_twins(layer, output, twin, weights, *arguments):
    """`weights` are views of the layer's own, so both outputs have gradients for them."""
    expected = torch.func.functional_call(twin, weights, (DENSE, *arguments))
    grad, parameters = torch.randn_like(expected), list(layer.parameters())
    torch.testing.assert_close(output, expected)
    gradients = (torch.autograd.grad(y, parameters, grad) for y in (output, expected))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_linear():
    layer = scrambled(Linear(20, 6))
    weights = {"weight": layer.weight.T, "bias": layer.bias}
    assert_twins(layer, layer(FEATURES), torch.nn.Linear(20, 6), weights)


def test_gcn():
    layer = scrambled(GcnLayer(20, 6))
    weights = {"lin.weight": layer.weight.T, "bias": layer.bias}
    assert_twins(layer, layer(FEATURES, ADJACENCY), GCNConv(20, 6), weights, GRAPH.edges)


@pytest.mark.parametrize("concat", [True, False])
def test_gat(concat):
    layer = scrambled(GatLayer(20, 6, 3, 0, concat))
    neighbour, own = layer.attention.split(1)
    weights = {"lin.weight": layer.weight.T, "att_src": neighbour, "att_dst": own}
    output, twin = layer(FEATURES, ADJACENCY), GATConv(20, 6, 3, concat)
    assert_twins(layer, output, twin, weights | {"bias": layer.bias}, GRAPH.edges)


def test_arma():
    layer = scrambled(ArmaLayer(20, 6, 3, 0))
    weights = {
        "init_weight": layer.neighbours.weight.view(20, 3, 6).transpose(0, 1),
        "root_weight": layer.skip.weight.view(1, 20, 3, 6).transpose(1, 2),
        "bias": layer.neighbours.bias.view(1, 3, 1, 6),
    }
    output = layer(FEATURES, ADJACENCY).relu().mean(1)
    assert_twins(layer, output, ARMAConv(20, 6, 3), weights, GRAPH.edges)
