"""Peak memory above the imports, each case in a new process. Linux only."""

import multiprocessing
import re
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.cases import case, random_blocks
from benchmarks.epochs import FUSED, PYG, load_yardstick
from gnaslib.data.graph import Dataset
from gnaslib.data.readers import load_dataset
from gnaslib.engine.fused.model import compiled_walk
from gnaslib.engine.model import Runtime
from gnaslib.records import Json
from gnaslib.space.codes import standard_architecture
from gnaslib.space.program import lower
from gnaslib.space.recipe import Recipe
from gnaslib.training.final import Run, train_and_test

BLOCK = random_blocks(1)[0]


def _status_mb(field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[0]) / 1000


def _measure(work: Callable[..., float], *arguments: Any) -> Json:
    compiled_walk()
    imports = _status_mb("VmRSS")
    seconds = work(*arguments)
    return {"Peak, MB": _status_mb("VmHWM") - imports, "Core-seconds, 3 epochs": seconds}


def peak(title: str, work: Callable[..., float], *arguments: Any) -> Json:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return {"Case": title, **pool.submit(_measure, work, *arguments).result()}


def train(source: Path | str, protocol: str, runtime: Runtime) -> float:
    dataset = Dataset.load(source) if isinstance(source, Path) else load_dataset(source)
    run = Run(lower(standard_architecture(BLOCK, 0.3, 0.3)), Recipe(epochs=3), protocol, 0, 0)
    return train_and_test(dataset, runtime, run)["seconds"]


def train_yardstick(path: Path) -> float:
    yardstick = load_yardstick(path)
    yardstick.torch.set_num_threads(1)
    data = yardstick.load("Physics")
    model = yardstick.StandardArchitecture(list(BLOCK), data, 0.3, 0.3)
    return 3 * yardstick.train(model, data, 3)["seconds_per_epoch"]


def memory(yardstick: Path | None) -> Iterator[Json]:
    with tempfile.TemporaryDirectory() as folder:
        prepared = Path(folder, "graph.npz")
        case("Physics")[0].save(prepared)
        yield peak("Physics, fused, as a search's worker", train, prepared, "random", FUSED)
        yield peak("Physics, fused, from the raw file", train, "Physics", "random", FUSED)
        yield peak("Physics, PyG back end, as a worker", train, prepared, "random", PYG)
        if yardstick:
            yield peak("Physics, yardstick, from the raw file", train_yardstick, yardstick)
        for nodes in (17_000, 170_000):
            case(nodes)[0].save(prepared)
            yield peak(f"{nodes:,} nodes, fused", train, prepared, "full", FUSED)
