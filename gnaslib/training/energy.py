"""Over-smoothing, measured: how much a trained model's states vary along the edges."""

import torch

from gnaslib.data.graph import Graph
from gnaslib.engine.model import Weights
from gnaslib.engine.pyg import PygModel, propagate
from gnaslib.space.program import Program


def dirichlet_energies(
    program: Program, graph: Graph, weights: Weights
) -> list[list[float | None]]:
    """Each layer's position and tr(X' L X) / |X|^2 of the state that it writes; h0 comes first.

    L is the normalised Laplacian with self-loops. Dividing by the norm keeps a state that merely
    shrinks from looking smooth. A state of all zeros has no energy, and gives None.
    """
    exact = {name: weight.detach().double() for name, weight in weights.items()}
    model = PygModel(program, graph, exact, "cpu").eval()
    positions = [0, *(layer.position for layer in program.layers)]
    energies: list[list[float | None]] = []
    with torch.no_grad():
        for position, x in zip(
            positions, model.network.states(model.graph.features, model.graph), strict=True
        ):
            rough = (x * (x - propagate(model.graph.normalised, x))).sum() / x.square().sum()
            energies.append([position, float(f"{rough:.4g}") if rough.isfinite() else None])
    return energies
