"""A model of each job's time and memory, from the catalog alone. It reads no clock.

The constants are rounded from `make bench` on one core; other machines differ by a factor or two.
"""

from typing import NamedTuple

from gnaslib.data.catalog import DatasetInfo, lookup
from gnaslib.experiments.job import Job
from gnaslib.records import Json
from gnaslib.space.baselines import CHAINS
from gnaslib.space.codes import KINDS
from gnaslib.space.program import ABLATIONS

PYG_SLOWDOWN = 12
START_SECONDS, START_MB = 5, 900  # for a process that imports PyG and torch's CUDA build
TYPICAL_LAYERS = {1: 28, 2: 16}  # by stage: the layers that run, in a search's average candidate
MOST_LAYERS = 48
STOPPED_SHARE = {1: 0.2, 2: 0.27}  # of the epochs, under early stopping
STOPPING_FROM_NODES = 600  # smaller graphs have too few validation nodes for it
PATIENT_EPOCHS = 800  # how long a baseline with a patience usually trains
DISTINCT_SHARE = 0.85  # the agent repeats candidates towards the end


class Cost(NamedTuple):
    core_seconds: float
    worker_mb: float
    trainings: int  # how many can run side by side

    def memory_mb(self, threads: int) -> int:
        workers = min(threads, self.trainings)
        return round(workers * self.worker_mb + (START_MB if workers > 1 else 0))


def epoch_seconds(info: DatasetInfo, layers: float, hidden: int, fused: bool) -> float:
    panels = max(hidden / 32, 1 if fused else 0.5)
    layer = panels * (info.nodes * (50 + 30 * panels) + (2 * info.edges + info.nodes) * 15)
    nanoseconds = 5e5 + layers * layer + info.feature_entries * panels * 7
    return nanoseconds * 1e-9 * (1 if fused else PYG_SLOWDOWN)


def training_mb(
    info: DatasetInfo, layers: float, hidden: int, fused: bool, attention: bool = True
) -> float:
    edges, width = 2 * info.edges + info.nodes, max(hidden, 32)
    if fused:
        floats = 3 * info.nodes * width + 2 * edges
    else:  # attention in PyG keeps rows for every edge
        floats = (7 * info.nodes + attention * 2 * edges) * width
    return START_MB + (4 * layers * floats + 60 * (info.feature_entries + edges)) / 1e6


def parsing_mb(dataset: str) -> int:
    info = lookup(dataset)
    return round(START_MB + 150 * (info.feature_entries + info.edges) / 1e6)


def _baseline_layers(model: Json) -> float:
    """How many of a stack's layers would cost as much."""
    layers: float = model["layers"]
    branched = 2 + (layers - 2) * (layers - 1) / 2
    others = {"mlp": 0.3, "incepgcn": branched, "gcnii_variant": 1.6 * layers}
    return others.get(model["model"], layers)


def _baseline_epoch_seconds(info: DatasetInfo, model: Json) -> float:
    layers = _baseline_layers(model)
    if model["model"] in CHAINS:  # with no attention, a layer costs less than a random candidate's
        return 0.7 * epoch_seconds(info, layers, model["hidden"], fused=True)
    products, per_edge = {
        "gat": (model["heads"] + model["output_heads"], 50),
        "appnp": (model["hops"], 8),
    }.get(model["model"], (layers, 12))
    sparse = 17 * info.feature_entries + products * (4e5 + per_edge * (2 * info.edges + info.nodes))
    dense = info.nodes * (400 + max(layers - 2, 0) * 0.2 * model["hidden"] ** 2)
    return (sparse + dense) * 1e-9


def _baseline_mb(info: DatasetInfo, model: Json) -> float:
    width, fused = model["hidden"] * model["heads"], model["model"] in CHAINS
    return training_mb(info, _baseline_layers(model), width, fused, model["model"] == "gat")


def baseline_run_seconds(dataset: str, option: Json) -> float:
    epochs = min(option["recipe"]["epochs"], PATIENT_EPOCHS)
    return epochs * _baseline_epoch_seconds(lookup(dataset), option["model"])


def estimate(job: Job) -> Cost:
    info, settings = lookup(job.dataset), job.settings
    if job.folder == "datasets":
        return Cost(START_SECONDS, parsing_mb(job.dataset), 1)
    if job.folder == "fits":
        cores = settings["cores"]
        seconds = settings["runs"] * settings["seconds"] * cores
        return Cost(seconds, training_mb(info, TYPICAL_LAYERS[2], 128, fused=True), cores)
    if settings.get("study") == "baselines":
        return _baselines(job)
    fused, epochs = settings["backend"] == "fused", settings["recipe"]["epochs"]
    layers: float
    if job.folder == "searches":
        hidden, deepest = settings["hidden"], MOST_LAYERS
        layers, side_by_side = TYPICAL_LAYERS[settings["stage"]], settings["lag"]
        trainings = settings["budget"] * (1 if settings["agent"] is None else DISTINCT_SHARE)
        if settings["early_stopping"] and info.nodes > STOPPING_FROM_NODES:
            epochs *= STOPPED_SHARE[settings["stage"]]
    else:
        depths = settings.get("depths", [])
        hidden, deepest = job.parents["search"].settings["hidden"], max([MOST_LAYERS, *depths])
        layers = sum(depths) / len(depths) if depths else TYPICAL_LAYERS[1]
        models = {
            "components": len(ABLATIONS),
            "selection": settings.get("candidates", 0),
            "depths": len(depths) * (len(KINDS) + 1),
            "smoothing": 3,
        }.get(settings["study"], 1)
        trainings = side_by_side = models * len(settings["runs"])
    seconds = START_SECONDS + trainings * epochs * epoch_seconds(info, layers, hidden, fused)
    return Cost(seconds, training_mb(info, deepest, hidden, fused), side_by_side)


def _baselines(job: Job) -> Cost:
    seconds, memory, runs = float(START_SECONDS), 0.0, 0
    for method in job.settings["methods"].values():
        options = method["options"]
        each = [baseline_run_seconds(job.dataset, option) for option in options]
        seconds += sum(each) * ((len(options) > 1) + len(method["runs"]) / len(options))
        memory = max(memory, *(_baseline_mb(lookup(job.dataset), o["model"]) for o in options))
        runs += len(method["runs"])
    return Cost(seconds, memory, runs)
