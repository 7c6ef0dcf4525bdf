"""Run, or resume, one evaluation: a study's models or the baselines, run by run."""

from collections.abc import Callable
from functools import partial

from gnaslib.data.graph import Dataset
from gnaslib.experiments.job import PROTOCOL_VERSION, Job
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.studies import STUDIES
from gnaslib.hashing import derive_seed, digest
from gnaslib.jobs.journalled import header_of, journal_of, publish, share_threads
from gnaslib.jobs.progress import Progress
from gnaslib.records import Json, Record
from gnaslib.search.journal import Journal
from gnaslib.search.workers import start_workers
from gnaslib.space.baselines import Baseline
from gnaslib.space.program import Program
from gnaslib.space.recipe import Recipe
from gnaslib.training.final import Run, train_and_test

LabelledRuns = list[tuple[Json, Run]]  # with the fields that the record shows for each


def evaluate(plan: Plan, job: Job, dataset: Dataset, threads: int) -> None:
    header = header_of(plan, job, dataset)
    with journal_of(plan, job, header) as journal:
        run_all = partial(_run_all, plan, job, dataset, threads, journal)
        if job.settings["study"] == "baselines":
            entries = _baselines(job.settings, run_all)
        else:
            entries = run_all(_study(job.settings, plan.read(job.parents["search"])))
        publish(plan, job, header, journal, entries)


def _runs(
    settings: Json, fields: Json, model: Program | Baseline, recipe: Json, runs: list[list[int]]
) -> LabelledRuns:
    """Every model meets the same splits and seeds, none of which a search has used."""
    shared = Run(
        model, Recipe(**recipe), settings["protocol"], 0, 0, energy=settings["study"] == "smoothing"
    )
    return [
        (
            fields | {"split": split, "repeat": repeat},
            shared._replace(
                split=split, seed=derive_seed(settings["seed"], "final", split, repeat)
            ),
        )
        for split, repeat in runs
    ]


def _study(settings: Json, log: Record) -> LabelledRuns:
    runs: LabelledRuns = []
    for label, program in STUDIES[settings["study"]](log, settings).items():
        recipe = settings["recipe"] | settings.get("recipe_changes", {}).get(label, {})
        runs += _runs(settings, {"model": label}, program, recipe, settings["runs"])
    return runs


def _baseline_runs(settings: Json, method: str, index: int, runs: list[list[int]]) -> LabelledRuns:
    option = settings["methods"][method]["options"][index]
    model = Baseline(**option["model"]).lowered()
    return _runs(settings, {"model": method, "option": index}, model, option["recipe"], runs)


def _baselines(settings: Json, run_all: Callable[[LabelledRuns], list[Json]]) -> list[Json]:
    methods = settings["methods"]

    # Repeat -1 is a seed of its own, so that no final run was also the one that won.
    tuning = run_all(
        [
            (fields, run._replace(test=False))
            for method in methods
            if len(methods[method]["options"]) > 1
            for index in range(len(methods[method]["options"]))
            for fields, run in _baseline_runs(settings, method, index, [[0, -1]])
        ]
    )
    final: LabelledRuns = []
    for method in methods:
        tried = [entry for entry in tuning if entry["model"] == method]
        best = max(tried, key=lambda entry: entry["val_accuracy"], default={"option": 0})
        final += _baseline_runs(settings, method, best["option"], methods[method]["runs"])
    return tuning + run_all(final)


def _run_all(
    plan: Plan, job: Job, dataset: Dataset, threads: int, journal: Journal, runs: LabelledRuns
) -> list[Json]:
    """The entry of each run, from the journal, from an earlier record, or by training."""
    context = (
        PROTOCOL_VERSION,
        dataset.content_hash(),
        job.settings["device"],
        job.settings["backend"],
    )
    keys = [digest(context, run.model.key, run.recipe.to_json(), run[2:]) for _, run in runs]
    results = {entry["key"]: entry for entry in journal.entries}

    # After a change to one baseline, or to the number of runs, most runs are still the same.
    for path in sorted((plan.folder / job.folder).glob(f"{job.label}-*.jsonl")):
        earlier = Record.read(path)
        for entry in earlier.entries:
            if entry["key"] in keys and entry["key"] not in results:
                results[entry["key"]] = entry
                journal.append(entry, earlier.header["origins"][-1])

    missing = list(
        {key: run for key, (_, run) in zip(keys, runs, strict=True) if key not in results}.items()
    )
    if missing:
        progress = Progress(job.label, len(keys), len(keys) - len(missing))
        count, runtime = share_threads(job, threads, len(missing))
        with start_workers(partial(train_and_test, dataset, runtime), count) as workers:
            for ticket, (_, run) in enumerate(missing):
                workers.submit(ticket, run)
            for _ in missing:
                ticket, result = workers.next_finished()
                key, run = missing[ticket]
                results[key] = {"key": key, "seed": run.seed, **result}
                journal.append(results[key])
                progress.update(progress.done + 1)
    return [results[key] | fields for key, (fields, _) in zip(keys, runs, strict=True)]
