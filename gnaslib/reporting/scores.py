"""Means with 95% intervals, in percentage points."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from gnaslib.records import Json, Record

SMALL_TEST_SET = 200  # under this many nodes, which ones were drawn matters more than the seed
Z = 1.96


@dataclass(frozen=True)
class Score:
    mean: float
    interval: float  # half its width; NaN where one run leaves it unknown
    runs: int = 0

    def __sub__(self, other: Score) -> Score:
        """The difference of independent scores."""
        return Score(self.mean - other.mean, math.hypot(self.interval, other.interval))

    def __str__(self) -> str:
        if math.isnan(self.mean):
            return "not run"
        known = self.interval > 0 or (self.interval == 0 and self.runs > 1)
        return f"{self.mean:.1f} ± {self.interval:.1f}" if known else f"{self.mean:.1f}"


def score(fractions: Sequence[float]) -> Score:
    """Student's t interval."""
    values, runs = 100 * np.array(fractions), len(fractions)
    spread = (
        stdtrit(runs - 1, 0.975) * values.std(ddof=1) / math.sqrt(runs) if runs > 1 else math.nan
    )
    return Score(float(values.mean()), float(spread), runs)


def test_runs(record: Record, model: str) -> list[Json]:
    return [run for run in record.entries if run["model"] == model and "test_accuracy" in run]


def models_in(record: Record) -> list[str]:
    return list(dict.fromkeys(run["model"] for run in record.entries if "test_accuracy" in run))


def on_first_split(runs: list[Json]) -> Score:
    """Over seeds on split 0, and over the draw of the test nodes too where they are few."""
    runs = [run for run in runs if run["split"] == 0]
    seeds, nodes = score([run["test_accuracy"] for run in runs]), runs[0]["test_nodes"]
    if nodes >= SMALL_TEST_SET:
        return seeds
    share = (seeds.mean / 100 * nodes + Z**2 / 2) / (nodes + Z**2)  # Agresti and Coull
    drawn = 100 * Z * math.sqrt(share * (1 - share) / (nodes + Z**2))
    return Score(seeds.mean, math.hypot(seeds.interval, drawn), seeds.runs)


def over_splits(runs: list[Json]) -> Score:
    """One run on each split."""
    return score([run["test_accuracy"] for run in runs if run["repeat"] == 0])


def clean_score(record: Record, model: str) -> Score:
    """The test score on nodes whose labels no search has seen."""
    random = record.header["settings"]["protocol"] == "random"
    return (over_splits if random else on_first_split)(test_runs(record, model))
