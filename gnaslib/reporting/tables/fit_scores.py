import pandas as pd

from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.records import Json
from gnaslib.reporting import cells
from gnaslib.reporting.labels import is_synthetic, title
from gnaslib.reporting.quoted import best_published
from gnaslib.reporting.scores import score
from gnaslib.reporting.table import Table

COLUMNS = {
    "MLP": "MLP",
    "GCN": "GCN",
    "Single model": "Best single model",
    "Ensemble": "Chosen model",
}
SPLITS = {"public": "seeds", "full": "splits", "sixty": "60/20/20 splits"}
UNTOUCHED = ("actor", "CS", "Computers")  # no setting of `gnas fit` was tried on them
NOTES = [
    "Test accuracy in percent (ROC AUC where marked), as mean ± 95% interval over the runs. "
    "The last column is quoted; all others are measured.",
    "The ensemble is what `gnas fit` predicts with. Where time allows, its members learn from the "
    "training and validation labels, in folds. The single model, the MLP and the GCN learn from "
    "the training labels alone, so only they compare with published figures like for like.",
    "† The dataset's validation scores shaped the portfolio. Where it has several splits, those "
    "nodes are test nodes of other splits.",
]


def build(plan: Plan) -> Table:
    rows = [row for job in plan.fits.tests() for row in _row(plan, job)]
    return Table(
        "What `gnas fit` scores", pd.DataFrame(rows), ["dataset", "budget"], NOTES, "model"
    )


def _row(plan: Plan, job: Job) -> list[Json]:
    settings, dataset = job.settings, job.dataset
    shaped = dataset not in UNTOUCHED and not is_synthetic(dataset)
    budget = f"{settings['seconds']} s on {settings['cores']} core" + "s" * (settings["cores"] > 1)
    where = {
        "dataset": title(dataset) + ", ROC AUC" * (settings["metric"] == "roc-auc") + " †" * shaped,
        "budget": f"{settings['runs']} {SPLITS[settings['protocol']]}, {budget}",
    }
    found = {}
    for column, name in COLUMNS.items():
        found[column] = cells.NOT_RUN
        if not plan.is_pending(job):
            runs = plan.read(job).entries
            found[column] = cells.of_runs(
                score([r["scores"][name] for r in runs if name in r["scores"]]), job
            )
    found["Best published"] = cells.quoted(best_published(dataset))
    return [where | {"model": column, **cell} for column, cell in found.items()]
