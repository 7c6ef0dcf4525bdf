"""The stages of a fit: the search, and then the finalists' retraining."""

import json
import math
import time
from collections.abc import Callable, Sequence

from gnaslib.fitting.budget import OVERRUN
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.history import FINAL, KNOWN, History
from gnaslib.fitting.portfolio import BASELINES
from gnaslib.fitting.settings import Settings
from gnaslib.fitting.trials import Trial
from gnaslib.fitting.wide import WideSpace
from gnaslib.hashing import derive_seed
from gnaslib.records import Json
from gnaslib.search.dqn import AgentSettings, Dqn, exploration
from gnaslib.search.evolution import Evolution
from gnaslib.search.scheduler import run_search
from gnaslib.search.strategy import RandomSearch, Strategy
from gnaslib.search.workers import Workers
from gnaslib.space.codes import parse_block
from gnaslib.space.spaces import ArchitectureSpace, BlockSpace, Code, ModelSpace
from gnaslib.training.stopping import contender_bar

LAG = 8  # under --trials, where the cores must not change the result
ENDLESS = 10**9
BLOCK_SHARE, POOL = 0.6, 3  # of the DQN's budget, and of its blocks, as in the paper
TARGET_COPIES, USUAL_TRIALS = 15, 150  # the paper copies the target network 15 times in stage one


class Search:
    def __init__(
        self,
        history: History,
        workers: Workers,
        settings: Settings,
        folds: int,
        progress: Callable[[], None],
    ) -> None:
        self.history, self.budget, self.workers = history, history.budget, workers
        self.settings, self.folds, self.progress = settings, folds, progress

    def record(self, entry: Json) -> None:
        if "skipped" not in entry:  # it came after the deadline, and may get another chance
            self.history.add(entry)
            self.progress()

    def end(self) -> float:
        return self.budget.search_end([*map(self._retraining_seconds, self.history.finalists())])

    def explore(self, space: WideSpace, portfolio: dict[str, Code]) -> None:
        self._explore(space, portfolio)
        # A last result may have moved the end, by being too slow to retrain.
        while self.settings.seconds and time.time() < self.end():
            self._explore(space, portfolio)

    def _explore(self, space: WideSpace, portfolio: dict[str, Code]) -> None:
        settings, trials = self.settings, self.settings.trials or ENDLESS
        if settings.strategy != "default":  # the report needs its baselines all the same
            portfolio = {name: portfolio[name] for name in BASELINES}
        count = trials if settings.strategy == "default" else len(portfolio)
        evolution = Evolution(space, count, settings.seed, [*portfolio.values()])
        Stage("candidate", self, space.candidate, self.end, [*portfolio]).run(evolution)
        if settings.strategy == "random":
            at_random = RandomSearch(space, trials, settings.seed)
            Stage("random", self, space.candidate, self.end).run(at_random)
        if settings.strategy == "dqn":
            self._paper(trials)

    def retrain(self, finalists: list[Json]) -> None:
        """As many as there is time for. Under --trials, about as many runs as the search had."""
        left = self.budget.end - time.time()
        if self.settings.trials:
            finalists = finalists[: math.ceil(self.settings.trials / self.folds)]
        done, names = {entry["step"] for entry in self.history.stage(FINAL)}, {}
        for rank, entry in enumerate(finalists):
            steps = {rank * self.folds + fold for fold in range(self.folds)} - done
            if steps and self._retraining_seconds(entry) > left:
                if rank == 0:  # the others' runs would not count without the leader's
                    return
                continue
            # Counted at half, so that a low estimate leaves no time unused.
            left -= bool(steps) * self._retraining_seconds(entry) / 2
            candidate = Candidate.from_json(entry["candidate"])
            if "cut" in entry:  # as it was judged, and as it was timed
                candidate = candidate.for_epochs(entry["epochs"])
            for step in sorted(steps):
                names[step], seed = entry["name"], derive_seed(self.settings.seed, FINAL, step)
                self.workers.submit(
                    step, Trial(candidate, seed, self.budget.end, 1 + step % self.folds)
                )
        for _ in names:
            step, result = self.workers.next_finished()
            self.record({"stage": FINAL, "step": step, "name": names[step], **result})

    def _retraining_seconds(self, entry: Json) -> float:
        return entry["seconds"] * self.budget.rounds(self.folds)

    def _paper(self, trials: int) -> None:
        """The DQN's two stages."""
        blocks, start = math.ceil(BLOCK_SHARE * trials), self.budget.start
        self._agent(
            "block", BlockSpace(), blocks, lambda: start + BLOCK_SHARE * (self.end() - start)
        )
        best = [entry for entry in self.history.ranking if entry["stage"] == "block"][:POOL]
        if pool := [parse_block(entry["candidate"]["blocks"][0]) for entry in best]:
            self._agent("architecture", ArchitectureSpace(pool), trials - blocks, self.end)

    def _agent(self, name: str, space: ModelSpace, trials: int, end: Callable[[], float]) -> None:
        expected = trials if self.settings.trials else USUAL_TRIALS
        settings = AgentSettings(target_every=min(100, max(1, expected // TARGET_COPIES)))
        shared = space, trials, derive_seed(self.settings.seed, name), settings
        agent = Dqn(*shared) if self.settings.trials else TimedDqn(*shared).until(end)
        Stage(name, self, lambda code: Candidate(space.architecture(code)), end).run(agent)


class TimedDqn(Dqn):
    """Explores less as its time runs out, since nobody knows how many steps it will get."""

    def until(self, end: Callable[[], float]) -> TimedDqn:
        self.start, self.end = time.time(), end
        return self

    def exploration(self, step: int) -> float:
        used = min(1, (time.time() - self.start) / max(self.end() - self.start, 1e-3))
        return exploration(int(used * (ENDLESS - 1)), ENDLESS, self.settings.explore_share)


class Stage:
    """One search, as the scheduler sees it: its problem and its log."""

    def __init__(
        self,
        name: str,
        search: Search,
        candidate: Callable[[Code], Candidate],
        end: Callable[[], float],
        first_names: Sequence[str] = (),
    ) -> None:
        self.name, self.search, self.candidate, self.end = name, search, candidate, end
        self.names, self.entries = dict(enumerate(first_names)), search.history.stage(name)

    def run(self, strategy: Strategy) -> None:
        budget = self.search.budget
        timed = budget.seconds is not None
        # Against the clock, a short queue lets each candidate be sized by the latest timings.
        lag = budget.workers + (budget.workers > 1) if timed else LAG
        for _ in run_search(strategy, self, self.search.workers, self, lag, in_order=not timed):
            pass

    def text(self, code: Code) -> str:
        return json.dumps(code, separators=(",", ":"))

    @staticmethod
    def parse(text: str) -> Code:
        return tuple(map(tuple, json.loads(text)))

    def key(self, code: Code) -> str:
        return self.candidate(code).key

    def job(self, code: Code, earlier: list[Json]) -> Trial | None:
        if time.time() > (deadline := self.end()):
            return None
        candidate = self.search.budget.sized(self.candidate(code))
        seed = derive_seed(self.search.settings.seed, self.key(code))
        # Known good models may be slow starters, and the baselines must be trained in full.
        known = len(earlier) < len(self.names)
        bar = 0.0 if known else contender_bar([trial["reward"] for trial in earlier])
        return Trial(
            candidate,
            seed,
            deadline,
            bar=bar,
            seconds=OVERRUN * self.search.budget.candidate_seconds,
        )

    def append(self, entry: Json) -> None:
        name = self.names.get(entry["step"], f"{self.name} {entry['step'] + 1}")
        entry |= {"stage": self.name, "name": name, KNOWN: entry["step"] in self.names}
        self.search.record(entry)
