"""The hand-built baselines, from PyG's layers.

A model's first layer takes the recipe's linear weight decay and the rest its graph decay, since
several were published with decay on the first layer alone.
"""

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.nn import GATConv, GCNConv, JumpingKnowledge
from torch_geometric.utils import add_self_loops, dropout_edge, remove_self_loops, sort_edge_index

from gnaslib.data.graph import Graph
from gnaslib.engine.model import NodeModel
from gnaslib.engine.pyg import TensorGraph, dropout, propagate, tensor_graph
from gnaslib.space.baselines import Baseline


def gcn(inputs: int, outputs: int, bias: bool = True) -> nn.Module:
    return GCNConv(inputs, outputs, normalize=False, bias=bias)


class BaselineModel(NodeModel):
    first: nn.Module

    def __init__(self, settings: Baseline, graph: TensorGraph, classes: int) -> None:
        super().__init__()
        self.settings, self.graph = settings, graph
        self.build(graph.features.shape[1], settings.hidden, classes)

    def build(self, features: int, hidden: int, classes: int) -> None:
        raise NotImplementedError

    def logits(self, x: Tensor) -> Tensor:
        raise NotImplementedError

    def forward(self, rows: np.ndarray) -> Tensor:
        return self.logits(self.drop(self.graph.features))[rows]

    def drop(self, x: Tensor) -> Tensor:
        return dropout(x, self.settings.dropout, self.training)

    def adjacency(self) -> Tensor:
        """GCN's matrix, after DropEdge where the settings ask for it."""
        if not (self.training and self.settings.drop_edge):
            return self.graph.normalised
        edges, _ = remove_self_loops(self.graph.edges)
        edges, _ = dropout_edge(edges, self.settings.drop_edge, force_undirected=True)
        edges, _ = add_self_loops(edges, num_nodes=self.graph.size)
        return self.graph.normalise(sort_edge_index(edges, sort_by_row=False))

    def parameter_groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        linear = list(self.first.parameters())
        return [p for p in self.parameters() if not any(p is q for q in linear)], linear


class Mlp(BaselineModel):
    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first, self.last = nn.Linear(features, hidden), nn.Linear(hidden, classes)

    def logits(self, x: Tensor) -> Tensor:
        return self.last(self.drop(self.first(x).relu()))


class Gcn(BaselineModel):
    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first, self.last = gcn(features, hidden, bias=False), gcn(hidden, classes, bias=False)

    def logits(self, x: Tensor) -> Tensor:
        adjacency = self.adjacency()
        return self.last(self.drop(self.first(x, adjacency).relu()), adjacency)


class DroppingGatConv(GATConv):
    """The original GAT also drops the transformed features, after it has scored the edges."""

    def propagate(self, edge_index: Tensor, x: tuple[Tensor, Tensor], **others: Tensor) -> Tensor:
        dropped = F.dropout(x[0], self.dropout, self.training)
        return super().propagate(edge_index, x=(dropped, dropped), **others)


class Gat(BaselineModel):
    def build(self, features: int, hidden: int, classes: int) -> None:
        heads, shared = (
            self.settings.heads,
            {"dropout": self.settings.dropout, "add_self_loops": False},
        )
        self.first = DroppingGatConv(features, hidden, heads, **shared)
        self.last = DroppingGatConv(
            heads * hidden, classes, self.settings.output_heads, False, **shared
        )

    def logits(self, x: Tensor) -> Tensor:
        edges = self.graph.edges
        return self.last(self.drop(F.elu(self.first(x, edges))), edges)


class ArmaLayer(nn.Module):
    """Parallel first-order stacks. PyG's ARMAConv is the same, but needs dense features."""

    def __init__(self, inputs: int, outputs: int, stacks: int, rate: float) -> None:
        super().__init__()
        self.stacks, self.rate = stacks, rate
        self.neighbours = gcn(inputs, stacks * outputs)
        self.skip = nn.Linear(inputs, stacks * outputs, bias=False)

    def forward(self, x: Tensor, adjacency: Tensor) -> Tensor:
        y = self.neighbours(x, adjacency) + self.skip(dropout(x, self.rate, self.training))
        return y.unflatten(1, (self.stacks, -1))


class Arma(BaselineModel):
    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first = ArmaLayer(features, hidden, self.settings.heads, self.settings.dropout)
        self.last = ArmaLayer(hidden, classes, self.settings.heads, self.settings.dropout)
        self.without_loops = self.graph.normalise(remove_self_loops(self.graph.edges)[0])

    def logits(self, x: Tensor) -> Tensor:
        x = self.first(x, self.without_loops).relu().mean(1)
        return self.last(self.drop(x), self.without_loops).mean(1)


class Appnp(Mlp):
    """Not PyG's APPNP, whose edge dropout compounds from hop to hop until training fails."""

    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first = nn.Linear(features, hidden, bias=False)
        self.last = nn.Linear(hidden, classes, bias=False)

    def logits(self, x: Tensor) -> Tensor:
        x = own = super().logits(x)
        for _ in range(self.settings.hops):
            x = torch.lerp(propagate(self.drop(self.adjacency()), x), own, self.settings.alpha)
        return x


class JkNet(BaselineModel):
    """A GCN whose last layer reads all the layers before it."""

    def build(self, features: int, hidden: int, classes: int) -> None:
        self.first = gcn(features, hidden)
        self.middle = nn.ModuleList(gcn(hidden, hidden) for _ in range(self.settings.layers - 2))
        self.jump = JumpingKnowledge("cat")
        self.last = gcn((self.settings.layers - 1) * hidden, classes)

    def logits(self, x: Tensor) -> Tensor:
        adjacency = self.adjacency()
        outputs = [self.drop(self.first(x, adjacency).relu())]
        outputs += self.branches(outputs[0], adjacency)
        return self.last(self.jump(outputs), adjacency)

    def branches(self, x: Tensor, adjacency: Tensor) -> list[Tensor]:
        return [x := self.drop(layer(x, adjacency).relu()) for layer in self.middle]


class IncepGcn(JkNet):
    """Between the first and last layers stand parallel chains of 1, 2, 3, ... layers."""

    def build(self, features: int, hidden: int, classes: int) -> None:
        super().build(features, hidden, classes)
        self.middle = nn.ModuleList(
            nn.ModuleList(gcn(hidden, hidden) for _ in range(length))
            for length in range(1, self.settings.layers - 1)
        )

    def branches(self, x: Tensor, adjacency: Tensor) -> list[Tensor]:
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
