"""Train one candidate of a fit, in a worker, before its deadline."""

import time
from typing import NamedTuple

import numpy as np
import torch

from gnaslib.data.graph import Task
from gnaslib.engine.model import Runtime, build_model
from gnaslib.fitting.candidates import Candidate
from gnaslib.records import Json
from gnaslib.training.loop import train


class Trial(NamedTuple):
    candidate: Candidate
    seed: int
    deadline: float  # by time.time(), which all processes share; may be infinite


def run_trial(task: Task, runtime: Runtime, trial: Trial) -> Json:
    candidate, seed, deadline = trial
    start = time.time()
    if start > deadline:
        return {"reward": 0.0, "skipped": True}
    ends, cut = [start], False

    def out_of_time(_: object) -> bool:
        """Would one more epoch, as long as the last, end after the deadline?"""
        nonlocal cut
        ends.append(time.time())
        cut = 2 * ends[-1] - ends[-2] > deadline
        return cut

    with torch.random.fork_rng(devices=[]):  # a caller's own random numbers go on undisturbed
        torch.manual_seed(seed)
        model = build_model(candidate.program, task.graph, task.classes, runtime)
        outcome = train(model, task, candidate.recipe, out_of_time)
    return {
        "reward": 0.0 if outcome.diverged else outcome.val_score,
        "candidate": candidate.to_json(),
        "seed": seed,
        "epochs": outcome.epochs,
        "seconds": round(time.time() - start, 3),
        # The median leaves out the first epoch, which also lays out the graph.
        "epoch_seconds": round(float(np.median(np.diff([*ends, time.time()]))), 6),
        "weights": {name: weight.numpy() for name, weight in model.named_weights().items()},
        **({"failed": "diverged"} if outcome.diverged else {}),
        **({"cut": True} if cut else {}),
    }
