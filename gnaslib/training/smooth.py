"""Scores that rank models on few nodes, where accuracy moves in rare jumps.

They judge calibrated probabilities, since a plain loss punishes a model that is right but shy.
"""

from collections.abc import Callable

import numpy as np

from gnaslib.data.graph import Task
from gnaslib.training.metrics import METRICS, roc_auc

NEWTON_STEPS, TOLERANCE, LONGEST_STEP = 12, 0.02, 3


def calibrated(logits: np.ndarray, labels: np.ndarray) -> tuple[float, np.ndarray]:
    """The factor on the logits that minimises their loss, and the probabilities that it gives."""
    scores = np.ascontiguousarray(logits.T, float)  # NumPy is slow along a short last axis
    scores = scores - scores.max(0)
    doubt = 1 / (len(labels) + 2)  # or a model without a mistake would be infinitely sure
    aim = (1 - doubt) * scores[labels, np.arange(len(labels))].mean() + doubt * scores.mean()
    factor = 2 / (1e-6 - scores.mean())
    for _ in range(NEWTON_STEPS):
        used, probabilities = factor, np.exp(factor * scores)
        probabilities /= probabilities.sum(0)
        expected = (weighted := probabilities * scores).sum(0)
        curvature = np.vdot(weighted, scores) - np.vdot(expected, expected)
        step = (expected.sum() - aim * len(labels)) / max(curvature, 1e-12)
        if abs(step) < TOLERANCE * factor:
            break
        factor = min(max(factor - step, factor / LONGEST_STEP), factor * LONGEST_STEP)
    return float(used), probabilities.T


def brier(logits: np.ndarray, labels: np.ndarray) -> float:
    """One less half the Brier score. For a model that is always sure, this is its accuracy."""
    _, probabilities = calibrated(logits, labels)
    right = probabilities[np.arange(len(labels)), labels].mean()
    return float(right + (1 - np.square(probabilities).sum() / len(labels)) / 2)


def soft_macro_f1(logits: np.ndarray, labels: np.ndarray) -> float:
    (_, probabilities), classes = calibrated(logits, labels), logits.shape[1]
    right = np.bincount(labels, probabilities[np.arange(len(labels)), labels], classes)
    actual = np.bincount(labels, minlength=classes)
    return float(np.mean(2 * right[actual > 0] / (actual + probabilities.sum(0))[actual > 0]))


SMOOTH_METRICS = {"accuracy": brier, "macro-f1": soft_macro_f1, "roc-auc": roc_auc}


def scorer(task: Task) -> Callable[[np.ndarray, np.ndarray], float]:
    return (SMOOTH_METRICS if task.smooth else METRICS)[task.metric]
