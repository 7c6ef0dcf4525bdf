"""Merge a preset with the user's overrides, and check the result."""

import math
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, ValidationError

from gnaslib.data.catalog import lookup
from gnaslib.errors import GnasError
from gnaslib.files import ROOT
from gnaslib.records import Json

CONFIG = ROOT / "config"
PORTFOLIO = CONFIG / "portfolio.yaml"
BASE_PRESET = "paper"


@cache
def read_yaml(path: Path) -> Json:
    """The caller must not change what it gets."""
    try:
        return yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise GnasError(f"{path} is not valid YAML: {error}") from error


def preset_names() -> list[str]:
    return sorted(path.stem for path in (CONFIG / "presets").glob("*.yaml"))


def preset_files(preset: str) -> list[Path]:
    if preset not in preset_names():
        raise GnasError(f"Unknown preset '{preset}'. Use one of: {', '.join(preset_names())}.")
    return [CONFIG / "presets" / f"{name}.yaml" for name in dict.fromkeys([BASE_PRESET, preset])]


def load_config(preset: str, overrides: Json | None = None) -> Json:
    config: Json = {}
    for layer in (*map(read_yaml, preset_files(preset)), overrides or {}, {"preset": preset}):
        config = _merged(config, layer)
    schema = read_yaml(ROOT / "workflow" / "schemas" / "config.schema.yaml")
    for error in Draft202012Validator(schema).iter_errors(config):
        raise GnasError(_explain(error))
    return _merged(config, _canonical_names(config))


def _merged(base: Any, override: Any) -> Any:
    if isinstance(base, dict) and isinstance(override, dict):
        return base | {key: _merged(base.get(key), value) for key, value in override.items()}
    if isinstance(base, list) and isinstance(override, list) and base:
        return [_merged(base[0], value) for value in override]
    # Snakemake passes nested `--config` values as text, and YAML reads 5e-4 as text.
    if isinstance(override, str) and not isinstance(base, str):
        with suppress(yaml.YAMLError):
            override = yaml.safe_load(override)
    if isinstance(base, float) and type(override) in (str, int):
        with suppress(ValueError):  # 0 and 0.0 must give one name; the schema refuses other text
            return float(override) if math.isfinite(float(override)) else override
    return override


def _canonical_names(config: Json) -> Json:
    def names(given: list[str]) -> list[str]:
        return list(dict.fromkeys(lookup(name).name for name in given))

    source = lookup(config["search"]["source"])
    if not {"public", "full"} <= set(source.protocols):
        raise GnasError(
            f"search.source is {source.name}, which has no public split. Use a citation graph."
        )
    budgets = {lookup(name).name: n for name, n in config["search"]["architectures_on"].items()}
    return {
        "datasets": names(config["datasets"]),
        "search": {"source": source.name, "architectures_on": budgets},
        "fits": {
            part: [row | {"dataset": lookup(row["dataset"]).name} for row in rows]
            for part, rows in config["fits"].items()
        },
        "ablations": {"datasets": names(config["ablations"]["datasets"])},
    }


def _explain(error: ValidationError) -> str:
    path = [str(part) for part in error.absolute_path]
    if error.validator != "additionalProperties":
        return f"The setting {'.'.join(path)} is wrong: {error.message}. See config/README.md."
    known = list(error.schema["properties"])
    unknown = next(str(key) for key in error.instance if key not in known)
    close = get_close_matches(unknown, known, 1)
    fix = f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(known)}."
    return f"Unknown config key '{'.'.join([*path, unknown])}'. {fix}"
