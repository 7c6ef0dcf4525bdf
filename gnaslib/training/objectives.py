"""What a training step minimises, and so which rows each pass must compute."""

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from gnaslib.data.graph import Task
from gnaslib.engine.model import NodeModel

TEMPERATURE = 0.4
WARM_UP_EPOCHS = 100  # early predictions are not worth agreeing with


class Supervised:
    def __init__(self, task: Task) -> None:
        self.task = task

    def loss(self, model: NodeModel, labels: Tensor) -> Tensor:
        return F.cross_entropy(model(self.task.train.rows), labels)

    def evaluate(self, model: NodeModel) -> Tensor:
        """The logits of the validation nodes."""
        return model(self.task.val.rows)


class Consistent(Supervised):
    """Also pulls each node's prediction under dropout towards its last evaluation, sharpened."""

    def __init__(self, task: Task, weight: float) -> None:
        super().__init__(task)
        self.weight, self.rows, self.epochs = weight, np.arange(task.graph.size), 0
        self.targets: Tensor | None = None

    def loss(self, model: NodeModel, labels: Tensor) -> Tensor:
        logits = model(self.rows)
        loss = F.cross_entropy(logits[self.task.train.rows], labels)
        if self.targets is None:
            return loss
        distance = F.mse_loss(_probabilities(logits), self.targets, reduction="sum") / len(logits)
        return loss + self.weight * min(1, self.epochs / WARM_UP_EPOCHS) * distance

    def evaluate(self, model: NodeModel) -> Tensor:
        logits = model(self.rows)
        self.targets, self.epochs = _probabilities(logits / TEMPERATURE), self.epochs + 1
        return logits[self.task.val.rows]


def _probabilities(logits: Tensor) -> Tensor:
    """Classes by nodes: torch's softmax is several times slower along a short last axis."""
    return logits.T.contiguous().softmax(0)
