"""The hand-built baselines.

A model's first layer takes the recipe's linear weight decay and the rest its graph decay, since
several were published with decay on the first layer alone.
"""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.utils import add_self_loops, dropout_edge, remove_self_loops, sort_edge_index

from gnaslib.data.graph import Graph
from gnaslib.engine.model import NodeModel
from gnaslib.engine.operators import SparseMatrix, dropout
from gnaslib.engine.pyg import TensorGraph, tensor_graph
from gnaslib.space.baselines import Baseline
from gnaslib.training.baseline_layers import ArmaLayer, GatLayer, GcnLayer, Linear


class BaselineModel(NodeModel):
    first: nn.Module

    def __init__(self, settings: Baseline, graph: TensorGraph, classes: int) -> None:
        super().__init__()
        self.settings, self.graph = settings, graph
        self.features, self.normalised = map(SparseMatrix.of, (graph.features, graph.normalised))
        self.build(graph.features.shape[1], settings.hidden, classes)

    def build(self, features: int, hidden: int, classes: int) -> None:
        raise NotImplementedError

    def logits(self, features: SparseMatrix) -> Tensor:
        raise NotImplementedError

    def forward(self, rows: np.ndarray) -> Tensor:
        return self.logits(self.drop(self.features))[rows]

    def drop[Matrix: (Tensor, SparseMatrix)](self, x: Matrix) -> Matrix:
        return dropout(x, self.settings.dropout, self.training)

    def adjacency(self) -> SparseMatrix:
        """GCN's matrix, after DropEdge where the settings ask for it."""
        if not (self.training and self.settings.drop_edge):
            return self.normalised
        edges, _ = remove_self_loops(self.graph.edges)
        edges, _ = dropout_edge(edges, self.settings.drop_edge, force_undirected=True)
        edges, _ = add_self_loops(edges, num_nodes=self.graph.size)
        return SparseMatrix.of(self.graph.normalise(sort_edge_index(edges, sort_by_row=False)))

    def parameter_groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        linear = list(self.first.parameters())
        return [p for p in self.parameters() if not any(p is q for q in linear)], linear


class Mlp(BaselineModel):
    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first, self.last = Linear(features, hidden), Linear(hidden, classes)

    def logits(self, features: SparseMatrix) -> Tensor:
        return self.last(self.drop(self.first(features).relu()))


class Gcn(BaselineModel):
    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first, self.last = (
            GcnLayer(features, hidden, bias=False),
            GcnLayer(hidden, classes, bias=False),
        )

    def logits(self, features: SparseMatrix) -> Tensor:
        adjacency = self.adjacency()
        return self.last(self.drop(self.first(features, adjacency).relu()), adjacency)


class Gat(BaselineModel):
    def build(self, features: int, hidden: int, classes: int) -> None:
        heads, rate = self.settings.heads, self.settings.dropout
        self.first = GatLayer(features, hidden, heads, rate, concat=True)
        self.last = GatLayer(heads * hidden, classes, self.settings.output_heads, rate, False)

    def logits(self, features: SparseMatrix) -> Tensor:
        return self.last(self.drop(F.elu(self.first(features, self.normalised))), self.normalised)


class Arma(BaselineModel):
    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first = ArmaLayer(features, hidden, self.settings.heads, self.settings.dropout)
        self.last = ArmaLayer(hidden, classes, self.settings.heads, self.settings.dropout)
        edges, _ = remove_self_loops(self.graph.edges)
        self.without_loops = SparseMatrix.of(self.graph.normalise(edges))

    def logits(self, features: SparseMatrix) -> Tensor:
        x = self.first(features, self.without_loops).relu().mean(1)
        return self.last(self.drop(x), self.without_loops).mean(1)


class Appnp(Mlp):
    """Not PyG's APPNP, whose edge dropout compounds from hop to hop until training fails."""

    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first = Linear(features, hidden, bias=False)
        self.last = Linear(hidden, classes, bias=False)

    def logits(self, features: SparseMatrix) -> Tensor:
        x = own = super().logits(features)
        for _ in range(self.settings.hops):
            x = torch.lerp(self.drop(self.adjacency()) @ x, own, self.settings.alpha)
        return x


class JkNet(BaselineModel):
    """A GCN whose last layer reads all the layers before it."""

    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first = GcnLayer(features, hidden)
        self.middle = nn.ModuleList(
            GcnLayer(hidden, hidden) for _ in range(self.settings.layers - 2)
        )
        self.last = GcnLayer((self.settings.layers - 1) * hidden, classes)

    def logits(self, features: SparseMatrix) -> Tensor:
        adjacency = self.adjacency()
        outputs = [self.drop(self.first(features, adjacency).relu())]
        outputs += self.branches(outputs[0], adjacency)
        return self.last(torch.cat(outputs, 1), adjacency)

    def branches(self, x: Tensor, adjacency: SparseMatrix) -> list[Tensor]:
        return [x := self.drop(layer(x, adjacency).relu()) for layer in self.middle]


class IncepGcn(JkNet):
    """Between the first and last layers stand parallel chains of 1, 2, 3, ... layers."""

    def build(self, features: int, hidden: int, classes: int) -> None:
        super().build(features, hidden, classes)
        self.middle = nn.ModuleList(
            nn.ModuleList(GcnLayer(hidden, hidden) for _ in range(length))
            for length in range(1, self.settings.layers - 1)
        )

    def branches(self, x: Tensor, adjacency: SparseMatrix) -> list[Tensor]:
        outputs = []
        for branch in self.middle:
            state = x
            for layer in branch.children():
                state = self.drop(layer(state, adjacency).relu())
            outputs.append(state)
        return outputs


MODELS: dict[str, type[BaselineModel]] = {
    "mlp": Mlp,
    "gcn": Gcn,
    "gat": Gat,
    "arma": Arma,
    "appnp": Appnp,
    "jknet": JkNet,
    "incepgcn": IncepGcn,
}


def build_baseline(settings: Baseline, graph: Graph, classes: int, device: str) -> NodeModel:
    tensors = tensor_graph(graph, device, torch.float32)
    return MODELS[settings.model](settings, tensors, classes).to(device)
