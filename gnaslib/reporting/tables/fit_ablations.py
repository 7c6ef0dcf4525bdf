from collections.abc import Iterator

from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.records import Json
from gnaslib.reporting import cells
from gnaslib.reporting.labels import FIT_STRATEGY_TITLES, title
from gnaslib.reporting.scores import over_splits, score
from gnaslib.reporting.table import Table

CHOICES = {
    "plain": "single, by the plain score",
    "smooth": "single, by the smooth score",
    "single": "single, after retraining",
    "unfolded": "ensemble, without retraining",
    "ensemble": "ensemble, on folds",
}
NOTES = [
    "All figures are measured on a half of the validation nodes that no search saw; the other "
    "half validated. Cells read: mean accuracy in percent ± 95% interval [runs]. All rows of a "
    "column share their nodes, so they differ by less chance than their intervals suggest.",
    "Baselines have their published settings, or else are tuned on the first split.",
    "Only the ensemble on folds learns from validation labels. The three searches have equal time, "
    "and the same retraining and ensembling.",
    "A gain is what a part adds, in points of the smooth score, to the best finalist that has it: "
    "both are retrained on fresh seeds. Its runs are those in which some finalist had the part. "
    "A part that the search leaves out is added to the best finalist that it changes.",
]


def build(plan: Plan) -> Table:
    studies = [job for job in plan.fits.studies() if not plan.is_pending(job)]
    parts = dict.fromkeys(
        part for job in studies for run in plan.read(job).entries for part in run["parts"]
    )
    rows = [row for job in plan.fits.rivals() for row in _baselines(plan, job)]
    rows += [row for job in plan.fits.studies() for row in _search(plan, job)]
    rows += [
        row
        for job in plan.fits.studies()
        if job.settings["strategy"] == "default"
        for row in _gains(plan, job, sorted(parts))
    ]
    return Table(
        "What each part of `gnas fit` adds", cells.frame(rows), ["method", "figure"], NOTES
    )


def _baselines(plan: Plan, job: Job) -> Iterator[Json]:
    for method in job.settings["methods"]:
        cell = cells.tested(plan, job, method, over_splits)
        text = cell["text"].replace(f" ({cell.get('depth')})", "")
        yield {
            "dataset": title(job.dataset),
            "method": "Baseline",
            "figure": method,
            **cell,
            "text": text,
        }


def _search(plan: Plan, job: Job) -> Iterator[Json]:
    strategy = job.settings["strategy"]
    for key in CHOICES if strategy == "default" else ("single", "ensemble"):
        where = {"method": FIT_STRATEGY_TITLES[strategy], "figure": CHOICES[key]}
        yield where | _cell(plan, job, "scores", key)


def _gains(plan: Plan, job: Job, parts: list[str]) -> Iterator[Json]:
    for part in parts:
        yield {"method": "Gain from", "figure": part.lower()} | _cell(plan, job, "parts", part)


def _cell(plan: Plan, job: Job, group: str, key: str) -> Json:
    cell: Json = cells.NOT_RUN
    if not plan.is_pending(job):
        values = [run[group][key] for run in plan.read(job).entries if key in run[group]]
        unused = {"source": "measured", "text": "in no finalist", "record": job.path}
        cell = cells.of_runs(score(values), job) if values else unused
    return {"dataset": title(job.dataset), **cell}
