"""Train a chosen model in full and score it on test nodes: the only reader of test labels."""

import time
from typing import NamedTuple

import torch

from gnaslib.data.graph import Dataset
from gnaslib.engine.model import Runtime, build_model
from gnaslib.records import Json
from gnaslib.space.baselines import Baseline
from gnaslib.space.program import Program
from gnaslib.space.recipe import Recipe
from gnaslib.training.loop import accuracy, train


class Run(NamedTuple):
    model: Program | Baseline
    recipe: Recipe
    protocol: str
    split: int
    seed: int
    test: bool = True  # False while settings are still being chosen
    energy: bool = False


def train_and_test(dataset: Dataset, runtime: Runtime, run: Run) -> Json:
    start = time.process_time()
    split, graph = dataset.split(run.protocol, run.split), dataset.graph
    torch.manual_seed(run.seed)
    if isinstance(run.model, Program):
        model = build_model(run.model, graph, dataset.classes, runtime)
    else:
        from gnaslib.training.baselines import build_baseline  # imports PyG, which is slow

        model = build_baseline(run.model, graph, dataset.classes, runtime.device)
    outcome = train(model, dataset.task(split), run.recipe)
    result: Json = {"val_accuracy": round(outcome.val_score, 6)}
    if run.test:
        result["test_accuracy"] = round(accuracy(model, dataset.labelled(split.test)), 6)
        result["test_nodes"] = len(split.test)
    result |= {"best_epoch": outcome.best_epoch, "epochs": outcome.epochs, "depth": run.model.depth}
    if outcome.diverged:
        result["failed"] = "diverged"
    if run.energy and isinstance(run.model, Program):
        from gnaslib.training.energy import dirichlet_energies

        result["energy"] = dirichlet_energies(run.model, graph, model.named_weights())
    return result | {"seconds": round(time.process_time() - start, 3)}
