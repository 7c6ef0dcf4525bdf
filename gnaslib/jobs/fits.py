"""Run, or resume, `gnas fit` on each split of a dataset."""

import tempfile
import time
from pathlib import Path

from gnaslib.data.catalog import HELD_BACK
from gnaslib.data.graph import Dataset
from gnaslib.engine.fused.model import compiled_walk
from gnaslib.errors import GnasError
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.fitting.pyg_data import from_split
from gnaslib.fitting.run import Fit
from gnaslib.fitting.settings import Settings
from gnaslib.jobs.fit_study import study
from gnaslib.jobs.journalled import header_of, journal_of, publish
from gnaslib.jobs.progress import Progress
from gnaslib.records import Json


def measure_fit(plan: Plan, job: Job, dataset: Dataset, threads: int) -> None:
    settings, header = job.settings, header_of(plan, job, dataset)
    if threads < settings["cores"]:
        raise GnasError(f"{job.label} is timed on {settings['cores']} cores. Give it as many.")
    compiled_walk()  # once on a machine, so it is no part of a run's time
    with journal_of(plan, job, header) as journal:
        progress = Progress(job.label, settings["runs"], len(journal.entries))
        for split in range(len(journal.entries), settings["runs"]):
            with tempfile.TemporaryDirectory() as folder:
                result = _run(settings, dataset, split, Path(folder))
            journal.append({"split": split, **result})
            progress.update(split + 1)
        publish(plan, job, header, journal, journal.entries)


def _run(settings: Json, dataset: Dataset, split: int, folder: Path) -> Json:
    start, cores, metric = time.time(), settings["cores"], settings["metric"]
    chosen = Settings(
        settings["seconds"], None, settings["strategy"], metric, settings["seed"] + split
    )
    fit = Fit(from_split(dataset, dataset.split(settings["protocol"], split)), chosen)
    if settings["protocol"].endswith(HELD_BACK):
        result = study(fit, folder, start, cores)
    else:
        model = fit.run(folder, start, cores, processes=True, overwrite=False)
        result = {key: model.summary[key] for key in ("validation", "folded", "trials")} | {
            "scores": {
                name: round(s[metric], 6) for name, s in model.summary["test"]["scores"].items()
            },
            "single": model.best.candidate.to_json(),
        }
    return result | {"seconds": round(cores * (time.time() - start), 1)}
