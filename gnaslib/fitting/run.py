"""One fit from start to end: encode, search, retrain, choose, write."""

import hashlib
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import pandas as pd

from gnaslib.data.user.graph import UserGraph
from gnaslib.engine.fused.model import compiled_walk
from gnaslib.engine.model import Runtime
from gnaslib.errors import GnasError
from gnaslib.fitting import outputs
from gnaslib.fitting.budget import Budget
from gnaslib.fitting.folds import FOLDS, folds_of
from gnaslib.fitting.history import CHOICE, FINAL, History
from gnaslib.fitting.model import Model
from gnaslib.fitting.portfolio import portfolio, situation
from gnaslib.fitting.prepared import prepare
from gnaslib.fitting.results import write_results
from gnaslib.fitting.searching import Search
from gnaslib.fitting.selection import choose, retraining_order
from gnaslib.fitting.settings import Settings
from gnaslib.fitting.trials import run_trial
from gnaslib.fitting.wide import WideSpace
from gnaslib.machine import available_cores
from gnaslib.origin import origin
from gnaslib.records import Json
from gnaslib.search.journal import open_journal, writer_lock
from gnaslib.search.workers import start_workers

PROGRESS_SECONDS = 10
MANY_MORE_LABELS = 1.5  # a fold's training labels, over the search's
log = logging.getLogger("gnas")


class Fit:
    def __init__(self, graph: UserGraph, settings: Settings) -> None:
        self.data, self.settings = prepare(graph, settings), settings
        self.task = task = self.data.task
        self.folds = [task] * FOLDS if settings.keep_validation else folds_of(task, settings.seed)
        self._reported = 0.0

    def run(
        self, folder: Path, start: float, cores: int | None, processes: bool, overwrite: bool
    ) -> Model:
        """`start` is when the user's time began. Without `processes`, cores become threads."""
        budget = Budget(
            self.task, self.settings.seconds, start, cores or available_cores(), processes
        )
        identity = self._identity()
        with writer_lock(folder / outputs.RUN):
            if outputs.claim(folder, identity, overwrite):
                log.info("This run is already finished in %s.", folder)
                return Model.load(folder)
            for note in self.data.graph.notes:
                log.info("%s", note)
            with self.history(folder, budget, identity) as history:
                write = partial(write_results, folder, self.data, self.settings, history)
                try:
                    choice = self.search(history)
                    model = write(choice, finished=True)
                except KeyboardInterrupt:
                    if history.ranking:
                        write(self._choice(history), finished=False)
                        log.info(
                            "The best model so far is in %s. The same command resumes.", folder
                        )
                    raise
                history.keep_only(choice)
            outputs.mark(folder, identity, finished=True)
        return model

    @contextmanager
    def history(self, folder: Path, budget: Budget, identity: Json) -> Iterator[History]:
        compiled_walk()
        with open_journal(folder / outputs.WORK / "trials.jsonl", identity, origin()) as journal:
            spent = max((entry["elapsed"] for entry in journal.entries), default=0)
            more = len(self.folds[0].train.rows) / len(self.task.train.rows)
            budget.begin(spent, folds_teach=more > MANY_MORE_LABELS)
            yield History(journal, budget)

    def search(self, history: History) -> Json:
        """Do what is left of the search, and return its choice of models."""
        if history.stage(CHOICE):
            return self._choice(history)
        budget = history.budget
        function = partial(run_trial, [self.task, *self.folds], Runtime(threads=budget.threads))
        with start_workers(function, budget.workers) as workers:
            progress = partial(self._progress, history)
            search = Search(history, workers, self.settings, len(self.folds), progress)
            if not history.stage(FINAL):
                space = WideSpace(budget.shape, self.data.directed)
                search.explore(space, portfolio(space, situation(self.task)))
            if not history.ranking:
                raise GnasError(
                    f"No model was trained in {time.time() - budget.start:.0f} s, which went on "
                    "starting up and loading. Give more time."
                )
            search.retrain(retraining_order(history, self.task))
        history.add(choice := self._choice(history))
        return choice

    def _choice(self, history: History) -> Json:
        if made := history.stage(CHOICE):
            return made[0]
        return {"stage": CHOICE, **choose(history, self.task, self.folds)}

    def _progress(self, history: History) -> None:
        if time.time() - self._reported > PROGRESS_SECONDS and (ranking := history.ranking):
            self._reported, seconds = time.time(), self.settings.seconds
            left = (
                f"{max(0, history.budget.start + seconds - time.time()):.0f} s left"
                if seconds
                else f"{self.settings.trials} to try"
            )
            best = f"best validation {self.settings.metric} {ranking[0]['validation']:.1%}"
            log.info("%d trained, %s: %s (%s)", len(history.runs), left, best, ranking[0]["name"])

    def _identity(self) -> Json:
        given, graph, content = self.data.graph, self.task.graph, hashlib.sha256()
        for matrix in (graph.features, graph.adjacency):
            for array in (matrix.data, matrix.indices, matrix.indptr):
                content.update(array.tobytes())
        if self.data.directed:
            content.update(graph.edge_weights("incoming").tobytes())
        for column in (given.ids, given.labels, self.data.targets.parts):
            content.update(pd.util.hash_pandas_object(column, index=False).to_numpy().tobytes())
        return {"data": content.hexdigest()[:16], "settings": vars(self.settings)}
