"""A check on the published accuracies: is a gap to the paper a fault of ours?"""

from collections.abc import Iterator
from dataclasses import replace

from gnaslib.data.readers import load_dataset
from gnaslib.engine.model import Runtime
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.studies import WINNER, winner
from gnaslib.records import Json
from gnaslib.reporting.scores import score
from gnaslib.space.recipe import Recipe
from gnaslib.training.final import Run, train_and_test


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
