"""A Program in PyG's operators: the back end for GPUs, and the oracle for the fused kernels."""

import warnings
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.nn.conv.gcn_conv import gcn_norm
from torch_geometric.utils import scatter, softmax, to_torch_csr_tensor

from gnaslib.data.graph import Graph
from gnaslib.engine.model import NodeModel, Weights, is_graph_weight
from gnaslib.engine.operators import SparseMatrix
from gnaslib.space.codes import KINDS
from gnaslib.space.program import INITIAL, Layer, Program

SPARSE_BELOW_DENSITY = 0.2
ACTIVATIONS = {"relu": F.relu, "elu": F.elu, "tanh": torch.tanh, "identity": lambda y: y}

warnings.filterwarnings("ignore", message="Sparse (CSR tensor support|invariant checks)")


class TensorGraph:
    """A Graph as tensors on a device."""

    def __init__(self, graph: Graph, device: str, dtype: torch.dtype = torch.float32) -> None:
        self.size, self._graph, self._dtype = graph.size, graph, dtype
        self._fixed: dict[str, Tensor] = {}
        entries = graph.adjacency.tocoo()
        self.edges = torch.tensor(np.array([entries.col, entries.row]), device=device).long()
        self.source, self.target = self.edges
        self.normalised = self.normalise(self.edges, dtype)
        mean = 1 / torch.bincount(self.target).to(dtype)[self.target]
        self.mean = self._matrix(self.edges, mean)
        self.ones = self._matrix(self.edges, torch.ones_like(mean))
        x = graph.features
        starts, columns, values = map(torch.tensor, (x.indptr, x.indices, x.data))
        self.features = torch.sparse_csr_tensor(
            starts, columns, values, x.shape, dtype=dtype, device=device
        )
        if x.nnz > SPARSE_BELOW_DENSITY * x.shape[0] * x.shape[1]:
            self.features = self.features.to_dense()

    def normalise(self, edges: Tensor, dtype: torch.dtype = torch.float32) -> Tensor:
        """GCN's matrix for sorted `edges` as they are, with no self-loop added."""
        return self._matrix(*gcn_norm(edges, None, self.size, add_self_loops=False, dtype=dtype))

    def fixed(self, kind: str) -> Tensor:
        """The matrix of a kind of layer that PyG does not have."""
        if kind not in self._fixed:
            values = torch.tensor(self._graph.edge_weights(kind), dtype=self._dtype)
            self._fixed[kind] = self._matrix(self.edges, values.to(self.edges.device))
        return self._fixed[kind]

    def _matrix(self, edges: Tensor, values: Tensor) -> Tensor:
        return to_torch_csr_tensor(edges.flip(0), values, self.size, is_coalesced=True)


tensor_graph = lru_cache(maxsize=1)(TensorGraph)


def dropout(x: Tensor, rate: float, training: bool) -> Tensor:
    """Dropout that keeps sparse features sparse."""
    if not x.is_sparse_csr:
        return F.dropout(x, rate, training)
    values = F.dropout(x.values(), rate, training)
    return torch.sparse_csr_tensor(x.crow_indices(), x.col_indices(), values, x.shape)


def product(a: Tensor, b: Tensor) -> Tensor:
    if a.is_cpu or not a.is_sparse_csr:
        return a @ b
    # On a GPU, torch's sparse product may sum in a different order each time.
    return SparseMatrix(a.crow_indices(), a.col_indices(), a.values(), a.shape[1]) @ b


def propagate(matrix: Tensor, x: Tensor) -> Tensor:
    # The form with a reduction is much faster, but exists on the CPU only.
    return torch.sparse.mm(matrix, x, "sum") if x.is_cpu else product(matrix, x)


class PygNetwork(nn.Module):
    """A Program and its weights, for any graph."""

    def __init__(self, program: Program, weights: Weights) -> None:
        super().__init__()
        self.program = program
        self.weights = nn.ParameterDict(weights)

    def forward(self, x: Tensor, graph: TensorGraph, rows: np.ndarray | None = None) -> Tensor:
        for state in self.states(x, graph):
            last = state
        return self._linear(
            "head", last if rows is None else last[rows], self.program.output_dropout
        )

    def states(self, x: Tensor, graph: TensorGraph) -> Iterator[Tensor]:
        """Yield h0, then the state that each layer has just added to."""
        initial = F.relu(
            self._linear("encoder", x, self.program.input_dropout, self.program.feature_scale)
        )
        states = {INITIAL: initial}
        last_readers = {layer.source: layer for layer in self.program.layers}
        yield initial
        for index, layer in enumerate(self.program.layers):
            output = self._layer(f"layer{index}", layer, states[layer.source], initial, graph)
            if last_readers[layer.source] is layer:
                del states[layer.source]
            earlier = states.get(layer.target)
            states[layer.target] = output if earlier is None else earlier + output
            yield states[layer.target]

    def _linear(self, name: str, x: Tensor, rate: float, scale: float = 1) -> Tensor:
        y = product(dropout(x, rate, self.training), self.weights[f"{name}_weight"])
        return self.weights[f"{name}_bias"].add(y, alpha=scale)

    def _layer(
        self, name: str, layer: Layer, source: Tensor, initial: Tensor, graph: TensorGraph
    ) -> Tensor:
        x = dropout(source, layer.dropout, self.training)
        around, alpha = self._aggregate(name, layer.kind, x, graph), layer.alpha
        z = torch.lerp(around, initial, alpha)
        first, second = (
            ((1 - alpha) * around, alpha * initial) if layer.separate == "initial" else (z, x)
        )
        y = torch.addmm(
            z, first, self.weights[f"{name}_weight"], beta=1 - layer.beta, alpha=layer.beta
        )
        if layer.separate:
            y = torch.addmm(y, second, self.weights[f"{name}_separate_weight"], alpha=layer.beta)
        if layer.norm:
            gain, bias = (self.weights[f"{name}_{part}"][0] for part in ("gain", "bias"))
            y = F.layer_norm(y, y.shape[1:], 1 + gain, bias)
        if layer.activation == "prelu":
            y = F.prelu(y, self.weights[f"{name}_slope"].view(1))
        else:
            y = ACTIVATIONS[layer.activation](y)  # type: ignore[operator]
        y = y + source if layer.skip else y
        return y if layer.share == 1 else layer.share * y

    def _aggregate(self, name: str, kind: str, x: Tensor, graph: TensorGraph) -> Tensor:
        source, target = graph.source, graph.target
        if kind not in KINDS:
            return propagate(graph.fixed(kind), x)
        if kind == "gcn":
            return propagate(graph.normalised, x)
        if kind == "sage_mean":
            return propagate(graph.mean, x)
        if kind == "sage_max":
            if x.is_cpu:
                return torch.sparse.mm(graph.ones, x, "max")
            return scatter(x.index_select(0, source), target, 0, graph.size, "max")
        if kind == "gat":
            neighbour, own = self.weights[f"{name}_attention"] @ x.T
            scores = neighbour.index_select(0, source) + own.index_select(0, target)
            scores = F.leaky_relu(scores, 0.2)
        else:
            unit = F.normalize(x, dim=1)
            cosine = (unit.index_select(0, source) * unit.index_select(0, target)).sum(1)
            scores = self.weights[f"{name}_temperature"].view(1) * cosine
        weights = softmax(scores, target, num_nodes=graph.size)
        return scatter(x.index_select(0, source) * weights[:, None], target, 0, graph.size)


class PygModel(NodeModel):
    def __init__(self, program: Program, graph: Graph, weights: Weights, device: str) -> None:
        super().__init__()
        self.graph = tensor_graph(graph, device, weights["head_bias"].dtype)
        self.network = PygNetwork(program, weights).to(device)

    def parameter_groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        weights = list(self.network.weights.items())
        return (
            [weight for name, weight in weights if is_graph_weight(name)],
            [weight for name, weight in weights if not is_graph_weight(name)],
        )

    def named_weights(self) -> Weights:
        return {name: weight.detach() for name, weight in self.network.weights.items()}

    def forward(self, rows: np.ndarray) -> Tensor:
        return self.network(self.graph.features, self.graph, rows)
