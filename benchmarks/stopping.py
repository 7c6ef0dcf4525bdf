"""Replay recorded curves through the stopping rule, and recorded times through the scheduler."""

import heapq
from collections import deque
from collections.abc import Iterator
from random import Random
from typing import Any

import numpy as np

from benchmarks.record_curves import CURVES
from gnaslib.experiments.config import load_config
from gnaslib.records import Json
from gnaslib.search.scheduler import run_search
from gnaslib.search.strategy import RandomSearch
from gnaslib.space.spaces import BlockSpace, Code
from gnaslib.training.stopping import EarlyStopping, Epoch, contender_bar

SEARCH = load_config("paper")["search"]
SETS = {  # the candidates to replay, and the length of the search that they stand for
    "Stage one, design half": ("blocks", slice(0, 75), SEARCH["blocks"]),
    "Stage one, held-out half": ("blocks", slice(75, None), SEARCH["blocks"]),
    "Stage two, design half": ("architectures", slice(0, 75), SEARCH["architectures"]),
    "Stage two, held-out half": ("architectures", slice(75, None), SEARCH["architectures"]),
    "Stage two, Cora, table 5's split": ("cora_full", slice(None), SEARCH["architectures"]),
    "Stage two, CiteSeer": ("citeseer", slice(None), SEARCH["architectures"]),
    "Stage two, Wisconsin, were the rule used": ("wisconsin", slice(None), SEARCH["architectures"]),
}
TOLERANCE = 0.002 + 1e-6


def stop(curve: np.ndarray, bar: float) -> tuple[float, int]:
    """The reward under the rule, and the epochs that it took."""
    rule, epochs = EarlyStopping(bar), 0
    while epochs < len(curve):
        epochs += 1
        if rule(Epoch(*curve[epochs - 1].tolist())):
            break
    return rule.best, epochs


class Replay:
    """A problem, a log and some workers, with recorded trials and a simulated clock."""

    def __init__(self, curves: np.ndarray, seconds: np.ndarray, cores: int) -> None:
        self.curves, self.seconds, self.cores = curves, seconds, cores
        self.entries: list[Json] = []
        self.append = self.entries.append
        self.rng, self.now, self.busy = Random(0), 0.0, 0.0
        self.queue: deque[tuple[int, Json]] = deque()
        self.running: list[tuple[float, int, Json]] = []

    text = parse = staticmethod(str)

    def key(self, code: Code) -> float:
        return self.rng.random()  # so no candidate is a repeat

    def job(self, code: Code, earlier: list[Json]) -> Json:
        index = self.rng.randrange(len(self.curves))
        reward, epochs = stop(self.curves[index], contender_bar([t["reward"] for t in earlier]))
        return {"reward": reward, "epochs": epochs, "seconds": epochs * self.seconds[index]}

    def submit(self, ticket: int, job: Json) -> None:
        self.queue.append((ticket, job))

    def next_finished(self) -> tuple[int, Json]:
        while self.queue and len(self.running) < self.cores:
            ticket, job = self.queue.popleft()
            self.busy += job["seconds"]
            heapq.heappush(self.running, (self.now + job["seconds"], ticket, job))
        self.now, ticket, job = heapq.heappop(self.running)
        return ticket, job


def replay(name: str, part: slice, budget: int, cores: int = 1) -> Replay:
    recorded = np.load(CURVES)
    run: Any = Replay(recorded[name][part], recorded[f"{name}_seconds"][part], cores)
    deque(run_search(RandomSearch(BlockSpace(), budget, 0), run, run, run, SEARCH["lag"]), 0)
    return run


def savings() -> Iterator[Json]:
    """Epochs saved by a search over each set, and how many of its best keep their score."""

    def kept(curves: np.ndarray, bar: float) -> int:
        return sum(curve[:, 0].max() - stop(curve, bar)[0] <= TOLERANCE for curve in curves)

    for title, (name, part, budget) in SETS.items():
        run = replay(name, part, budget)
        bar = contender_bar([trial["reward"] for trial in run.entries])  # as late in the search
        best = run.curves[np.argsort(-run.curves[:, :, 0].max(axis=1), kind="stable")[:5]]
        lost = np.mean([100 * (curve[:, 0].max() - stop(curve, bar)[0]) for curve in best])
        slow = np.load(CURVES)["slow_chain"]
        yield {
            "Candidates": title,
            "Fewer epochs": run.curves.shape[1] / np.mean([t["epochs"] for t in run.entries]),
            "Best five kept": f"{kept(best, bar)} of 5",
            "Points they lose": lost,
            "Slow chains kept": f"{kept(slow, bar)} of {len(slow)}" if "half" in title else "",
        }


def utilisation() -> Iterator[Json]:
    for cores in (2, 8, 16):
        run = replay("blocks", slice(None), SEARCH["blocks"], cores)
        yield {"Cores": cores, "Busy, %": 100 * run.busy / (cores * run.now)}
