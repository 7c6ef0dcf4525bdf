"""The baselines' layers, on our operators. Tests hold each to its twin in PyG or torch."""

import torch
from torch import Tensor, nn
from torch_geometric.nn.inits import glorot

from gnaslib.engine.operators import SparseMatrix, dropout


def glorot_weight(*shape: int) -> nn.Parameter:
    weight = nn.Parameter(torch.empty(shape))
    glorot(weight)
    return weight


class Linear(nn.Module):
    """torch's Linear, for sparse features too."""

    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        bound = inputs**-0.5
        self.weight = nn.Parameter(torch.empty(inputs, outputs).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.empty(outputs).uniform_(-bound, bound)) if bias else None

    def forward(self, x: Tensor | SparseMatrix) -> Tensor:
        y = x @ self.weight
        return y if self.bias is None else y + self.bias


class GcnLayer(nn.Module):
    def __init__(self, inputs: int, outputs: int, bias: bool = True) -> None:
        super().__init__()
        self.weight = glorot_weight(inputs, outputs)
        self.bias = nn.Parameter(torch.zeros(outputs)) if bias else None

    def forward(self, x: Tensor | SparseMatrix, adjacency: SparseMatrix) -> Tensor:
        y = adjacency @ (x @ self.weight)
        return y if self.bias is None else y + self.bias


class GatLayer(nn.Module):
    """Unlike PyG's, the original also drops the transformed features, once edges are scored."""

    def __init__(self, inputs: int, outputs: int, heads: int, rate: float, concat: bool) -> None:
        super().__init__()
        self.rate, self.concat = rate, concat
        self.weight = glorot_weight(inputs, heads * outputs)
        self.attention = glorot_weight(2, heads, outputs)  # for the neighbour, and for the node
        self.bias = nn.Parameter(torch.zeros(heads * outputs if concat else outputs))

    def forward(self, x: Tensor | SparseMatrix, adjacency: SparseMatrix) -> Tensor:
        outputs = []
        states = (x @ self.weight).split(self.attention.shape[2], 1)
        for state, attention in zip(states, self.attention.unbind(1), strict=True):
            neighbour, own = attention @ state.T
            matrix = dropout(adjacency.attention(neighbour, own), self.rate, self.training)
            outputs.append(matrix @ dropout(state, self.rate, self.training))
        return self.bias + (torch.cat(outputs, 1) if self.concat else torch.stack(outputs).mean(0))


class ArmaLayer(nn.Module):
    """Parallel first-order stacks, before their activation and their mean."""

    def __init__(self, inputs: int, outputs: int, stacks: int, rate: float) -> None:
        super().__init__()
        self.stacks, self.rate = stacks, rate
        self.neighbours = GcnLayer(inputs, stacks * outputs)
        self.skip = Linear(inputs, stacks * outputs, bias=False)

    def forward[Matrix: (Tensor, SparseMatrix)](self, x: Matrix, adjacency: SparseMatrix) -> Tensor:
        y = self.neighbours(x, adjacency) + self.skip(dropout(x, self.rate, self.training))
        return y.unflatten(1, (self.stacks, -1))
