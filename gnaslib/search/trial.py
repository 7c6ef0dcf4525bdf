"""Score one candidate on validation nodes."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from gnaslib.data.graph import Task
from gnaslib.engine.model import Runtime
from gnaslib.hashing import derive_seed
from gnaslib.records import Json
from gnaslib.space.program import PLAIN, Extras, Program, lower
from gnaslib.space.recipe import Recipe
from gnaslib.space.spaces import Code, ModelSpace
from gnaslib.training.loop import train_program
from gnaslib.training.stopping import MIN_VALIDATION_NODES, EarlyStopping, contender_bar


class Candidate(NamedTuple):
    program: Program
    recipe: Recipe
    seed: int
    bar: float | None  # for EarlyStopping; None trains to the end


@dataclass(frozen=True)
class ModelProblem:
    """The scheduler's view of a space of models."""

    space: ModelSpace
    recipe: Recipe
    hidden: int
    lam: float
    seed: int
    early_stopping: bool
    extras: Extras = PLAIN

    def text(self, code: Code) -> str:
        return self.space.text(code)

    def parse(self, text: str) -> Code:
        return self.space.parse(text)

    def program(self, code: Code) -> Program:
        return lower(self.space.architecture(code), self.hidden, self.lam, extras=self.extras)

    def key(self, code: Code) -> str:
        return self.program(code).key

    def job(self, code: Code, earlier: list[Json]) -> Candidate:
        program = self.program(code)
        rewards = [trial["reward"] for trial in earlier if "repeat_of" not in trial]
        bar = contender_bar(rewards) if self.early_stopping else None
        return Candidate(program, self.recipe, derive_seed(self.seed, program.key), bar)


def run_trial(task: Task, runtime: Runtime, candidate: Candidate) -> Json:
    program, recipe, seed, bar = candidate
    start = time.process_time()
    may_stop = len(task.val.rows) >= MIN_VALIDATION_NODES
    stopping = EarlyStopping(bar) if may_stop and bar is not None else None
    _, outcome = train_program(program, task, recipe, runtime, seed, stopping)
    return {
        "reward": 0.0 if outcome.diverged else round(outcome.val_score, 6),
        "best_epoch": outcome.best_epoch,
        "epochs": outcome.epochs,
        "depth": program.depth,
        "seconds": round(time.process_time() - start, 3),
        **({"failed": "diverged"} if outcome.diverged else {}),
    }
