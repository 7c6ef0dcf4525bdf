"""One fit from start to end: encode, search, retrain, test, write."""

import hashlib
import logging
import statistics
import time
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gnaslib.data.graph import Graph, Task
from gnaslib.data.user.encoding import choose_encoding
from gnaslib.data.user.graph import UserGraph
from gnaslib.data.user.splits import make_targets
from gnaslib.engine.fused.model import compiled_walk
from gnaslib.engine.model import Runtime
from gnaslib.errors import GnasError
from gnaslib.fitting import outputs
from gnaslib.fitting.assessment import WINNER, assess
from gnaslib.fitting.budget import Budget
from gnaslib.fitting.candidates import RECIPE, Candidate
from gnaslib.fitting.history import BASELINES, History
from gnaslib.fitting.model import Model, logits_of
from gnaslib.fitting.report import write_report
from gnaslib.fitting.scaling import Scaler
from gnaslib.fitting.searching import Search
from gnaslib.fitting.trials import run_trial
from gnaslib.jobs.origin import origin
from gnaslib.machine import available_cores
from gnaslib.records import Json
from gnaslib.search.journal import open_journal, writer_lock
from gnaslib.search.workers import start_workers
from gnaslib.training.metrics import METRICS

DEFAULT_SECONDS = 300.0
PROGRESS_SECONDS = 10
log = logging.getLogger("gnas")


@dataclass(frozen=True)
class Settings:
    """What decides a fit's result, beside the data."""

    seconds: float | None = None
    trials: int | None = None
    strategy: str = "default"
    metric: str = "accuracy"
    seed: int = 0

    def checked(self) -> "Settings":
        if self.seconds is not None and self.trials is not None:
            raise GnasError("Give a time or a number of trials, not both.")
        if self.trials is not None and self.trials < 1:
            raise GnasError("The number of trials must be at least 1.")
        if self.metric not in METRICS:
            raise GnasError(f"Unknown metric '{self.metric}'. Use one of: {', '.join(METRICS)}.")
        if self.strategy not in ("default", "dqn"):
            raise GnasError(f"Unknown strategy '{self.strategy}'. Use default or dqn.")
        if self.strategy == "dqn" and self.trials is None:
            raise GnasError("The DQN plans its exploration by count, so give it --trials.")
        return self if self.trials else replace(self, seconds=self.seconds or DEFAULT_SECONDS)


class Fit:
    def __init__(self, graph: UserGraph, settings: Settings) -> None:
        self.graph, self.settings = graph, settings
        self.targets = make_targets(graph, settings.seed)
        self.encoding, matrix = choose_encoding(graph)
        self.scaler = Scaler.fit(matrix)
        encoded = Graph(self.scaler.apply_sparse(matrix), graph.edges)
        classes, train, val, _ = self.targets
        self.task = Task(encoded, len(classes), train, val, settings.metric)
        graph.notes.append(
            f"{encoded.size:,} nodes and {encoded.undirected_edges:,} edges. Edges were made "
            "undirected and unique, and every node got one self-loop."
        )
        self._reported = 0.0

    def run(
        self, folder: Path, start: float, cores: int | None, processes: bool, overwrite: bool
    ) -> Model:
        """`start` is when the user's time began. Without `processes`, cores become threads."""
        cores = cores or available_cores()
        budget, identity = (
            Budget(self.task, self.settings.seconds, start, cores, processes),
            self._identity(),
        )
        with writer_lock(folder / outputs.RUN):
            if outputs.claim(folder, identity, overwrite):
                log.info("This run is already finished in %s.", folder)
                return Model.load(folder)
            for note in self.graph.notes:
                log.info("%s", note)
            compiled_walk()
            with open_journal(
                folder / outputs.WORK / "trials.jsonl", identity, origin()
            ) as journal:
                budget.begin(max((entry["elapsed"] for entry in journal.entries), default=0))
                history = History(journal, budget)
                try:
                    self._search(history)
                    model = self._write(folder, history, finished=True)
                except KeyboardInterrupt:
                    if history.ranking:
                        self._write(folder, history, finished=False)
                        log.info(
                            "The best model so far is in %s. The same command resumes.", folder
                        )
                    raise
            outputs.mark(folder, identity, finished=True)
        return model

    def _search(self, history: History) -> None:
        budget, settings = history.budget, self.settings
        function = partial(run_trial, self.task, Runtime(threads=budget.threads))
        with start_workers(function, budget.workers) as workers:
            search = Search(history, workers, settings.seed, partial(self._progress, history))
            if settings.strategy == "dqn" and settings.trials:
                search.dqn(settings.trials)
            else:
                search.default(settings.trials)
            if not history.ranking:
                raise GnasError(
                    f"No model was trained in {time.time() - budget.start:.0f} s, which went on "
                    "starting up and loading. Give more time."
                )
            search.retrain_finalists()

    def _progress(self, history: History) -> None:
        if time.time() - self._reported > PROGRESS_SECONDS and (ranking := history.ranking):
            self._reported, seconds = time.time(), self.settings.seconds
            left = (
                f"{max(0, history.budget.start + seconds - time.time()):.0f} s left"
                if seconds
                else f"{self.settings.trials} to try"
            )
            best = f"best validation {self.settings.metric} {ranking[0]['reward']:.1%}"
            log.info("%d trained, %s: %s (%s)", len(ranking), left, best, ranking[0]["name"])

    def _write(self, folder: Path, history: History, finished: bool) -> Model:
        """The test labels are opened only when the search is over for good."""
        finalist, run = history.winner()
        table, threads = self.graph.table, history.budget.threads * history.budget.workers
        roles = {role: name for name, role in self.graph.roles.items()}
        layout = (
            {
                "id": roles["id"],
                "columns": None if table.has_header else len(table.cells.columns),
                "label": roles["label"],
            }
            if table
            else {}
        )
        candidate, classes = Candidate.from_json(run["candidate"]), self.targets.classes
        model = Model(candidate, history.weights(run), classes, self.encoding, self.scaler, layout)
        probabilities = model.probabilities_of(self.task.graph, threads)
        leaderboard = _leaderboard(history)
        model.summary.update(
            name=finalist["name"],
            metric=self.settings.metric,
            validation=run["reward"],
            test=self._test(history, run, threads) if finished else None,
            finished=finished,
            trials=len(leaderboard),
            notes=self.graph.notes + _hurried(history, run),
        )
        model.save(folder)
        outputs.write_predictions(
            folder / outputs.PREDICTIONS, self.graph.ids, classes, probabilities
        )
        outputs.write_csv(folder / outputs.LEADERBOARD, leaderboard)
        write_report(folder / outputs.REPORT, model, leaderboard)
        return model

    def _test(self, history: History, run: Json, threads: int) -> Json | None:
        rows = np.flatnonzero(self.targets.parts == "test")
        if self.graph.labels is None or not len(rows):
            return None
        truth = self.graph.labels.iloc[rows]
        classes = list(dict.fromkeys([*self.targets.classes, *sorted(truth.unique())]))
        runs = {WINNER: run} | {
            e["name"]: e for name in BASELINES for e in history.ranking if e["name"] == name
        }
        logits = {
            name: logits_of(
                Candidate.from_json(e["candidate"]),
                history.weights(e),
                self.task.graph,
                rows,
                threads,
            )
            for name, e in runs.items()
        }
        return assess(logits, pd.Index(classes).get_indexer(truth), classes, self.settings.metric)

    def _identity(self) -> Json:
        graph, content = self.task.graph, hashlib.sha256()
        for matrix in (graph.features, graph.adjacency):
            for array in (matrix.data, matrix.indices, matrix.indptr):
                content.update(array.tobytes())
        for column in (self.graph.ids, self.graph.labels, self.targets.parts):
            content.update(pd.util.hash_pandas_object(column, index=False).to_numpy().tobytes())
        return {"data": content.hexdigest()[:16], "settings": vars(self.settings)}


def _hurried(history: History, run: Json) -> list[str]:
    """A lead over a baseline that the clock stopped says little about the search."""
    shown = [run, *(entry for entry in history.ranking if entry["name"] in BASELINES)]
    return [
        f"The time limit ended the training of {entry['name']} after {entry['epochs']} epochs."
        for entry in {entry["name"]: entry for entry in shown}.values()
        if "cut" in entry
        or entry["epochs"] == entry["candidate"]["recipe"]["epochs"] < RECIPE.epochs
    ]


def _leaderboard(history: History) -> pd.DataFrame:
    rows = []
    for entry in history.ranking:
        candidate, retrained = (
            entry["candidate"],
            [run["reward"] for run in history.retrainings(entry)],
        )
        rows.append(
            {
                "name": entry["name"],
                "validation": round(entry["reward"], 4),
                "retrained_validation": round(statistics.fmean(retrained), 4)
                if retrained
                else None,
                "retrained_runs": len(retrained),
                "layers": Candidate.from_json(candidate).program.depth,
                "hidden": candidate["hidden"],
                "blocks": " ".join(candidate["blocks"]),
                "architecture": candidate["architecture"],
                "identity_mapping": candidate["identity_mapping"],
                **{
                    key: candidate["recipe"][key]
                    for key in ("learning_rate", "graph_weight_decay", "linear_weight_decay")
                },
                **{key: entry[key] for key in ("epochs", "seconds", "elapsed")},
            }
        )
    return pd.DataFrame(rows)
