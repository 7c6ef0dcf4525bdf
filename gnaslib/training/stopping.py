"""End a search's candidate once it stops making progress. Final evaluations never use this.

`benchmarks/stopping.py` replays recorded curves through the rule, and docs/performance.md says
what it saves and what it misses.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

PATIENCE = 15
CONTENDER_PATIENCE = 50
LOSS_DROP = 0.05  # a slow learner's loss keeps falling while its accuracy stands still
CONTENDER_QUANTILE, CONTENDER_MARGIN = 0.9, 0.01
# On fewer nodes accuracy moves in rare jumps, and the rule would drop the best candidates.
MIN_VALIDATION_NODES = 200


class Epoch(NamedTuple):
    """Scores on the validation nodes."""

    score: float  # accuracy, unless the task names another metric
    loss: float


def contender_bar(rewards: Sequence[float]) -> float:
    """The accuracy from which a candidate might win, given the earlier candidates' rewards."""
    return float(np.quantile(rewards, CONTENDER_QUANTILE)) - CONTENDER_MARGIN if rewards else 0.0


class EarlyStopping:
    """Progress is a new best accuracy, or a loss clearly under that of the last such drop."""

    def __init__(
        self, bar: float, patiences: tuple[int, int] = (PATIENCE, CONTENDER_PATIENCE)
    ) -> None:
        self.bar, self.patiences = bar, patiences
        self.best, self.loss, self.idle = 0.0, math.inf, 0

    def __call__(self, epoch: Epoch) -> bool:
        self.idle += 1
        if epoch.score > self.best:
            self.best, self.idle = epoch.score, 0
        if epoch.loss < self.loss * (1 - LOSS_DROP):
            self.loss, self.idle = epoch.loss, 0
        return self.idle >= self.patiences[self.best >= self.bar]
