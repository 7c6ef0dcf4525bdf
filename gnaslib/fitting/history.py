"""The trials of a fit so far, with the weights of those that may be needed."""

import time
from bisect import insort
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file, save

from gnaslib.files import atomic
from gnaslib.fitting.budget import Budget
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.network import Network
from gnaslib.fitting.portfolio import BASELINES
from gnaslib.records import Json
from gnaslib.search.journal import Journal

FINALISTS = 20
FINAL, CHOICE = "final", "choice"  # the stage that retrains the finalists, and the journal's end
KNOWN = "known"  # marks a model of the portfolio
LOGITS = "logits"  # stored beside a run's weights


class History:
    def __init__(self, journal: Journal, budget: Budget) -> None:
        self.journal, self.budget = journal, budget
        # The searched candidates, best on validation first, whatever order they finished in.
        self.ranking: list[Json] = []
        self.runs: dict[str, Json] = {}  # every training, by label
        self._retrained: list[Json] = []
        for entry in journal.entries:
            self._file(entry)

    def add(self, entry: Json) -> None:
        arrays = entry.pop("arrays", None)
        entry["elapsed"] = round(time.time() - self.budget.start, 1)
        if arrays and (self._leads(entry) or entry["stage"] == FINAL or entry.get(KNOWN)):
            with atomic(self._path(self.label(entry))) as scratch:
                scratch.write_bytes(save(arrays))
        self.journal.append(entry)
        self._file(entry)

    @staticmethod
    def label(entry: Json) -> str:
        return f"{entry['stage']}-{entry['step']}"

    def stage(self, name: str) -> list[Json]:
        return [entry for entry in self.journal.entries if entry["stage"] == name]

    def finalists(self) -> list[Json]:
        """The best. The last place goes to the portfolio's best, if it has no other."""
        best = self.ranking[:FINALISTS]
        proven = next((entry for entry in self.ranking if entry.get(KNOWN)), None)
        return best if proven is None or proven in best else [*best[:-1], proven]

    def baselines(self) -> list[Json]:
        return [entry for name in BASELINES for entry in self.ranking if entry["name"] == name]

    def retrainings(self, entry: Json) -> list[Json]:
        """A finalist's runs, fold by fold, leaving out any that failed or were cut short."""
        return [run for run in self._retrained if run["name"] == entry["name"]]

    def logits(self, run: Json) -> np.ndarray:
        """Of the nodes that validated it."""
        return load_file(self._path(self.label(run)))[LOGITS]

    def network(self, run: str, factor: float = 1.0, share: float = 1.0) -> Network:
        arrays = load_file(self._path(run))
        weights = {name: torch.tensor(array) for name, array in arrays.items() if name != LOGITS}
        candidate = Candidate.from_json(self.runs[run]["candidate"])
        return Network(candidate, weights, share).sharpened(factor)

    def keep_only(self, choice: Json) -> None:
        """Delete the weights that a finished fit no longer needs."""
        needed = {member["run"] for member in [*choice["members"], choice["single"]]}
        for label in set(self.runs) - needed - set(map(self.label, self.baselines())):
            self._path(label).unlink(missing_ok=True)

    def _leads(self, entry: Json) -> bool:
        return (
            sum(other["reward"] > entry["reward"] for other in self.ranking[:FINALISTS]) < FINALISTS
        )

    def _path(self, label: str) -> Path:
        return self.journal.path.with_name(f"{label}.safetensors")

    def _file(self, entry: Json) -> None:
        if "candidate" not in entry:  # a repeat, or the choice
            return
        self.budget.observe(Candidate.from_json(entry["candidate"]), entry["epoch_seconds"])
        self.runs[self.label(entry)] = entry
        if "failed" in entry:
            return
        if entry["stage"] != FINAL:
            insort(self.ranking, entry, key=lambda run: (-run["reward"], run["stage"], run["step"]))
        elif "cut" not in entry:
            insort(self._retrained, entry, key=lambda run: run["step"])
