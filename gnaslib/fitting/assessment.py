"""Open the test labels, once the model is chosen, and score it beside the baselines."""

import math

import numpy as np

from gnaslib.records import Json
from gnaslib.training.metrics import METRICS, confusion

Z = 1.96
RESAMPLES, RESAMPLE_NODES = 200, 1000
WINNER, SINGLE = "Chosen model", "Best single model"


def assess(
    logits: dict[str, np.ndarray], labels: np.ndarray, classes: list[str], metric: str
) -> Json:
    """`logits` are by model, on the test nodes. `classes` may go on past the logits' columns."""
    draws, scores = _bootstrap(logits, labels, metric), {}
    for model, values in logits.items():
        score: Json = {name: measure(values, labels) for name, measure in METRICS.items()}
        exact = metric == "accuracy"  # a bootstrap would give a perfect score no width
        score["interval"] = (
            _wilson(score[metric], len(labels))
            if exact
            else _around(score[metric], draws[model], 0)
        )
        scores[model] = score
    for model in [model for model in logits if model != WINNER]:
        lead = scores[WINNER][metric] - scores[model][metric]
        scores[model] |= {
            "lead": lead,
            "lead_interval": _around(lead, draws[WINNER] - draws[model], -1),
        }
    counts = confusion(logits[WINNER], labels)
    return {
        "nodes": len(labels),
        "scores": scores,
        "classes": classes,
        "confusion": counts.tolist(),
    }


def _bootstrap(
    logits: dict[str, np.ndarray], labels: np.ndarray, metric: str
) -> dict[str, np.ndarray]:
    """Each model's scores on the same resamples. Smaller resamples are quicker, and rescaled."""
    size = min(len(labels), RESAMPLE_NODES)
    samples = np.random.RandomState(0).randint(len(labels), size=(RESAMPLES, size))
    scale = math.sqrt(size / len(labels))
    return {
        model: scale * np.array([METRICS[metric](values[rows], labels[rows]) for rows in samples])
        for model, values in logits.items()
    }


def _around(value: float, draws: np.ndarray, least: float) -> list[float]:
    half = Z * float(draws.std())
    return [max(value - half, least), min(value + half, 1)]


def _wilson(share: float, count: int) -> list[float]:
    half = Z * math.sqrt(share * (1 - share) / count + Z**2 / (4 * count**2))
    return [(share + Z**2 / (2 * count) + side * half) / (1 + Z**2 / count) for side in (-1, 1)]
