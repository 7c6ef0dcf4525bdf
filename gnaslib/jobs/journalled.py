"""What searches and evaluations share: checked data, a journal, and the record at the end."""

from collections.abc import Iterator
from contextlib import contextmanager

from gnaslib.data.graph import Dataset
from gnaslib.engine.model import Runtime
from gnaslib.errors import GnasError
from gnaslib.experiments.cost import estimate
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.machine import available_mb
from gnaslib.origin import origin
from gnaslib.records import Json, Record
from gnaslib.search.journal import Journal, open_journal


def header_of(plan: Plan, job: Job, dataset: Dataset) -> Json:
    content = dataset.content_hash()
    for parent in job.parents.values():
        if parent.dataset == job.dataset and plan.read(parent).header["data"] != content:
            raise GnasError(
                f"The {job.dataset} files differ from those behind {plan.folder / parent.path}. "
                f"Restore the files, or move {plan.folder} away to start again with the new ones."
            )
    parents = {role: parent.name for role, parent in job.parents.items()}
    described = {"name": job.name, "dataset": job.dataset, "data": content}
    return described | {"settings": job.settings, "parents": parents}


def runtime_of(job: Job, threads: int = 1) -> Runtime:
    runtime = Runtime(job.settings["device"], job.settings["backend"], threads)
    runtime.check()
    return runtime


def share_threads(job: Job, threads: int, trainings: int) -> tuple[int, Runtime]:
    """Workers first, as far as memory allows. The other threads go inside each training."""
    workers = max(1, min(threads, trainings, int(available_mb() // estimate(job).worker_mb)))
    return workers, runtime_of(job, threads // workers)


@contextmanager
def journal_of(plan: Plan, job: Job, header: Json) -> Iterator[Journal]:
    # Snakemake must not know this file: it deletes a failed job's outputs and logs.
    path = plan.folder / "journals" / f"{job.name}.jsonl"
    with open_journal(path, header, origin(runtime_of(job).device)) as journal:
        yield journal


def publish(plan: Plan, job: Job, header: Json, journal: Journal, entries: list[Json]) -> None:
    seconds = round(sum(entry.get("seconds", 0) for entry in entries), 1)
    header = header | {"origins": journal.origins, "seconds": seconds}
    Record(header, entries).write(plan.folder / job.path)
