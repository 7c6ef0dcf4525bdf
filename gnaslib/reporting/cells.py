"""The cells of accuracy tables: each says what it is and which record it comes from."""

import pandas as pd

from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import ranking
from gnaslib.records import Json
from gnaslib.reporting.quoted import Quote
from gnaslib.reporting.scores import SMALL_TEST_SET, Score

COLUMNS = [
    "method",
    "figure",
    "dataset",
    "source",
    "text",
    "mean",
    "interval",
    "runs",
    "depth",
    "record",
]
KEY = (
    "Accuracy in percent. Our cells read: mean ± 95% interval (depth) [runs], retrained on fresh "
    "seeds. Depth counts the layers of the code."
)
SMALL_SETS = (
    f"Where a split has under {SMALL_TEST_SET} test nodes, its interval also covers the draw of "
    "those nodes."
)


def frame(cells: list[Json]) -> pd.DataFrame:
    return pd.DataFrame(cells, columns=COLUMNS)


def measured(score: Score, runs: list[Json], job: Job) -> Json:
    depth, diverged = runs[0]["depth"], sum("failed" in run for run in runs)
    text = f"{score} ({depth}) [{score.runs}]" + (f", {diverged} diverged" if diverged else "")
    return {"source": "measured", "text": text, **vars(score), "depth": depth, "record": job.path}


def best_in_search(plan: Plan, job: Job) -> Json:
    best = ranking(plan.read(job))[0]
    mean, depth = 100 * best["reward"], best["depth"]
    text = f"{mean:.1f} ({depth})"
    return {
        "source": "measured",
        "text": text,
        "mean": mean,
        "runs": 1,
        "depth": depth,
        "record": job.path,
    }


def quoted(quote: Quote) -> Json:
    return {"source": "quoted", "text": quote.text, "mean": quote.mean, "depth": quote.depth}
