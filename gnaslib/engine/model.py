"""What the training loop needs from a model, and the choice of back end."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from gnaslib.data.graph import Graph
from gnaslib.errors import GnasError
from gnaslib.space.program import Program

Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Runtime:
    device: str = "cpu"
    backend: str = "fused"  # or "pyg", which every device but the CPU uses anyway
    threads: int = 1  # for the fused engine, whose results do not depend on it

    @property
    def fused(self) -> bool:
        return self.device == "cpu" and self.backend == "fused"

    def check(self) -> None:
        if self.device == "cuda" and not torch.cuda.is_available():
            raise GnasError(
                "The device is 'cuda', but PyTorch finds no GPU. "
                "Install a CUDA build of PyTorch on a machine with one, or use the device 'cpu'."
            )


class NodeModel(nn.Module):
    """A model bound to one graph."""

    @property
    def device(self) -> str:
        return next(self.parameters()).device.type

    def forward(self, rows: np.ndarray) -> Tensor:
        """The logits of distinct `rows`. Pass the same array each time: plans are kept by it."""
        raise NotImplementedError

    def parameter_groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        """The parameters under the recipe's graph weight decay, and under its linear one."""
        raise NotImplementedError

    def named_weights(self) -> Weights:
        """For a Program's model, its weights as `initial_weights` names them."""
        raise NotImplementedError


def initial_weights(program: Program, features: int, classes: int) -> Weights:
    """Every weight by name, from torch's generator. Matrices are inputs by outputs."""
    hidden = program.hidden

    def uniform(bound: float, *shape: int) -> Tensor:
        return torch.empty(shape).uniform_(-bound, bound)

    weights = {}
    for name, inputs, outputs in (("encoder", features, hidden), ("head", hidden, classes)):
        weights[f"{name}_weight"] = uniform(inputs**-0.5, inputs, outputs)
        weights[f"{name}_bias"] = uniform(inputs**-0.5, 1, outputs)
    for index, layer in enumerate(program.layers):
        weights[f"layer{index}_weight"] = uniform(hidden**-0.5, hidden, hidden)
        if layer.separate:
            weights[f"layer{index}_separate_weight"] = uniform(hidden**-0.5, hidden, hidden)
        if layer.norm:  # the gain is stored less one
            for part in ("gain", "bias"):
                weights[f"layer{index}_{part}"] = torch.zeros(1, hidden)
        if layer.kind == "gat":  # a row for the neighbour, and one for the node itself
            weights[f"layer{index}_attention"] = uniform(math.sqrt(6 / (hidden + 2)), 2, hidden)
        if layer.kind == "agnn":
            weights[f"layer{index}_temperature"] = torch.ones(1, 1)
        if layer.activation == "prelu":
            weights[f"layer{index}_slope"] = torch.full((1, 1), 0.25)
    return weights


def is_graph_weight(name: str) -> bool:
    return name.startswith("layer")


def build_model(program: Program, graph: Graph, classes: int, runtime: Runtime) -> NodeModel:
    weights = initial_weights(program, graph.features.shape[1], classes)
    # Imported here, since each back end's libraries are slow to load.
    if runtime.fused:
        from gnaslib.engine.fused.model import FusedModel

        return FusedModel(program, graph, weights, runtime.threads)
    from gnaslib.engine.pyg import PygModel

    return PygModel(program, graph, weights, runtime.device)


@contextmanager
def seeded(seed: int, device: str = "cpu") -> Iterator[None]:
    """Random numbers from `seed`, after which a caller's own go on undisturbed."""
    gpus = [torch.cuda.current_device()] if device == "cuda" else []
    with torch.random.fork_rng(gpus):
        torch.default_generator.manual_seed(seed)  # torch.manual_seed would reseed every GPU
        if gpus:
            torch.cuda.manual_seed(seed)
        yield


@contextmanager
def training_arithmetic(device: str = "cpu") -> Iterator[None]:
    """Sums in one order, and no denormals, which are slow."""
    threads, mode = torch.get_num_threads(), torch.get_deterministic_debug_mode()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    if device == "cuda":
        torch.set_deterministic_debug_mode(mode or "warn")
    try:
        yield
    finally:
        torch.set_deterministic_debug_mode(mode)
        torch.set_flush_denormal(False)
        torch.set_num_threads(threads)
