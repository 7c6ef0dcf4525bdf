"""A fitted model as a plain torch module, for the user's own loop and device."""

import copy
import math
from collections.abc import Sequence

import torch
from scipy import sparse
from torch import Tensor, nn

from gnaslib.data.graph import Graph
from gnaslib.engine.pyg import PygNetwork, TensorGraph
from gnaslib.fitting.network import Network
from gnaslib.fitting.scaling import Scaler


class ExportedModel(nn.Module):
    def __init__(self, networks: Sequence[Network], scaler: Scaler) -> None:
        super().__init__()
        self.scaler = copy.deepcopy(scaler)
        self.networks = nn.ModuleList(
            PygNetwork(network.candidate.program, copy.deepcopy(network.weights))
            for network in networks
        )
        self.shares = [network.share for network in networks]
        self._last: tuple[Tensor, object, TensorGraph] | None = None

    def forward(self, x: Tensor, edge_index: Tensor) -> Tensor:
        """Takes unscaled features and edges as given, and treats both as fitting did."""
        x = self.scaler(x)
        setting = len(x), x.device, x.dtype, edge_index.device
        if not (self._last and self._last[1] == setting and torch.equal(self._last[0], edge_index)):
            graph = Graph(sparse.csr_array((len(x), 1)), edge_index.numpy(force=True))
            self._last = edge_index.clone(), setting, TensorGraph(graph, str(x.device), x.dtype)
        votes = [
            network(x, self._last[2]).log_softmax(1) + math.log(share)
            for network, share in zip(self.networks, self.shares, strict=True)
        ]
        return torch.stack(votes).logsumexp(0)

    def __getstate__(self) -> dict[str, object]:
        return self.__dict__ | {"_last": None}  # sparse tensors cannot be deep-copied
