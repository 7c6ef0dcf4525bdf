"""Take one fit apart: score its leaders, its ways of choosing, and the parts of its models.

The nodes that it calls test nodes are validation nodes that were held back.
"""

import math
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from gnaslib.engine.model import Runtime
from gnaslib.fitting.budget import Budget
from gnaslib.fitting.candidates import RECIPE, Candidate
from gnaslib.fitting.history import History
from gnaslib.fitting.network import Network, vote
from gnaslib.fitting.run import Fit
from gnaslib.fitting.searching import Stage
from gnaslib.fitting.selection import as_logits, choose
from gnaslib.fitting.wide import WideSpace, candidate_of
from gnaslib.records import Json
from gnaslib.training.loop import train_program
from gnaslib.training.metrics import METRICS
from gnaslib.training.smooth import SMOOTH_METRICS

SEEDS = 2  # behind each side of an ablation


def _set(**values: object) -> Callable[[Json], Json]:
    return lambda settings: settings | values


def _rename(*kinds: str) -> Callable[[Json], Json]:
    def changed(settings: Json) -> Json:
        block = settings["block"]
        for kind in kinds:
            block = block.replace(kind, "sage_mean")
        return settings | {"block": block}

    return changed


# How to take each part out of a candidate's settings.
PARTS = {
    "Searched recipe": _set(
        **{key: getattr(RECIPE, key) for key in ("epochs", "learning_rate")},
        **{key: getattr(RECIPE, key) for key in ("graph_weight_decay", "linear_weight_decay")},
    ),
    "Consistency loss": _set(consistency=0.0),
    "Own weight": _set(own_weight=False),
    "Layer normalisation": _set(norm=False),
    "Skip connections": _set(skip=False),
    "Neighbours alone": _rename("neighbours"),
    "High-pass": _rename("high_pass"),
    "Edge direction": _rename("incoming", "outgoing"),
}
# How to put in the parts that the search leaves out.
LEFT_OUT = {
    "Mean output (left out)": _set(mean=True),
    "Features × 0.25 (left out)": _set(feature_scale=0.25),
    "Features × 4 (left out)": _set(feature_scale=4.0),
}


def study(fit: Fit, folder: Path, start: float, cores: int) -> Json:
    budget = Budget(fit.task, fit.settings.seconds, start, cores, processes=True)
    with fit.history(folder, budget, {}) as history:
        choice = fit.search(history)
    held_back = HeldBack(fit)

    def score(*members: Json) -> float:
        return held_back.score([history.network(**member) for member in members])

    def alone(entry: Json) -> float:
        return score({"run": history.label(entry)})

    by_plain_score = max(history.finalists(), key=lambda e: (e["validation"], -e["elapsed"]))
    default = fit.settings.strategy == "default"
    return {
        "trials": len(history.ranking),
        "leaders": [[e["elapsed"], round(e["validation"], 6), alone(e)] for e in _leaders(history)],
        "scores": {
            "plain": alone(by_plain_score),
            "smooth": alone(history.ranking[0]),
            "single": score(choice["single"]),
            "unfolded": score(*choose(history, fit.task, [])["members"]),
            "ensemble": score(*choice["members"]),
        },
        "parts": dict(_gains(fit, history, held_back)) if default else {},
    }


class HeldBack:
    def __init__(self, fit: Fit) -> None:
        data, self.task = fit.data, fit.task
        assert data.graph.labels is not None
        rows = np.flatnonzero(data.targets.parts == "test")
        labels = pd.Index(data.targets.classes).get_indexer(data.graph.labels.iloc[rows])
        self.rows, self.labels = rows, labels

    def score(self, networks: list[Network], smooth: bool = False) -> float:
        logits = as_logits(vote(networks, self.task.graph)[self.rows])
        if smooth:  # which knows nothing of classes that no model has seen
            known = self.labels >= 0
            return SMOOTH_METRICS[self.task.metric](logits[known], self.labels[known])
        labels = np.where(self.labels < 0, self.task.classes, self.labels)
        return round(METRICS[self.task.metric](logits, labels), 6)


def _leaders(history: History) -> Iterator[Json]:
    """Each candidate that was the best so far."""
    best = -math.inf
    for entry in sorted(history.ranking, key=lambda entry: entry["elapsed"]):
        if entry["reward"] > best:
            best = entry["reward"]
            yield entry


def _gains(fit: Fit, history: History, held_back: HeldBack) -> Iterator[tuple[str, float]]:
    """What each part adds to the best finalist in which it makes a difference, on fresh seeds."""
    space = WideSpace(history.budget.shape, fit.data.directed)
    finalists = [space.settings(Stage.parse(entry["code"])) for entry in history.finalists()]

    @cache
    def retrained(candidate: Candidate) -> float:
        candidate, scores = history.budget.sized(candidate), []
        for seed in range(SEEDS):
            model, _ = train_program(candidate.program, fit.task, candidate.recipe, Runtime(), seed)
            scores.append(held_back.score([Network(candidate, model.named_weights())], smooth=True))
        return float(np.mean(scores))

    for part, change in (PARTS | LEFT_OUT).items():
        for settings in finalists:
            found, changed = candidate_of(settings), candidate_of(change(settings))
            if found.key != changed.key:
                gain = retrained(changed) - retrained(found)
                yield part, round(gain if part in LEFT_OUT else -gain, 6)
                break
