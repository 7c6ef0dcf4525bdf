"""What tables 4, 5 and 6 share: DeepGNAS beside the baselines, quoted and measured."""

from collections.abc import Callable, Iterator

from gnaslib.experiments.plan import Plan
from gnaslib.experiments.studies import WINNER
from gnaslib.records import Json
from gnaslib.reporting import cells
from gnaslib.reporting.labels import caveats, title
from gnaslib.reporting.quoted import quote, quoted_methods
from gnaslib.reporting.scores import Score
from gnaslib.reporting.table import Table

Summaries = dict[str, Callable[[list[Json]], Score]]  # a row's label, and how it sums up the runs
SOURCES = (
    "Rows marked quoted are the paper's figures; all others are our measurements. "
    "A method with only a quoted row was not run."
)


def comparison(
    plan: Plan, protocol: str, heading: str, summaries: Summaries, notes: list[str]
) -> Table:
    rows = [
        {"dataset": title(dataset), **cell}
        for dataset in plan.datasets(protocol)
        for cell in _column(plan, dataset, protocol, summaries)
    ]
    notes = [cells.KEY, SOURCES, *notes, *caveats(plan)]
    return Table(heading, cells.frame(rows), ["method", "figure"], notes)


def _column(plan: Plan, dataset: str, protocol: str, summaries: Summaries) -> Iterator[Json]:
    baselines, winner = plan.baselines(dataset, protocol), plan.winner(dataset, protocol)
    any_run = not all(plan.is_pending(plan.baselines(d, protocol)) for d in plan.datasets(protocol))
    trained = dict.fromkeys(baselines.settings["methods"] if any_run else (), baselines)
    trained[WINNER] = winner
    methods = dict.fromkeys([*trained, *quoted_methods(protocol)])
    for method in sorted(methods, key=lambda method: method == WINNER):
        if method in quoted_methods(protocol):
            cell = cells.quoted(quote(protocol, method, dataset))
            yield {"method": method, "figure": "paper (quoted)", **cell}
        if method == WINNER and protocol != "random":
            cell = cells.best_in_search(plan, plan.architecture_search(dataset, protocol))
            yield {"method": method, "figure": "best validation in the search", **cell}
        if job := trained.get(method):
            for figure, summarise in summaries.items():
                yield {
                    "method": method,
                    "figure": figure,
                    **cells.tested(plan, job, method, summarise),
                }
