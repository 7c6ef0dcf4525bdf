"""A fitted model as a plain torch module, for the user's own loop and device."""

import copy

import torch
from scipy import sparse
from torch import Tensor, nn

from gnaslib.data.graph import Graph
from gnaslib.engine.model import Weights
from gnaslib.engine.pyg import PygNetwork, TensorGraph
from gnaslib.fitting.scaling import Scaler
from gnaslib.space.program import Program


class ExportedModel(nn.Module):
    def __init__(self, program: Program, weights: Weights, scaler: Scaler) -> None:
        super().__init__()
        self.scaler = copy.deepcopy(scaler)
        self.network = PygNetwork(
            program, {name: weight.clone() for name, weight in weights.items()}
        )
        self._last: tuple[Tensor, object, TensorGraph] | None = None

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        """Takes unscaled features and edges as given, and treats both as fitting did."""
        x = self.scaler(x)
        setting = len(x), x.device, x.dtype, edge_index.device
        if not (self._last and self._last[1] == setting and torch.equal(self._last[0], edge_index)):
            graph = Graph(sparse.csr_array((len(x), 1)), edge_index.numpy(force=True))
            self._last = edge_index.clone(), setting, TensorGraph(graph, str(x.device), x.dtype)
        return self.network(x, self._last[2])

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_last": None}  # sparse tensors cannot be deep-copied
