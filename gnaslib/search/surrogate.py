"""Predict the reward of untried codes from those tried, with a Gaussian process."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import linalg, special, stats

from gnaslib.space.spaces import Code, Space

NOISE = 0.1  # the share of a reward's variance that is luck
REACH = 0.35  # of the distance between two random codes: how far a reward tells about another


class Embedding:
    """Codes as vectors whose squared distance counts the fields in which they differ.

    Ordered options differ by their distance, so that the two ends count as two fields.
    """

    def __init__(self, space: Space) -> None:
        self.tables: list[list[np.ndarray]] = [
            [
                np.tri(size, size - 1, -1) * (2 / max(size - 1, 1)) ** 0.5
                if ordered
                else np.eye(size) * 0.5**0.5
                for size, ordered in zip(space.field_sizes(at), space.ordered(at), strict=True)
            ]
            for at in range(space.max_length)
        ]
        # Between two random codes of the shortest length.
        self.spread = sum(
            2 * table.var(0).sum() for table in chain(*self.tables[: space.min_length])
        )

    def __call__(self, codes: Sequence[Code]) -> np.ndarray:
        columns = []
        for position, tables in enumerate(self.tables):
            present = np.array([len(code) > position for code in codes])
            options = np.zeros((len(codes), len(tables)), int)
            if present.any():
                options[present] = [code[position] for code in codes if len(code) > position]
            columns += [table[options[:, i]] * present[:, None] for i, table in enumerate(tables)]
        return np.hstack(columns) / (REACH * self.spread) ** 0.5


def expected_improvement(
    tried: np.ndarray, rewards: Sequence[float], new: np.ndarray
) -> np.ndarray:
    """Over the best predicted reward. Rewards count by rank, so a diverged one weighs little."""
    ranks = special.ndtri((stats.rankdata(rewards) - 0.5) / len(rewards))
    factor = linalg.cholesky(_kernel(tried, tried) + NOISE * np.eye(len(tried)), lower=True)
    weights, across = linalg.cho_solve((factor, True), ranks), _kernel(tried, new)
    explained = np.square(linalg.solve_triangular(factor, across, lower=True)).sum(0)
    spread = np.sqrt(1 - explained)
    lead = (weights @ across - (ranks - NOISE * weights).max()) / spread
    return spread * (lead * special.ndtr(lead) + np.exp(-(lead**2) / 2) / (2 * np.pi) ** 0.5)


def _kernel(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    distances = np.square(a).sum(1)[:, None] + np.square(b).sum(1) - 2 * a @ b.T
    return np.exp(-distances / 4)
