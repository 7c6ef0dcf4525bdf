"""One trained member of a fitted model."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from scipy.special import softmax

from gnaslib.data.graph import Graph
from gnaslib.engine.fused.model import FusedModel
from gnaslib.engine.model import Weights
from gnaslib.fitting.candidates import Candidate
from gnaslib.training.loop import predict


class Network(NamedTuple):
    candidate: Candidate
    weights: Weights
    share: float = 1.0  # of an ensemble's vote

    def sharpened(self, factor: float) -> Network:
        """With its logits multiplied by `factor`."""
        head = {name: factor * self.weights[name] for name in ("head_weight", "head_bias")}
        return self._replace(weights=self.weights | head)


def vote(networks: Sequence[Network], graph: Graph, threads: int = 1) -> np.ndarray:
    """Each node's probability of each class."""
    rows, total = np.arange(graph.size), np.zeros(1, np.float32)
    with torch.random.fork_rng(devices=[]):
        for candidate, weights, share in networks:
            logits = predict(FusedModel(candidate.program, graph, weights, threads), rows)
            total = total + share * softmax(logits, 1)
    return total
