"""Read config/baselines.yaml into the settings to try on one dataset and protocol."""

from dataclasses import fields
from itertools import product

from gnaslib.data.catalog import PROTOCOLS, SIXTY
from gnaslib.errors import GnasError
from gnaslib.experiments.config import CONFIG, read_yaml
from gnaslib.records import Json
from gnaslib.space.baselines import BASELINE_VERSION, Baseline
from gnaslib.space.recipe import Recipe

BASELINES = CONFIG / "baselines.yaml"
MODEL_KEYS, RECIPE_KEYS = ({field.name for field in fields(kind)} for kind in (Baseline, Recipe))


def baseline_options(dataset: str, protocol: str, limits: Json) -> dict[str, list[Json]]:
    """For each method, one or more pairs of `model` and `recipe` settings."""
    listed, options = read_yaml(BASELINES), {}
    for method, entries in listed["methods"].items():
        if protocol in entries.get("protocols", (*PROTOCOLS, SIXTY)):
            settings = dict(listed["shared"])
            for scope in ("default", protocol, f"{dataset}/{protocol}"):
                settings |= entries.get(scope, {})
            if unknown := set(settings) - MODEL_KEYS - RECIPE_KEYS - {"weight_decay"}:
                raise GnasError(f"{BASELINES} gives {method} the unknown setting '{min(unknown)}'.")
            grid = [_option(combination, limits) for combination in _combinations(settings)]
            options[method] = grid if limits["tune"] else grid[:1]
    return options


def baseline_settings(methods: Json) -> Json:
    """The settings of a job that trains these methods, each with its `options` and `runs`."""
    return {"study": "baselines", "version": BASELINE_VERSION, "methods": methods}


def _combinations(settings: Json) -> list[Json]:
    lists = (value if isinstance(value, list) else [value] for value in settings.values())
    return [dict(zip(settings, values, strict=True)) for values in product(*lists)]


def _option(settings: Json, limits: Json) -> Json:
    decays = dict.fromkeys(("graph_weight_decay", "linear_weight_decay"), settings["weight_decay"])
    settings = vars(Baseline(settings["model"])) | decays | settings
    for key in ("epochs", "layers", "hidden"):
        settings[key] = min(settings[key], limits[f"max_{key}"] or settings[key])
    return {
        "model": {key: value for key, value in settings.items() if key in MODEL_KEYS},
        "recipe": {key: value for key, value in settings.items() if key in RECIPE_KEYS},
    }
