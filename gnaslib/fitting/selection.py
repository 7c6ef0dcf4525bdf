"""Choose the ensemble and the best single model, on held-out nodes alone."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gnaslib.data.graph import Task
from gnaslib.fitting.history import KNOWN, History
from gnaslib.records import Json
from gnaslib.training.metrics import METRICS
from gnaslib.training.smooth import calibrated, scorer

ROUNDS, MOST_MEMBERS = 12, 6


class Finalist(NamedTuple):
    entry: Json
    runs: list[Json]  # those that vote for it
    logits: np.ndarray  # of each held-out node, from the runs that held it out


def retraining_order(history: History, task: Task) -> list[Json]:
    """The leader, the best known model, those that complement them, and then the rest.

    Time may run out on any. A bred leader can owe its place to a recipe that fails on other
    labels, so it must not be the only choice.
    """
    leader, *others = finalists = history.finalists()
    votes = [calibrated(history.logits(entry), task.val.labels)[1] for entry in finalists]
    shares = greedy_shares(votes, task.val.labels)[1:]
    proven = next((entry for entry in others if entry.get(KNOWN)), None)
    order = sorted(
        zip(others, shares, strict=True), key=lambda pair: (pair[0] is not proven, -pair[1])
    )
    return [leader, *(entry for entry, _ in order)]


def choose(history: History, task: Task, folds: list[Task]) -> Json:
    """By the finalists' runs on `folds`, or by the search's own if the leader lacks any."""
    runs = [(entry, history.retrainings(entry)) for entry in history.finalists()]
    retrained = len(runs[0][1]) == len(folds) > 0
    if not retrained:
        runs, folds = [(entry, [entry]) for entry, _ in runs], [task]
    rows, labels = map(np.concatenate, zip(*(fold.val for fold in folds), strict=True))
    _, firsts, places = np.unique(rows, return_index=True, return_inverse=True)
    labels = labels[firsts]

    def pooled(own: list[Json]) -> np.ndarray:
        sums = np.zeros((len(labels), task.classes), np.float32)
        np.add.at(sums, places, np.concatenate([history.logits(run) for run in own]))
        return sums / np.bincount(places)[:, None]

    finalists = [Finalist(entry, own, pooled(own)) for entry, own in runs if len(own) == len(folds)]
    factors, votes = zip(*(calibrated(f.logits, labels) for f in finalists), strict=True)
    shares = greedy_shares(votes, labels)
    # A search's best score is partly luck, so fresh runs have half the say.
    best = max(
        finalists,
        key=lambda f: f.entry["reward"] + scorer(task)(f.logits, labels),
    ).entry
    return {
        "members": [
            {"run": history.label(run), "factor": factor, "share": share / len(finalist.runs)}
            for finalist, factor, share in zip(finalists, factors, shares.tolist(), strict=True)
            for run in finalist.runs
            if share
        ],
        "single": {
            "run": history.label(best),
            "factor": calibrated(history.logits(best), task.val.labels)[0],
            "share": 1.0,
        },
        "retrained": retrained,
        "validation": METRICS[task.metric](as_logits(np.tensordot(shares, votes, 1)), labels),
    }


def greedy_shares(probabilities: Sequence[np.ndarray], labels: np.ndarray) -> np.ndarray:
    """Each round adds the model, new or not, that lowers the Brier score most (Caruana et al.)."""
    truth = np.eye(probabilities[0].shape[1], dtype=np.float32)[labels]
    errors = np.array([(model - truth).ravel() for model in probabilities])
    overlaps, counts = errors @ errors.T, np.zeros(len(errors))
    for _ in range(ROUNDS):
        added_error = 2 * overlaps @ counts + overlaps.diagonal()
        if np.count_nonzero(counts) == MOST_MEMBERS:
            added_error[counts == 0] = np.inf
        counts[added_error.argmin()] += 1
    return counts / ROUNDS


def shares_by_name(history: History, choice: Json) -> dict[str, float]:
    """Each candidate's share of the vote, over all its runs."""
    shares: dict[str, float] = defaultdict(float)
    for member in choice["members"]:
        shares[history.runs[member["run"]]["name"]] += member["share"]
    return dict(shares)


def as_logits(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities.clip(min=1e-30))
