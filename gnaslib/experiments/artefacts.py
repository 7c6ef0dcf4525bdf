"""Each table and figure, and the records that it is made from."""

from collections.abc import Callable

from gnaslib.data.catalog import PROTOCOLS
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import STRATEGIES, Plan

# The jobs that an artefact reads, or None where the chosen datasets do not allow it.
Needs = Callable[[Plan], list[Job] | None]


def _accuracies(protocol: str) -> Needs:
    def needs(plan: Plan) -> list[Job] | None:
        return [
            job(dataset, protocol)
            for dataset in plan.datasets(protocol)
            for job in (plan.architecture_search, plan.winner, plan.baselines)
        ] or None

    return needs


def _ablations(plan: Plan) -> list[Job] | None:
    jobs = [plan.components(*pair) for pair in plan.ablated]
    for job in (plan.architecture_search, plan.winner):
        jobs += [job(*pair, strategy) for pair in plan.ablated for strategy in STRATEGIES]
    return jobs or None


def _figure3(plan: Plan) -> list[Job]:
    winners = (plan.architecture_search(dataset, "full") for dataset in plan.datasets("public"))
    return [plan.block_search(), *winners]


def _figure4(plan: Plan) -> list[Job] | None:
    return [plan.depths()] if plan.studies_source else None


def _figure5(plan: Plan) -> list[Job] | None:
    jobs = [job for strategy in STRATEGIES for job in plan.progressions(strategy)]
    return jobs if plan.studies_source else None


def _selection_bias(plan: Plan) -> list[Job] | None:
    jobs = (plan.architecture_search, plan.selection)
    return [job(*pair) for pair in plan.ablated for job in jobs] or None


def _claims(plan: Plan) -> list[Job]:
    sources = (*map(_accuracies, PROTOCOLS), _figure4, _figure5)
    return [job for needs in sources for job in needs(plan) or []]


TABLES: dict[str, Needs] = {
    "table3": lambda plan: [plan.statistics(dataset) for dataset in plan.datasets()],
    "table4": _accuracies("public"),
    "table5": _accuracies("full"),
    "table6": _accuracies("random"),
    "ablations": _ablations,
}
FIGURES: dict[str, Needs] = {
    "figure1": lambda plan: [],
    "figure2": lambda plan: [],
    "figure3": _figure3,
    "figure4": _figure4,
    "figure5": _figure5,
    "smoothing": lambda plan: [plan.smoothing()] if plan.studies_source else None,
    "selection_bias": _selection_bias,
}
PAGES: dict[str, Needs] = {
    "claims": _claims,
    "provenance": lambda plan: list(plan.jobs.values()),
}
ARTEFACTS = TABLES | FIGURES | PAGES
