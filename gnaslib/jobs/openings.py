"""Searches that differ only in strategy or budget open with the same random candidates."""

from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.records import Json
from gnaslib.search.dqn import exploration
from gnaslib.search.journal import Journal


def borrow_opening(plan: Plan, job: Job, journal: Journal) -> None:
    """Copy the trials that a finished search has already trained. They cost this one no time."""
    for other in plan.jobs.values():
        if _problem(other) != _problem(job) or not plan.is_finished(other):
            continue
        log, done = plan.read(other), {trial["step"] for trial in journal.entries}
        for trial in log.entries[: min(_random_steps(job), _random_steps(other))]:
            if trial["step"] not in done:
                trial.pop("agent_loss", None)
                free = {"seconds": 0.0} if "seconds" in trial else {}
                journal.append(trial | free, log.header["origins"][-1])


def _problem(job: Job) -> Json:
    """All that decides a trial's result, given the trials before it."""
    parents = {role: parent.name for role, parent in job.parents.items()}
    return job.settings | dict.fromkeys(("strategy", "agent", "budget")) | {"parents": parents}


def _random_steps(job: Job) -> int:
    budget, agent = job.settings["budget"], job.settings["agent"]
    share = agent["explore_share"] if agent else 1
    return sum(exploration(step, budget, share) == 1 for step in range(budget))
