"""The stages of a fit: the search, and then the finalists' retraining."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from gnaslib.fitting.budget import RETRAININGS
from gnaslib.fitting.candidates import (
    RECIPE,
    Candidate,
    PortfolioThenRandom,
    RecipeSpace,
    code_text,
    parse_code,
    portfolio,
)
from gnaslib.fitting.history import BASELINES, FINAL, History
from gnaslib.fitting.trials import Trial
from gnaslib.hashing import derive_seed
from gnaslib.records import Json
from gnaslib.search.dqn import AgentSettings, Dqn
from gnaslib.search.scheduler import run_search
from gnaslib.search.strategy import Strategy
from gnaslib.search.workers import Workers
from gnaslib.space.codes import parse_block
from gnaslib.space.spaces import ArchitectureSpace, BlockSpace, Code, ModelSpace

LAG = 8  # under --trials, where the cores must not change the result
ENDLESS = 10**9
BLOCK_SHARE, POOL = 0.6, 3  # of the DQN's trials, and of its blocks, as in the paper


class Stage:
    """One search, as the scheduler sees it: its problem, its workers and its log."""

    text, parse = staticmethod(code_text), staticmethod(parse_code)

    def __init__(self, name: str, search: "Search", candidate: Callable[[Code], Candidate]) -> None:
        self.name, self.search, self.candidate = name, search, candidate
        self.entries = search.history.stage(name)
        self.pending = 0

    def key(self, code: Code) -> str:
        return self.candidate(code).key

    def job(self, code: Code, earlier: list[Json]) -> Trial:
        budget, seed = self.search.budget, derive_seed(self.search.seed, self.key(code))
        deadline = budget.search_end(self.search.history.round_seconds())
        return Trial(budget.sized(self.candidate(code)), seed, deadline)

    def submit(self, ticket: int, job: Trial) -> None:
        self.pending += 1
        self.search.workers.submit(ticket, job)

    def next_finished(self) -> tuple[int, Any]:
        self.pending -= 1
        return self.search.workers.next_finished()

    def append(self, entry: Json) -> None:
        known = list(portfolio()) if self.name == "candidate" else []
        step = entry["step"]
        entry |= {
            "stage": self.name,
            "name": known[step] if step < len(known) else f"{self.name} {step + 1}",
        }
        self.search.record(entry)


class Search:
    def __init__(
        self, history: History, workers: Workers, seed: int, progress: Callable[[], None]
    ) -> None:
        self.history, self.budget, self.workers = history, history.budget, workers
        self.seed, self.progress = seed, progress

    def record(self, entry: Json) -> None:
        self.history.add(entry)
        self.progress()

    def default(self, trials: int | None) -> None:
        space = RecipeSpace()
        self._run(
            "candidate", PortfolioThenRandom(space, trials or ENDLESS, self.seed), space.candidate
        )

    def dqn(self, trials: int) -> None:
        """The paper's two stages, after the baselines that the report needs."""
        self.default(len(BASELINES))
        blocks = math.ceil(BLOCK_SHARE * trials)
        self._run_agent("block", BlockSpace(), blocks)
        best = [entry for entry in self.history.ranking if entry["stage"] == "block"][:POOL]
        pool = [parse_block(entry["candidate"]["blocks"][0]) for entry in best]
        if pool:
            self._run_agent("architecture", ArchitectureSpace(pool), trials - blocks)

    def retrain_finalists(self) -> None:
        """Seed by seed, so that all have as many runs when the time is up."""
        finalists = self.history.finalists()
        done = {entry["step"] for entry in self.history.stage(FINAL)}
        runs = [(repeat, entry) for repeat in range(RETRAININGS) for entry in finalists]
        if self.history.round_seconds() > self.budget.end - time.time():
            return
        missing = [step for step in range(len(runs)) if step not in done]
        for step in missing:
            repeat, entry = runs[step]
            seed = derive_seed(self.seed, FINAL, repeat)
            self.workers.submit(
                step, Trial(Candidate.from_json(entry["candidate"]), seed, self.budget.end)
            )
        for _ in missing:
            step, result = self.workers.next_finished()
            self.record({"stage": FINAL, "step": step, "name": runs[step][1]["name"], **result})

    def _run_agent(self, name: str, space: ModelSpace, trials: int) -> None:
        # The paper copies the target network 15 times in stage one.
        settings = replace(AgentSettings(), target_every=min(100, max(1, trials // 15)))
        agent = Dqn(space, trials, derive_seed(self.seed, name), settings)
        self._run(name, agent, lambda code: Candidate(space.architecture(code), recipe=RECIPE))

    def _run(self, name: str, strategy: Strategy, candidate: Callable[[Code], Candidate]) -> None:
        # Against the clock, a short queue lets each candidate be sized by the latest timings.
        lag = LAG if self.budget.seconds is None else 3 * self.budget.workers - 2
        stage = Stage(name, self, candidate)
        for trial in run_search(strategy, stage, stage, stage, lag):
            if "skipped" in trial:
                break
        while stage.pending:  # these began after the deadline too
            stage.next_finished()
