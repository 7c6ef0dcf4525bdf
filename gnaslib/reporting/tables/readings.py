from gnaslib.experiments.plan import READINGS, Plan
from gnaslib.experiments.studies import WINNER
from gnaslib.reporting import cells
from gnaslib.reporting.labels import PROTOCOL_TITLES, title
from gnaslib.reporting.scores import on_first_split
from gnaslib.reporting.table import Table

TITLES = {
    "ours": "Our reading",
    "mean": "Mean at a block's output",
    "decay": "Linear weight decay 5e-4",
    "sixty": "A random 60/20/20 split",
}
FIGURES = ("best validation in the search", "test")


def build(plan: Plan) -> Table:
    rows = []
    for reading in READINGS:
        for dataset, protocol in plan.ablated:
            where = {
                "method": TITLES[reading],
                "dataset": f"{title(dataset)}, {PROTOCOL_TITLES[protocol]}",
            }
            found = [{"source": "not run", "text": "does not apply"}] * len(FIGURES)
            if winner := plan.readings(dataset, protocol).get(reading):
                best = cells.best_in_search(plan, winner.parents["search"])
                found = [best, cells.tested(plan, winner, WINNER, on_first_split)]
            rows += [
                where | {"figure": name, **cell} for name, cell in zip(FIGURES, found, strict=True)
            ]
    notes = [
        cells.KEY,
        "All figures are measured. Each is a stage two of "
        f"{plan.config['ablations']['reading_candidates']} random architectures "
        "from the usual pool.",
        "The random split replaces split 0, so it has other validation and test nodes.",
        cells.SMALL_SETS,
    ]
    return Table("Other readings of the paper", cells.frame(rows), ["method", "figure"], notes)
