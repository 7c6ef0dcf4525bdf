from collections.abc import Iterator

from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import STRATEGIES, Plan
from gnaslib.experiments.studies import WINNER
from gnaslib.records import Json
from gnaslib.reporting import cells
from gnaslib.reporting.labels import PROTOCOL_TITLES, STRATEGY_TITLES, caveats, title
from gnaslib.reporting.scores import on_first_split
from gnaslib.reporting.table import Table
from gnaslib.space.program import ABLATIONS


def build(plan: Plan) -> Table:
    rows = [
        {"dataset": f"{title(dataset)}, {PROTOCOL_TITLES[protocol]}", **cell}
        for dataset, protocol in plan.ablated
        for cell in _column(plan, dataset, protocol)
    ]
    notes = [
        cells.KEY,
        "All figures are measured. The three stage-two searches share one pool of blocks.",
        f"The last rows retrain the winner of '{STRATEGY_TITLES[plan.strategy]}' with one part "
        "left out (alpha = 0; beta = 1; residual inputs replaced by direct ones). "
        "They involve no new search, and a winner that never used a part scores the same.",
        cells.SMALL_SETS,
    ]
    return Table("Ablations", cells.frame(rows), ["method", "figure"], notes + caveats(plan))


def _column(plan: Plan, dataset: str, protocol: str) -> Iterator[Json]:
    def tested(job: Job, model: str) -> Json:
        return {"figure": "test", **cells.tested(plan, job, model, on_first_split)}

    for strategy in STRATEGIES:
        method = {"method": STRATEGY_TITLES[strategy]}
        best = cells.best_in_search(plan, plan.architecture_search(dataset, protocol, strategy))
        yield method | {"figure": "best validation in the search", **best}
        yield method | tested(plan.winner(dataset, protocol, strategy), WINNER)
    for part in ABLATIONS:
        method = {"method": f"Without {part.replace('_', ' ')}"}
        yield method | tested(plan.components(dataset, protocol), part)
