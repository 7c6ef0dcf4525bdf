"""A fitted model: it predicts, saves, loads, and exports itself as a torch module."""

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.numpy import save
from safetensors.torch import load
from torch import Tensor, nn

from gnaslib.data.graph import Graph
from gnaslib.data.user.encoding import Encoding
from gnaslib.data.user.graph import UserGraph
from gnaslib.engine.model import initial_weights
from gnaslib.errors import GnasError
from gnaslib.files import atomic, write_text
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.network import Network, vote
from gnaslib.fitting.pyg_data import from_data
from gnaslib.fitting.scaling import Scaler
from gnaslib.machine import available_cores
from gnaslib.records import FORMAT, Json, check_format

DESCRIPTION, TENSORS = "model.json", "model.safetensors"
SCALER = "scaler."


@dataclass(frozen=True, eq=False)
class Model:
    networks: list[Network] = field(repr=False)  # the ensemble
    best: Network = field(repr=False)  # the best single one, which learnt from training labels only
    classes: list[str]
    encoding: Encoding = field(repr=False)
    scaler: Scaler = field(repr=False)
    layout: Json = field(repr=False)  # the node table's id column, and whether it had a header
    summary: Json = field(default_factory=dict, repr=False)  # scores, leaderboard and notes

    @property
    def single(self) -> Model:
        """The best single network, as a model of its own."""
        return replace(self, networks=[self.best])

    def probabilities(self, graph: UserGraph) -> np.ndarray:
        """A row for each node, and a column for each of `classes`."""
        encoded = Graph(self.scaler.apply_sparse(self.encoding.matrix(graph)), graph.edges)
        return vote(self.networks, encoded, available_cores())

    def predict_proba(self, data: Any) -> Tensor:
        """For a PyG `Data`: a row for each node, and a column for each of `classes`."""
        return torch.from_numpy(self.probabilities(self._graph(data)))

    def predict(self, data: Any) -> Tensor:
        """For a PyG `Data`: each node's class, numbered as in the `y` that was fitted."""
        best = self.predict_proba(data).argmax(1)
        return torch.tensor([int(name) for name in self.classes])[best]

    def inputs(self, data: Any) -> Tensor:
        """The `x` that `module()` takes. It is `data.x` itself unless the graph has no features."""
        return torch.from_numpy(self.encoding.matrix(self._graph(data)).toarray())

    def module(self) -> nn.Module:
        """A trainable copy with `forward(x, edge_index)`, in evaluation mode. It returns logits."""
        from gnaslib.fitting.export import ExportedModel  # imports PyG, which is slow

        return ExportedModel(self.networks, self.scaler).eval()

    def save(self, folder: str | PathLike[str]) -> None:
        networks = [self.best, *self.networks]
        tensors = {SCALER + name: tensor for name, tensor in self.scaler.state_dict().items()}
        for number, network in enumerate(networks):
            tensors |= {f"{number}.{name}": weight for name, weight in network.weights.items()}
        content = save({name: tensor.numpy().copy() for name, tensor in tensors.items()})
        description = {
            "format": FORMAT,
            "tensors": hashlib.sha256(content).hexdigest(),
            "classes": self.classes,
            # The best single network, and then the ensemble's.
            "networks": [{"share": n.share, **n.candidate.to_json()} for n in networks],
            "layout": self.layout,
            "summary": self.summary,
            "encoding": asdict(self.encoding),
        }
        with atomic(Path(folder, TENSORS)) as scratch:
            scratch.write_bytes(content)
        write_text(Path(folder, DESCRIPTION), json.dumps(description, indent=1))

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Model:
        path = Path(folder, DESCRIPTION)
        if not path.is_file():
            raise GnasError(
                f"{folder} has no {DESCRIPTION}. Give the --out folder of a `gnas fit`."
            )
        try:
            stored, content = json.loads(path.read_bytes()), Path(folder, TENSORS).read_bytes()
            check_format(path, stored)
            if hashlib.sha256(content).hexdigest() != stored["tensors"]:
                raise ValueError(f"{TENSORS} is not the file that was saved with it")
            tensors, classes = load(content), stored["classes"]
            scaler = Scaler({name.removeprefix(SCALER): tensor for name, tensor in tensors.items()})
            sizes = len(scaler.dense) + len(scaler.others), len(classes)
            best, *networks = (
                _network(described, tensors, number, *sizes)
                for number, described in enumerate(stored["networks"])
            )
            encoding = Encoding(**stored["encoding"])
            return cls(
                networks, best, classes, encoding, scaler, stored["layout"], stored["summary"]
            )
        except (
            OSError,
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            SafetensorError,
        ) as error:
            raise GnasError(f"The model in {folder} is damaged: {error}. Fit it again.") from error

    def _graph(self, data: Any) -> UserGraph:
        graph, expected = from_data(data, labelled=False), len(self.encoding.sparse_names)
        found = len(graph.features.names) if graph.features else 0
        if found != expected:
            raise GnasError(f"x has {found} columns, and the model was fitted on {expected}.")
        return graph


def _network(
    described: Json, tensors: dict[str, Tensor], number: int, features: int, classes: int
) -> Network:
    candidate = Candidate.from_json(described)
    with torch.device("meta"):
        expected = initial_weights(candidate.program, features, classes)
    weights = {name: tensors[f"{number}.{name}"] for name in expected}
    # The kernels trust these shapes with their memory.
    if any(weights[name].shape != weight.shape for name, weight in expected.items()):
        raise ValueError("the weights do not fit the architecture")
    return Network(candidate, weights, float(described["share"]))
