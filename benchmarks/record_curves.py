"""Train random candidates to the end and keep their validation curves, for `stopping.py`.

Sets that are already in the file are kept. Stage two draws on the three best of the blocks.
"""

import time
from functools import partial
from itertools import islice
from pathlib import Path
from random import Random

import click
import numpy as np
import torch

from gnaslib.data.graph import Task
from gnaslib.data.readers import load_dataset
from gnaslib.engine.model import Runtime, build_model, training_arithmetic
from gnaslib.experiments.config import load_config
from gnaslib.hashing import derive_seed
from gnaslib.search.workers import start_workers
from gnaslib.space.codes import parse_block, standard_architecture
from gnaslib.space.program import Program, lower
from gnaslib.space.recipe import Recipe
from gnaslib.space.spaces import ArchitectureSpace, BlockSpace, ModelSpace
from gnaslib.training.loop import run_epochs

CURVES = Path(__file__).parent / "data" / "curves.npz"
CHAIN = "gcn:relu:-1,gcn:relu:1,gcn:relu:2,gcn:relu:3"
Candidates = list[tuple[str, Program, int]]  # with each one's code and seed


def curve(task: Task, recipe: Recipe, job: tuple[Program, int]) -> tuple[np.ndarray, float]:
    """Accuracy and loss by epoch, and the seconds an epoch took."""
    program, seed = job
    torch.manual_seed(derive_seed(seed, program.key))
    model, start = build_model(program, task.graph, task.classes, Runtime()), time.perf_counter()
    with training_arithmetic():
        epochs = list(islice(run_epochs(model, task, recipe), recipe.epochs))
    return np.array(epochs, np.float32), (time.perf_counter() - start) / recipe.epochs


def random_candidates(space: ModelSpace, count: int) -> Candidates:
    rng, distinct = Random(2027), dict[str, tuple[str, Program, int]]()
    while len(distinct) < count:
        code = space.sample(rng)
        program = lower(space.architecture(code))
        distinct.setdefault(program.key, (space.text(code), program, 0))
    return list(distinct.values())


@click.command()
@click.option("--cores", default=1)
def main(cores: int) -> None:
    arrays = dict(np.load(CURVES)) if CURVES.exists() else {}

    def record(name: str, dataset_name: str, protocol: str, candidates: Candidates) -> None:
        if name in arrays:
            return
        dataset = load_dataset(dataset_name)
        recipe = Recipe(**load_config("paper")["training"][protocol])
        with start_workers(
            partial(curve, dataset.task(dataset.split(protocol)), recipe), cores
        ) as workers:
            for ticket, (_, *job) in enumerate(candidates):
                workers.submit(ticket, job)
            results = sorted(workers.next_finished() for _ in candidates)
        arrays[name] = np.array([curves for _, (curves, _) in results])
        arrays[f"{name}_seconds"] = np.array([seconds for _, (_, seconds) in results])
        arrays[f"{name}_codes"] = np.array([code for code, _, _ in candidates])
        np.savez_compressed(CURVES, allow_pickle=False, **arrays)

    record("blocks", "Cora", "public", random_candidates(BlockSpace(), 150))
    best = np.argsort(-arrays["blocks"][:, :, 0].max(axis=1), kind="stable")[:3]
    stage_two = ArchitectureSpace([parse_block(code) for code in arrays["blocks_codes"][best]])
    record("architectures", "Cora", "public", random_candidates(stage_two, 150))
    slow = lower(standard_architecture(parse_block(CHAIN), dropout=0.6, alpha=0.1))
    record("slow_chain", "Cora", "public", [(CHAIN, slow, seed) for seed in range(6)])
    record("cora_full", "Cora", "full", random_candidates(stage_two, 60))
    record("citeseer", "CiteSeer", "public", random_candidates(stage_two, 60))
    record("wisconsin", "wisconsin", "full", random_candidates(stage_two, 60))


if __name__ == "__main__":
    main()
