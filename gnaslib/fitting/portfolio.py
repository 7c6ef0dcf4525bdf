"""The known good models that a search starts from, chosen by what the training labels show."""

import numpy as np

from gnaslib.data.graph import Task
from gnaslib.experiments.config import PORTFOLIO, read_yaml
from gnaslib.fitting.wide import WideSpace
from gnaslib.space.codes import parse_block
from gnaslib.space.spaces import Code

BASELINES = ("MLP", "GCN")  # its first two, which every report shows
FEW_SHARE, FEW_LABELS = 0.15, 2000  # training labels are few under both
HOMOPHILY = 0.4


def situation(task: Task) -> str:
    """few_labels, homophily or heterophily."""
    if len(task.train.rows) < min(FEW_SHARE * task.graph.size, FEW_LABELS):
        return "few_labels"
    return "homophily" if adjusted_homophily(task) > HOMOPHILY else "heterophily"


def adjusted_homophily(task: Task) -> float:
    """Among training nodes: 1 if edges stay within classes, and 0 if they ignore them."""
    rows, labels = task.train
    own, other = task.graph.adjacency[rows][:, rows].tocoo().coords
    own, other = labels[own[own != other]], labels[other[own != other]]
    by_chance = np.square(np.bincount(own) / max(len(own), 1)).sum()
    return (
        float((np.mean(own == other) - by_chance) / (1 - by_chance)) if 0 < by_chance < 1 else 0.0
    )


def portfolio(space: WideSpace, situation: str) -> dict[str, Code]:
    listed = read_yaml(PORTFOLIO)
    models = {name: listed["shared"] | entry for name, entry in listed["models"].items()}
    return {
        name: space.code(settings)
        for name, settings in models.items()
        if situation in settings["suits"]
        and all(layer.kind in space.blocks.kinds for layer in parse_block(settings["block"]))
    }
