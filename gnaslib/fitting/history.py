"""A fit's trials so far: the journal, the weights worth keeping, and who leads."""

import statistics
import time
from bisect import insort
from pathlib import Path

from safetensors.numpy import save
from safetensors.torch import load_file

from gnaslib.engine.model import Weights
from gnaslib.files import atomic
from gnaslib.fitting.budget import Budget
from gnaslib.fitting.candidates import Candidate
from gnaslib.hashing import digest
from gnaslib.records import Json
from gnaslib.search.journal import Journal

FINALISTS = 3
BASELINES = ("MLP", "GCN")  # the portfolio's first two, which every report shows
FINAL = "final"  # the stage that retrains the finalists


class History:
    def __init__(self, journal: Journal, budget: Budget) -> None:
        self.journal, self.budget = journal, budget
        # The searched candidates, best on validation first, whatever order they finished in.
        self.ranking: list[Json] = []
        self._retrained: list[Json] = []
        for entry in journal.entries:
            self._file(entry)

    def add(self, entry: Json) -> None:
        weights = entry.pop("weights", None)
        entry["elapsed"] = round(time.time() - self.budget.start, 1)
        leads = sum(other["reward"] > entry["reward"] for other in self.finalists()) < FINALISTS
        if weights and (leads or entry["stage"] == FINAL or entry["name"] in BASELINES):
            with atomic(self._weights_path(entry)) as scratch:
                scratch.write_bytes(save(weights))
        self.journal.append(entry)
        self._file(entry)

    def stage(self, name: str) -> list[Json]:
        return [entry for entry in self.journal.entries if entry["stage"] == name]

    def finalists(self) -> list[Json]:
        return self.ranking[:FINALISTS]

    def round_seconds(self) -> float:
        """How long it takes to retrain each finalist once."""
        return sum(entry["seconds"] for entry in self.finalists()) / self.budget.workers

    def retrainings(self, entry: Json) -> list[Json]:
        """A finalist's runs on fresh seeds, leaving out any that the clock cut short."""
        return [run for run in self._retrained if run["name"] == entry["name"]]

    def winner(self) -> tuple[Json, Json]:
        """The finalist with the best mean on fresh seeds, and its best run.

        A search's best score is partly luck, so it decides only if there was no time to retrain.
        """
        finalists = self.finalists()
        rounds = min(len(self.retrainings(entry)) for entry in finalists)

        def merit(entry: Json) -> float:
            runs = self.retrainings(entry)[:rounds] or [entry]
            return statistics.fmean(run["reward"] for run in runs)

        best = max(finalists, key=merit)
        return best, max([*self.retrainings(best), best], key=lambda run: run["reward"])

    def weights(self, entry: Json) -> Weights:
        return load_file(self._weights_path(entry))

    def _weights_path(self, entry: Json) -> Path:
        return self.journal.path.with_name(f"{digest(entry['stage'], entry['step'])}.safetensors")

    def _file(self, entry: Json) -> None:
        if "candidate" not in entry:  # a repeat, or one that came after the deadline
            return
        self.budget.observe(Candidate.from_json(entry["candidate"]), entry["epoch_seconds"])
        if entry["stage"] == FINAL and "cut" not in entry:
            insort(self._retrained, entry, key=lambda run: run["step"])
        elif entry["stage"] != FINAL and "failed" not in entry:
            insort(self.ranking, entry, key=lambda run: (-run["reward"], run["stage"], run["step"]))
