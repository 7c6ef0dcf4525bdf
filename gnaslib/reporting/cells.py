"""The cells of accuracy tables: each says what it is and which record it comes from."""

from collections.abc import Callable

import pandas as pd

from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import ranking
from gnaslib.records import Json
from gnaslib.reporting.quoted import Quote
from gnaslib.reporting.scores import SMALL_TEST_SET, Score, test_runs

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
NOT_RUN = {"source": "not run", "text": "not run"}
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


def tested(plan: Plan, job: Job, model: str, summarise: Callable[[list[Json]], Score]) -> Json:
    if plan.is_pending(job):
        return NOT_RUN
    runs = test_runs(plan.read(job), model)
    score, depth, diverged = summarise(runs), runs[0]["depth"], sum("failed" in run for run in runs)
    text = f"{score} ({depth}) [{score.runs}]" + (f", {diverged} diverged" if diverged else "")
    return {"source": "measured", "text": text, **vars(score), "depth": depth, "record": job.path}


def of_runs(score: Score, job: Job) -> Json:
    text = f"{score} [{score.runs}]"
    return {"source": "measured", "text": text, **vars(score), "record": job.path}


def best_in_search(plan: Plan, job: Job) -> Json:
    if plan.is_pending(job):
        return NOT_RUN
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
