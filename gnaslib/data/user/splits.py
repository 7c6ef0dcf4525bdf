"""Which labelled nodes train, validate and test, and the classes that the first two show."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from gnaslib.data.graph import Labelled
from gnaslib.data.user.graph import UserGraph
from gnaslib.errors import GnasError

HELD_OUT = 0.2  # of each class, for validation and again for testing


class Targets(NamedTuple):
    classes: list[str]
    train: Labelled
    val: Labelled
    parts: pd.Series  # by node; the test nodes' labels stay in the UserGraph


def make_targets(graph: UserGraph, seed: int) -> Targets:
    assert graph.labels is not None
    labels, rng = graph.labels, np.random.RandomState(seed % 2**32)
    where = "y"
    if graph.table:
        column = next(name for name, role in graph.roles.items() if role == "label")
        where = f"{graph.table.path}: the label column '{column}'"
    given = pd.Series("train", labels.index) if graph.parts is None else graph.parts
    parts = given.where(labels != "", "")
    missing = ["val", "test"] if graph.parts is None else ["val"] * (not (parts == "val").any())
    for _, rows in labels[parts == "train"].groupby(labels).groups.items():
        # A class keeps at least one node for training.
        count, shuffled = round(HELD_OUT * len(rows)), rng.permutation(rows)
        for number, part in enumerate(missing):
            parts[shuffled[number * count : (number + 1) * count]] = part

    classes = sorted(
        labels[parts.isin(["train", "val"])].unique(),
        key=lambda c: (len(c), c) if c.isdigit() else (99, c),
    )
    if len(classes) < 2 or not (parts == "train").any():
        found = f"only the class '{classes[0]}'" if len(classes) == 1 else "no labels"
        raise GnasError(f"{where} has {found} to train on. It needs at least two classes.")
    if not (parts == "val").any() or len(classes) > max(50, (labels != "").sum() / 4):
        raise GnasError(
            f"{where} has {len(classes):,} classes for {(labels != '').sum():,} labelled nodes, "
            f"such as '{classes[0]}': too few nodes a class. It must hold classes, not amounts."
        )
    sizes = ", ".join(f"{(parts == part).sum():,} {part}" for part in ("train", "val", "test"))
    made = f" The {' and '.join(missing)} nodes were drawn at random within each class." * bool(
        missing
    )
    graph.notes.append(f"{len(classes)} classes. Labelled nodes: {sizes}.{made}")
    folded = pd.Series(classes).str.casefold()
    if folded.duplicated().any():
        example = classes[folded.duplicated().idxmax()]
        graph.notes.append(
            f"Labels that differ only in case, such as '{example}', are two classes."
        )

    def labelled(part: str) -> Labelled:
        rows = np.flatnonzero(parts == part)
        return Labelled(rows, pd.Index(classes).get_indexer(labels.iloc[rows]))

    return Targets(classes, labelled("train"), labelled("val"), parts)
