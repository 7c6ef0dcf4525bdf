"""An epoch, which is a training step and an evaluation pass, on one core."""

import importlib.util
import statistics
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch_geometric.data import Data
from torch_geometric.utils import index_to_mask

from benchmarks.cases import case, chain_block, random_blocks
from gnaslib.engine.model import Runtime, build_model, training_arithmetic
from gnaslib.records import Json
from gnaslib.space.codes import KINDS, Block, standard_architecture
from gnaslib.space.program import lower
from gnaslib.space.recipe import Recipe
from gnaslib.training.loop import run_epochs

FUSED, PYG = Runtime(), Runtime(backend="pyg")


def epoch_seconds(
    graph: str | int, block: Block, runtime: Runtime, epochs: int, hidden: int = 32
) -> float:
    """The median, after a first epoch that also builds buffers."""
    dataset, split = case(graph)
    program = lower(standard_architecture(block, 0.3, 0.3), hidden)
    model, ends = build_model(program, dataset.graph, dataset.classes, runtime), []
    with training_arithmetic(runtime.device):
        for _ in zip(
            range(epochs + 1), run_epochs(model, dataset.task(split), Recipe()), strict=False
        ):
            ends.append(time.perf_counter())
    return float(statistics.median(np.diff(ends)))


@cache
def load_yardstick(path: Path) -> Any:
    specification: Any = importlib.util.spec_from_file_location("yardstick", path)
    module = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def yardstick_seconds(path: Path, graph: str | int, block: Block, epochs: int) -> float:
    """The script's own median, on the graph and split that we use."""
    (dataset, split), yardstick = case(graph), load_yardstick(path)
    data = Data(
        x=torch.tensor(dataset.graph.features.toarray()),
        edge_index=torch.tensor(dataset.graph.edges),
        y=torch.tensor(dataset.labels),
    )
    for part, rows in split._asdict().items():
        data[f"{part}_mask"] = index_to_mask(torch.tensor(rows), dataset.graph.size)
    torch.set_num_threads(1)
    model = yardstick.StandardArchitecture(list(block), data, 0.3, 0.3)
    return yardstick.train(model, data, epochs)["seconds_per_epoch"]


def compare(
    title: str,
    graph: str | int,
    blocks: list[Block],
    epochs: int,
    yardstick: Path | None,
    hidden: int = 32,
) -> Json:
    """Block by block in turn, so that a busy moment of the machine falls on all three alike."""
    times: dict[str, list[float]] = {"Fused": [], "PyG back end": [], "Yardstick": []}
    for block in blocks:
        times["PyG back end"].append(epoch_seconds(graph, block, PYG, max(1, epochs - 2), hidden))
        times["Fused"].append(epoch_seconds(graph, block, FUSED, 3 * epochs, hidden))
        if yardstick:
            times["Yardstick"].append(yardstick_seconds(yardstick, graph, block, epochs))
    means = {name: 1000 * statistics.mean(values) for name, values in times.items() if values}
    ratios = {
        f"{name} / fused": mean / means["Fused"] for name, mean in means.items() if name != "Fused"
    }
    return {"Case": title, **{f"{name}, ms": mean for name, mean in means.items()}, **ratios}


def graphs(yardstick: Path | None) -> Iterator[Json]:
    for name, blocks, epochs in (
        ("Texas", 8, 21),
        ("Cora", 8, 7),
        ("PubMed", 4, 3),
        ("Photo", 4, 3),
    ):
        yield compare(
            f"{name}, {blocks} random blocks", name, random_blocks(blocks), epochs, yardstick
        )
    yield compare("170,000 nodes, 16 `gcn` layers", 170_000, [chain_block("gcn", 2)], 3, yardstick)
    # Deeper blocks need over 16 GB in PyG.
    yield compare(
        "170,000 nodes, 2 random blocks", 170_000, random_blocks(2, most_layers=2), 3, yardstick
    )


def breadth() -> Iterator[Json]:
    yield compare("CiteSeer, 4 random blocks", "CiteSeer", random_blocks(4), 5, None)
    yield compare("Physics, 2 random blocks", "Physics", random_blocks(2), 3, None)
    for kind in KINDS:
        yield compare(f"Cora, 32 `{kind}` layers", "Cora", [chain_block(kind, 4)], 5, None)
    for hidden in (16, 48, 64, 128, 256):
        yield compare(f"Cora, hidden {hidden}", "Cora", random_blocks(2), 3, None, hidden)


def threads() -> Iterator[Json]:
    for graph in ("PubMed", 170_000):
        turns = [
            [epoch_seconds(graph, random_blocks(1)[0], Runtime(threads=n), 5) for n in (1, 2)]
            for _ in range(3)
        ]
        one, two = np.median(turns, axis=0)
        title = graph if isinstance(graph, str) else f"{graph:,} nodes"
        yield {
            "Graph": title,
            "1 thread, ms": 1000 * one,
            "2 threads, ms": 1000 * two,
            "Ratio": one / two,
        }
