"""Train a logged candidate again, to check a search log."""

from dataclasses import replace
from pathlib import Path

from gnaslib.data.readers import load_dataset
from gnaslib.engine.model import Runtime
from gnaslib.errors import GnasError
from gnaslib.experiments.searches import ranking
from gnaslib.jobs.search import problem_of
from gnaslib.origin import hardware
from gnaslib.records import Json, Record
from gnaslib.search.trial import run_trial


def replay(path: Path, step: int | None) -> Json:
    """Train the candidate of `step`, or the best, for as many epochs as the log says."""
    log = Record.read(path)
    settings = log.header.get("settings", {})
    if "stage" not in settings:
        raise GnasError(f"{path} is not a search log. Give a file from a searches/ folder.")
    if step is not None and not 0 <= step < len(log.entries):
        raise GnasError(f"{path} has the steps 0 to {len(log.entries) - 1}, and not {step}.")
    trial = ranking(log)[0] if step is None else log.entries[step]
    if "repeat_of" in trial:
        trial = log.entries[trial["repeat_of"]]

    runtime = Runtime(settings["device"], settings["backend"])
    runtime.check()
    dataset, problem = load_dataset(log.header["dataset"]), problem_of(log.header)
    candidate = problem.job(problem.parse(trial["code"]), earlier=[])
    candidate = candidate._replace(recipe=replace(problem.recipe, epochs=trial["epochs"]), bar=None)
    result = run_trial(dataset.task(dataset.split(settings["protocol"])), runtime, candidate)
    return {
        "step": trial["step"],
        "code": trial["code"],
        "logged": {key: trial[key] for key in ("reward", "best_epoch")},
        "replayed": {key: result[key] for key in ("reward", "best_epoch")},
        "same_data": dataset.content_hash() == log.header["data"],
        "same_hardware": all(
            o["hardware"] == hardware(runtime.device) for o in log.header["origins"]
        ),
    }
