"""Scores of logits against labels, quick enough to take at every epoch.

A label may be a class beyond the logits' columns, which the model never saw.
"""

import numpy as np


def accuracy(logits: np.ndarray, labels: np.ndarray) -> float:
    return int(np.count_nonzero(logits.argmax(1) == labels)) / len(labels)


def confusion(logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """True classes down, predicted ones across."""
    size = max(logits.shape[1], labels.max() + 1)
    return np.bincount(labels * size + logits.argmax(1), minlength=size**2).reshape(size, size)


def macro_f1(logits: np.ndarray, labels: np.ndarray) -> float:
    """Over the classes that occur or are predicted."""
    counts = confusion(logits, labels)
    totals = counts.sum(0) + counts.sum(1)
    return float(np.mean(2 * counts.diagonal()[totals > 0] / totals[totals > 0]))


def roc_auc(logits: np.ndarray, labels: np.ndarray) -> float:
    """Each class against the rest, averaged over those that occur; 0.5 if only one does."""
    shifted = logits.astype(np.float64) - logits.max(1, keepdims=True)
    scores = shifted - np.log(np.exp(shifted).sum(1, keepdims=True))
    areas = []
    for label in np.unique(labels[labels < logits.shape[1]]):
        own, others = scores[labels == label, label], np.sort(scores[labels != label, label])
        if len(others):
            beaten = np.searchsorted(others, own, "left") + np.searchsorted(others, own, "right")
            areas.append(beaten.mean() / 2 / len(others))
    return float(np.mean(areas)) if areas else 0.5


METRICS = {"accuracy": accuracy, "macro-f1": macro_f1, "roc-auc": roc_auc}
