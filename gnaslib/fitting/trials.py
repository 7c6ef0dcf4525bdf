"""Train one candidate of a fit, in a worker, before its deadline."""

import math
import time
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gnaslib.data.graph import Task
from gnaslib.engine.model import Runtime
from gnaslib.fitting.budget import FEWEST_EPOCHS
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.history import LOGITS
from gnaslib.records import Json
from gnaslib.training.loop import predict, train_program
from gnaslib.training.metrics import METRICS
from gnaslib.training.stopping import EarlyStopping, Epoch

STRAGGLER_SHARE = 1 / 3  # of its patience, for a candidate that is under the bar


class Trial(NamedTuple):
    candidate: Candidate
    seed: int
    deadline: float  # by time.time(), which all processes share; may be infinite
    task: int = 0  # the search's own, and then the folds
    bar: float = 0.0  # the score from which it might win
    seconds: float = math.inf  # the most that it may take, since its size came from an estimate


def run_trial(tasks: list[Task], runtime: Runtime, trial: Trial) -> Json:
    candidate, seed, deadline, number, bar, seconds = trial
    task, recipe, start = tasks[number], candidate.recipe, time.time()
    if start > deadline:
        return {"reward": 0.0, "skipped": True}
    ends, cut, patience = [start], False, recipe.patience or recipe.epochs
    stopping = EarlyStopping(bar, (round(STRAGGLER_SHARE * patience), patience))

    def should_stop(epoch: Epoch) -> bool:
        nonlocal cut
        ends.append(time.time())
        next_end = 2 * ends[-1] - ends[-2]
        cut = next_end > deadline or (next_end > start + seconds and len(ends) > FEWEST_EPOCHS)
        return cut or stopping(epoch)

    # The stopping rule has the patience, since it also waits for a falling loss.
    patient = replace(recipe, patience=None)
    model, outcome = train_program(candidate.program, task, patient, runtime, seed, should_stop)
    logits = predict(model, task.val.rows)
    weights = {name: weight.numpy() for name, weight in model.named_weights().items()}
    return {
        "reward": 0.0 if outcome.diverged else outcome.val_score,
        "validation": METRICS[task.metric](logits, task.val.labels),
        "candidate": candidate.to_json(),
        "seed": seed,
        "epochs": outcome.epochs,
        "seconds": round(time.time() - start, 3),
        # The median leaves out the first epoch, which also lays out the graph.
        "epoch_seconds": round(float(np.median(np.diff([*ends, time.time()]))), 6),
        "arrays": weights | {LOGITS: logits},
        **({"failed": "diverged"} if outcome.diverged else {}),
        **({"cut": True} if cut else {}),
    }
