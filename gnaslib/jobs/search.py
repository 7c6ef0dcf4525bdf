"""Run, or resume, one search of either stage."""

from functools import partial

from gnaslib.data.graph import Dataset
from gnaslib.errors import GnasError
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import extras_of, pool_of, space_of
from gnaslib.hashing import derive_seed
from gnaslib.jobs.journalled import header_of, journal_of, publish, share_threads
from gnaslib.jobs.openings import borrow_opening
from gnaslib.jobs.progress import Progress
from gnaslib.records import Json
from gnaslib.search.dqn import AgentSettings, Dqn
from gnaslib.search.scheduler import run_search
from gnaslib.search.strategy import RandomSearch, Strategy
from gnaslib.search.trial import ModelProblem, run_trial
from gnaslib.search.workers import start_workers
from gnaslib.space.codes import format_block
from gnaslib.space.recipe import Recipe


def problem_of(header: Json) -> ModelProblem:
    settings = header["settings"]
    return ModelProblem(
        space=space_of(header),
        recipe=Recipe(**settings["recipe"]),
        hidden=settings["hidden"],
        lam=settings["lambda"],
        # Strategies share a seed, so a candidate scores the same whichever proposes it.
        seed=derive_seed(
            settings["seed"], settings.get("repeat", 0), header["dataset"], settings["protocol"]
        ),
        early_stopping=settings["early_stopping"],
        extras=extras_of(settings),
    )


def strategy_of(settings: Json, problem: ModelProblem) -> Strategy:
    shared = problem.space, settings["budget"], problem.seed
    if settings["strategy"] == "random":
        return RandomSearch(*shared)
    return Dqn(*shared, AgentSettings(**settings["agent"]), settings["strategy"] == "dqn_unbiased")


def search(plan: Plan, job: Job, dataset: Dataset, threads: int) -> None:
    settings, header = job.settings, header_of(plan, job, dataset)
    if "pool" in job.parents:
        pool = pool_of(plan.read(job.parents["pool"]), settings["pool"])
        header["pool"] = [format_block(block) for block in pool]
    problem, task = problem_of(header), dataset.task(dataset.split(settings["protocol"]))
    count, runtime = share_threads(job, threads, min(settings["lag"], settings["budget"]))
    with (
        journal_of(plan, job, header) as journal,
        start_workers(partial(run_trial, task, runtime), count) as workers,
    ):
        borrow_opening(plan, job, journal)
        progress = Progress(job.label, settings["budget"], len(journal.entries))
        trials, best = [], 0.0
        for trial in run_search(
            strategy_of(settings, problem), problem, workers, journal, settings["lag"]
        ):
            trials.append(trial)
            best = max(best, trial["reward"])
            progress.update(len(journal.entries), f"best validation {best:.1%}")
        if all("failed" in trial or "repeat_of" in trial for trial in trials):
            raise GnasError(f"Every candidate of {job.label} diverged. Lower the learning rate.")
        publish(plan, job, header, journal, trials)
