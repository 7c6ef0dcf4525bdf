"""Each table and figure, and the records that it is made from."""

from collections.abc import Callable, Iterable

from gnaslib.data.catalog import PROTOCOLS
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import STRATEGIES, Plan

PUBLISHED = "published"
Needs = Callable[[Plan], list[Job] | None]


def _accuracies(protocol: str) -> Needs:
    def needs(plan: Plan) -> list[Job] | None:
        return [
            job(dataset, protocol)
            for dataset in plan.datasets(protocol)
            for job in (plan.architecture_search, plan.winner, plan.baselines)
        ] or None

    return needs


def _winners(plan: Plan) -> list[Job] | None:
    jobs = (job for protocol in PROTOCOLS for job in _accuracies(protocol)(plan) or [])
    return [job for job in jobs if job.settings.get("study") != "baselines"] or None


def _readings(plan: Plan) -> list[Job] | None:
    winners = [job for pair in plan.ablated for job in plan.readings(*pair).values()]
    return [*winners, *(job.parents["search"] for job in winners)] or None


def _beside_published(plan: Plan) -> list[Job] | None:
    jobs = [job for protocol in PROTOCOLS for job in _accuracies(protocol)(plan) or []]
    return None if plan.preset == PUBLISHED else jobs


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
    "readings": _readings,
    "fit_scores": lambda plan: plan.fits.tests() or None,
    "fit_ablations": lambda plan: [*plan.fits.studies(), *plan.fits.rivals()] or None,
}
FIGURES: dict[str, Needs] = {
    "figure1": lambda plan: [],
    "figure2": lambda plan: [],
    "figure3": _figure3,
    "figure4": _figure4,
    "figure5": _figure5,
    "smoothing": lambda plan: [plan.smoothing()] if plan.studies_source else None,
    "selection_bias": _selection_bias,
    "headline": _winners,
    "fit_progress": lambda plan: plan.fits.studies() or None,
}
PAGES: dict[str, Needs] = {
    "claims": _claims,
    "provenance": lambda plan: list(plan.paper_jobs.values()),
    "beside_published": _beside_published,
}
ARTEFACTS = TABLES | FIGURES | PAGES
OF_FIT = ("fit_scores", "fit_ablations", "fit_progress")  # the target `fits`; the rest are `all`
# These show a gap for a pending job, as all tables and pages do. Other figures need every job.
WITH_GAPS = (*TABLES, *PAGES, "headline")


def records_of(plan: Plan, name: str) -> list[Job] | None:
    """The jobs that an artefact reads, or None where the plan does not allow it."""
    if (jobs := ARTEFACTS[name](plan)) is None:
        return None
    ready = [job for job in jobs if not plan.is_pending(job)]
    return ready if ready == jobs or (ready and name in WITH_GAPS) else None


def available(plan: Plan, names: Iterable[str], of_fit: bool = False) -> list[str]:
    chosen = (name for name in names if (name in OF_FIT) == of_fit)
    return [name for name in chosen if records_of(plan, name) is not None]
