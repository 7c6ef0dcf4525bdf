"""Train any NodeModel on a Task. No test label comes here."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from gnaslib.data.graph import Labelled, Task
from gnaslib.engine.model import NodeModel, Runtime, build_model, seeded, training_arithmetic
from gnaslib.space.program import Program
from gnaslib.space.recipe import Recipe
from gnaslib.training.adam import Adam
from gnaslib.training.metrics import METRICS
from gnaslib.training.objectives import Consistent, Supervised
from gnaslib.training.smooth import scorer
from gnaslib.training.stopping import Epoch


@dataclass(frozen=True)
class Outcome:
    val_score: float  # the task's metric, at the kept epoch
    best_epoch: int  # 1-based; 0 if training diverged at once
    epochs: int
    diverged: bool


def run_epochs(model: NodeModel, task: Task, recipe: Recipe) -> Iterator[Epoch]:
    """Take a training step and an evaluation pass, for as long as the caller asks."""
    graph, linear = model.parameter_groups()
    optimiser = Adam(
        recipe.learning_rate,
        (graph, recipe.graph_weight_decay),
        (linear, recipe.linear_weight_decay),
    )
    train_labels, val_labels = (
        torch.as_tensor(part.labels, device=linear[0].device) for part in (task.train, task.val)
    )
    score = scorer(task)
    objective = Consistent(task, recipe.consistency) if recipe.consistency else Supervised(task)
    while True:
        optimiser.minimise(objective.loss(model.train(), train_labels))
        with torch.no_grad():
            logits = objective.evaluate(model.eval())
            val_loss = F.cross_entropy(logits, val_labels).item()
        finite = math.isfinite(val_loss)
        yield Epoch(score(logits.numpy(force=True), task.val.labels) if finite else 0, val_loss)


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
    with training_arithmetic(model.device):
        for number, epoch in enumerate(islice(run_epochs(model, task, recipe), recipe.epochs), 1):
            if diverged := not math.isfinite(epoch.loss):
                break
            score = epoch.score if recipe.keep_best == "accuracy" else -epoch.loss
            if score > best_score:
                best, best_score, best_number = epoch, score, number
                _copy(parameters, kept)
            if number - best_number == recipe.patience or (should_stop and should_stop(epoch)):
                break
    _copy(kept, parameters)
    return Outcome(best.score, best_number, number, diverged)


def train_program(
    program: Program,
    task: Task,
    recipe: Recipe,
    runtime: Runtime,
    seed: int,
    should_stop: Callable[[Epoch], bool] | None = None,
) -> tuple[NodeModel, Outcome]:
    with seeded(seed, runtime.device):
        model = build_model(program, task.graph, task.classes, runtime)
        return model, train(model, task, recipe, should_stop)


def predict(model: NodeModel, rows: np.ndarray) -> np.ndarray:
    """The logits of `rows`."""
    with training_arithmetic(model.device), torch.no_grad():
        return model.eval()(rows).numpy(force=True)


def accuracy(model: NodeModel, nodes: Labelled) -> float:
    return METRICS["accuracy"](predict(model, nodes.rows), nodes.labels)


def _copy(sources: list[Tensor], targets: list[Tensor]) -> None:
    for source, target in zip(sources, targets, strict=True):
        target.copy_(source)
