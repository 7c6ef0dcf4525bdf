"""Time and memory: what there is, and how large a candidate they allow."""

import math
import re
import time
from collections.abc import Sequence
from pathlib import Path

from gnaslib.data.catalog import DatasetInfo
from gnaslib.data.graph import Task
from gnaslib.errors import GnasError
from gnaslib.experiments.cost import START_MB, training_mb
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.folds import FOLDS
from gnaslib.machine import available_mb

# The most, of the time after loading, that goes to one candidate and to retraining the finalists.
CANDIDATE_SHARE, RETRAINING_SHARE = 1 / 5, 0.4
TEACHING_SHARE = 0.6  # for retraining, where folds have many more labels than the search
LEADER_SHARE = 0.5  # of the retraining time. Past it, searching on is worth more than folds
OVERRUN = 1.3  # how far a candidate may exceed its share
MARGIN = 1.3  # a fold has more labels than the search had, and often trains longer
NEEDED_SHARE, FEWEST_EPOCHS = 0.3, 40  # of its recipe's epochs, a candidate should get this share
THREADS_FROM_NODES = 50_000  # a training this large keeps several cores busy by itself
MB_PER_FILE_MB = 8  # text, its cells, and the matrices made from them
UNITS = {"": 1, "s": 1, "m": 60, "h": 3600}


def parse_duration(duration: str | float) -> float:
    match = re.fullmatch(r"(\d+\.?\d*) ?(?:([smh])[a-z]*)?", str(duration).strip().lower())
    if not match or not float(match[1]) or str(duration).endswith("ms"):
        raise GnasError(f"'{duration}' is not a time. Write it as in 90s, 10m or 1.5h.")
    return float(match[1]) * UNITS[match[2] or ""]


def require_memory(needed_mb: float, what: str) -> None:
    if needed_mb > (available := available_mb()):
        raise GnasError(
            f"{what} needs about {needed_mb / 1000:.1f} GB of memory, and {available / 1000:.1f} "
            "GB are available. Use a larger machine, or fewer nodes or features."
        )


def require_memory_for(paths: list[Path]) -> None:
    """Judged by size alone, before anything is read. Packed files are taken to grow threefold."""
    packed = (".gz", ".parquet", ".pq")
    size = sum(path.stat().st_size * (3 if path.suffix.lower() in packed else 1) for path in paths)
    require_memory(MB_PER_FILE_MB * size / 1e6, f"Reading {', '.join(map(str, paths))}")


class Budget:
    """With `seconds` of None there are no deadlines, and nothing here reads the clock."""

    def __init__(
        self, task: Task, seconds: float | None, start: float, cores: int, processes: bool
    ) -> None:
        graph = task.graph
        counts = graph.size, graph.undirected_edges, graph.features.shape[1], task.classes
        self.shape = DatasetInfo("", "", "", (), *counts, graph.features.nnz)
        smallest = training_mb(self.shape, 2, 64, fused=True)
        require_memory(smallest - START_MB, f"Training on {graph.size:,} nodes")
        roomy = int(available_mb() // (2 * smallest))
        self.workers = (
            max(1, min(cores, roomy)) if processes and graph.size < THREADS_FROM_NODES else 1
        )
        self.cores, self.threads = cores, cores // self.workers
        self.worker_mb = START_MB + 0.7 * available_mb() / self.workers
        self.seconds, self.start = seconds, start
        self.modelled = self.measured = 0.0
        self.end = self.retraining_seconds = self.candidate_seconds = math.inf

    def begin(self, spent: float, folds_teach: bool = False) -> None:
        """Set the deadlines. `spent` is how far an interrupted run had come."""
        now = time.time()
        self.start = min(self.start, now - spent)
        if self.seconds is not None:
            # Predicting, testing and writing come after the last training.
            closing = (
                1.5
                + 0.01 * self.seconds
                + 3e-5 * self.shape.nodes
                + 2e-7 * self.shape.feature_entries
            )
            self.end = self.start + self.seconds - closing
            usable = self.end - (self.start if spent else now)
            self.retraining_seconds = (TEACHING_SHARE if folds_teach else RETRAINING_SHARE) * usable
            self.candidate_seconds = CANDIDATE_SHARE * usable
            if folds_teach:  # more than a larger model would, so any leader must have time for them
                retrainable = LEADER_SHARE * self.retraining_seconds / self.rounds(FOLDS)
                self.candidate_seconds = min(self.candidate_seconds, 0.9 * retrainable / OVERRUN)

    def rounds(self, trainings: int) -> int:
        return math.ceil(trainings / self.workers)

    def search_end(self, retrainings: Sequence[float]) -> float:
        """Leaves what the finalists' retrainings need, or nothing if the leader's are too slow."""
        if not retrainings or retrainings[0] > LEADER_SHARE * self.retraining_seconds:
            return self.end
        return self.end - min(self.retraining_seconds, MARGIN * sum(retrainings))

    def observe(self, candidate: Candidate, epoch_seconds: float) -> None:
        self.modelled += candidate.epoch_seconds(self.shape)
        self.measured += epoch_seconds

    def sized(self, candidate: Candidate) -> Candidate:
        """Narrower or shallower, and then with fewer epochs, until it fits."""
        speed = self.measured / self.modelled if self.modelled else 1 / self.threads
        while True:
            epochs = self.candidate_seconds / (speed * candidate.epoch_seconds(self.shape))
            megabytes = training_mb(self.shape, candidate.weighted_layers, candidate.hidden, True)
            fits = megabytes <= self.worker_mb and epochs >= NEEDED_SHARE * candidate.recipe.epochs
            if fits or not (smaller := candidate.smaller()):
                break
            candidate = smaller
        allowed = int(min(candidate.recipe.epochs, max(epochs, FEWEST_EPOCHS)))
        return candidate.for_epochs(allowed)
