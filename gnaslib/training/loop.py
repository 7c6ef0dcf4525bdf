"""Train any NodeModel on a Task. No test label comes here."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import torch
import torch.nn.functional as F
from torch import Tensor
from torch.optim.adam import adam

from gnaslib.data.graph import Labelled, Task
from gnaslib.engine.model import NodeModel, training_arithmetic
from gnaslib.space.recipe import Recipe
from gnaslib.training.stopping import Epoch


@dataclass(frozen=True)
class Outcome:
    val_accuracy: float  # at the kept epoch
    best_epoch: int  # 1-based; 0 if training diverged at once
    epochs: int
    diverged: bool


class Adam:
    """torch's fused Adam without the Optimizer class, whose hooks outweigh a small graph's step."""

    def __init__(self, parameters: list[torch.nn.Parameter], rate: float, decay: float) -> None:
        self.parameters: list[Tensor] = list(parameters)
        self.means = [torch.zeros_like(parameter) for parameter in parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in parameters]
        self.steps = [torch.zeros((), device=parameter.device) for parameter in parameters]
        self.rate, self.decay = rate, decay

    def step(self, gradients: list[Tensor]) -> None:
        state = self.means, self.squares, [], self.steps
        adam(
            self.parameters,
            gradients,
            *state,  # type: ignore[arg-type]
            fused=True,
            amsgrad=False,
            maximize=False,
            beta1=0.9,
            beta2=0.999,
            eps=1e-8,
            lr=self.rate,
            weight_decay=self.decay,
        )


def run_epochs(model: NodeModel, task: Task, recipe: Recipe) -> Iterator[Epoch]:
    """Take a training step and an evaluation pass, for as long as the caller asks."""
    graph, linear = model.parameter_groups()
    optimisers = (
        Adam(graph, recipe.learning_rate, recipe.graph_weight_decay),
        Adam(linear, recipe.learning_rate, recipe.linear_weight_decay),
    )
    train_labels, val_labels = (
        torch.as_tensor(part.labels, device=linear[0].device) for part in (task.train, task.val)
    )
    while True:
        loss = F.cross_entropy(model.train()(task.train.rows), train_labels)
        gradients = list(torch.autograd.grad(loss, graph + linear, materialize_grads=True))
        with torch.no_grad():
            optimisers[0].step(gradients[: len(graph)])
            optimisers[1].step(gradients[len(graph) :])
            logits = model.eval()(task.val.rows)
            right = (logits.argmax(1) == val_labels).sum()
            val_loss = F.cross_entropy(logits, val_labels)
        yield Epoch(right.item() / len(val_labels), val_loss.item())


def train(
    model: NodeModel,
    task: Task,
    recipe: Recipe,
    should_stop: Callable[[Epoch], bool] | None = None,
) -> Outcome:
    """Train `model`, and leave it with the weights of its best epoch on validation."""
    parameters = [parameter.data for parameter in model.parameters()]
    kept = [parameter.clone() for parameter in parameters]
    best, best_score, best_number, diverged = Epoch(0.0, math.inf), -math.inf, 0, False
    with training_arithmetic():
        for number, epoch in enumerate(islice(run_epochs(model, task, recipe), recipe.epochs), 1):
            if diverged := not math.isfinite(epoch.loss):
                break
            score = epoch.accuracy if recipe.keep_best == "accuracy" else -epoch.loss
            if score > best_score:
                best, best_score, best_number = epoch, score, number
                _copy(parameters, kept)
            if number - best_number == recipe.patience or (should_stop and should_stop(epoch)):
                break
    _copy(kept, parameters)
    return Outcome(best.accuracy, best_number, number, diverged)


def accuracy(model: NodeModel, nodes: Labelled) -> float:
    with training_arithmetic(), torch.no_grad():
        predicted = model.eval()(nodes.rows).argmax(1).cpu().numpy()
    return float((predicted == nodes.labels).mean())


def _copy(sources: list[Tensor], targets: list[Tensor]) -> None:
    for source, target in zip(sources, targets, strict=True):
        target.copy_(source)
