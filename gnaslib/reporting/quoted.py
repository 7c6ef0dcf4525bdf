"""The paper's figures, and others', from config/quoted.yaml."""

import re
from typing import NamedTuple

from gnaslib.experiments.config import CONFIG, read_yaml

QUOTED = CONFIG / "quoted.yaml"
CELL = re.compile(r"(?P<mean>[\d.]+)(?: ± [\d.]+)?(?: \((?P<depth>\d+)\))?")
ABSENT = {"lost": "lost from our copy", "-": "not in the paper"}


class Quote(NamedTuple):
    text: str  # as printed, or why there is no figure
    mean: float | None = None
    depth: int | None = None


def quoted_methods(protocol: str) -> list[str]:
    return list(read_yaml(QUOTED)[protocol]["methods"])


def quote(protocol: str, method: str, dataset: str) -> Quote:
    table = read_yaml(QUOTED)[protocol]
    cells = dict(zip(table["datasets"], table["methods"][method], strict=True))
    text = cells.get(dataset, "-")
    if not (cell := CELL.fullmatch(text)):
        return Quote(ABSENT[text])

    return Quote(text, float(cell["mean"]), int(cell["depth"]) if cell["depth"] else None)


def best_published(dataset: str) -> Quote:
    """The best figure that we found anywhere, on the splits that `gnas fit` is tested on."""
    mean, method = read_yaml(QUOTED)["best_published"].get(dataset, (None, None))
    return Quote(f"{mean} ({method})", mean) if mean else Quote("none")


def quoted_counts(dataset: str) -> list[int] | None:
    return read_yaml(QUOTED)["table3"].get(dataset)
