"""A fitted model: it predicts, saves, loads, and exports itself as a torch module."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor, nn

from gnaslib.data.graph import Graph
from gnaslib.data.user.encoding import Encoding
from gnaslib.data.user.graph import UserGraph
from gnaslib.engine.fused.model import FusedModel
from gnaslib.engine.model import Weights, initial_weights, training_arithmetic
from gnaslib.errors import GnasError
from gnaslib.files import atomic, write_text
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.pyg_data import from_data
from gnaslib.fitting.scaling import Scaler
from gnaslib.records import FORMAT, Json, check_format

DESCRIPTION, TENSORS = "model.json", "model.safetensors"
SCALER = "scaler."


def logits_of(
    candidate: Candidate, weights: Weights, graph: Graph, rows: np.ndarray, threads: int = 1
) -> np.ndarray:
    with training_arithmetic(), torch.random.fork_rng(devices=[]):
        return FusedModel(candidate.program, graph, weights, threads).eval()(rows).numpy()


@dataclass(frozen=True, eq=False)
class Model:
    candidate: Candidate
    weights: Weights = field(repr=False)
    classes: list[str]
    encoding: Encoding = field(repr=False)
    scaler: Scaler = field(repr=False)
    layout: Json = field(
        repr=False
    )  # of the node table: its id column, and whether it had a header
    summary: Json = field(default_factory=dict, repr=False)  # scores, leaderboard and notes

    def probabilities(self, graph: UserGraph) -> np.ndarray:
        """A row for each node, and a column for each of `classes`."""
        return self.probabilities_of(
            Graph(self.scaler.apply_sparse(self.encoding.matrix(graph)), graph.edges)
        )

    def probabilities_of(self, encoded: Graph, threads: int = 1) -> np.ndarray:
        logits = logits_of(self.candidate, self.weights, encoded, np.arange(encoded.size), threads)
        return torch.from_numpy(logits).softmax(1).numpy()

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

        return ExportedModel(self.candidate.program, self.weights, self.scaler).eval()

    def save(self, folder: str | PathLike[str]) -> None:
        tensors = self.weights | {SCALER + name: t for name, t in self.scaler.state_dict().items()}
        content = save({name: tensor.contiguous() for name, tensor in tensors.items()})
        description = {
            "format": FORMAT,
            "tensors": hashlib.sha256(content).hexdigest(),
            "classes": self.classes,
            "candidate": self.candidate.to_json(),
            "layout": self.layout,
            "summary": self.summary,
            "encoding": asdict(self.encoding),
        }
        with atomic(Path(folder, TENSORS)) as scratch:
            scratch.write_bytes(content)
        write_text(Path(folder, DESCRIPTION), json.dumps(description, indent=1))

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "Model":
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
            tensors, candidate = load(content), Candidate.from_json(stored["candidate"])
            scaler = Scaler({name.removeprefix(SCALER): tensor for name, tensor in tensors.items()})
            # The kernels trust these shapes with their memory.
            with torch.device("meta"):
                expected = initial_weights(
                    candidate.program,
                    len(scaler.dense) + len(scaler.others),
                    len(stored["classes"]),
                )
            if any(tensors[name].shape != weight.shape for name, weight in expected.items()):
                raise ValueError("the weights do not fit the architecture")
            weights, encoding = (
                {name: tensors[name] for name in expected},
                Encoding(**stored["encoding"]),
            )
            return cls(
                candidate,
                weights,
                stored["classes"],
                encoding,
                scaler,
                stored["layout"],
                stored["summary"],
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
