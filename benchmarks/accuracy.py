"""Checks on the published accuracies: is a gap to the paper a fault of ours?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gnaslib.data.readers import load_dataset
from gnaslib.engine.model import Runtime
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.studies import WINNER, winner
from gnaslib.jobs.evaluate import baseline_runs
from gnaslib.records import Json
from gnaslib.reporting.quoted import quote
from gnaslib.reporting.scores import score
from gnaslib.search.workers import start_workers
from gnaslib.space.recipe import Recipe
from gnaslib.training.final import Run, train_and_test


def baselines() -> Iterator[Json]:
    """The very runs that table 4 has for these methods, on Cora."""
    settings = Plan("paper").baselines("Cora", "public").settings
    with start_workers(partial(train_and_test, load_dataset("Cora"), Runtime()), 2) as workers:
        for method in ("GCN", "GAT", "APPNP", "GCNII"):
            runs = baseline_runs(settings, method, 0, settings["methods"][method]["runs"])
            for ticket, (_, run) in enumerate(runs):
                workers.submit(ticket, run)
            measured = score([workers.next_finished()[1]["test_accuracy"] for _ in runs])
            published = quote("public", method, "Cora").mean
            yield {
                "Method": method,
                "Published (quoted)": published,
                "Our test mean": str(measured),
            }


def maxima(splits: int = 3) -> Iterator[Json]:
    """Table 6's first runs on Photo again, with the winner's `sage_max` layers changed."""
    plan, dataset = Plan("published"), load_dataset("Photo")
    job = plan.winner("Photo", "random")
    found, runs = (
        winner(plan.read(job.parents["search"]), {})[WINNER],
        plan.read(job).entries[:splits],
    )
    recipe = Recipe(**job.settings["recipe"])

    def row(name: str, results: list[Json]) -> Json:
        return {"`sage_max`": name, "Validation": str(score([r["val_accuracy"] for r in results]))}

    yield row("As found", runs)
    changes: dict[str, Json] = {
        "Without their dropout": {"dropout": 0.0},
        "Replaced by `sage_mean`": {"kind": "sage_mean"},
    }
    for name, change in changes.items():
        layers = (replace(x, **change) if x.kind == "sage_max" else x for x in found.layers)
        program = replace(found, layers=tuple(layers))
        again = (Run(program, recipe, "random", r["split"], r["seed"], test=False) for r in runs)
        yield row(name, [train_and_test(dataset, Runtime(), run) for run in again])
