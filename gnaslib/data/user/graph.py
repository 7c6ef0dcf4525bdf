"""A user's graph before encoding, from files or from arrays."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from gnaslib.data.user.graph_files import GRAPH_KINDS, read_graph_file
from gnaslib.data.user.links import SparseFeatures, note_layout, read_edges, read_features
from gnaslib.data.user.nodes import NodeIndex, read_nodes
from gnaslib.data.user.numbers import GAPS
from gnaslib.data.user.tables import Table, folded, kind_of
from gnaslib.errors import GnasError

TOTALS = ("total", "totals", "grandtotal", "sum")
PARTS = {
    **dict.fromkeys(GAPS, ""),
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation", "dev"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}


@dataclass(frozen=True)
class Files:
    nodes: Path  # a table, or a whole graph as GML or GraphML
    edges: Path | None = None
    features: Path | None = None
    id_column: str | None = None
    edge_columns: tuple[str, str] | None = None
    drop_unknown: bool = False

    @property
    def paths(self) -> list[Path]:
        return [path for path in (self.nodes, self.edges, self.features) if path]


@dataclass(frozen=True)
class UserGraph:
    ids: pd.Series
    edges: np.ndarray
    table: Table | None = None
    roles: dict[str, str] = field(default_factory=dict)  # the table's columns that are no features
    features: SparseFeatures | None = None
    labels: pd.Series | None = None  # text; "" is unknown
    parts: pd.Series | None = None  # train, val, test or ""
    notes: list[str] = field(default_factory=list)


def read_graph(
    files: Files, label: str | None = None, split: str | None = None, ignore: tuple[str, ...] = ()
) -> UserGraph:
    notes: list[str] = []
    table, edge_table = _tables(files, label or files.id_column or "id")
    note_layout(table, notes)
    named = {"id": files.id_column or table.find("id") or "1", "label": label, "split": split}
    roles: dict[str, str] = {}
    for role, name in [*named.items(), *(("ignored", name) for name in ignore)]:
        column = table.column(name, role) if name else None
        if column and roles.setdefault(column, role) != role:
            raise GnasError(
                f"{table.path}: the column '{column}' cannot be both the {roles[column]} and the "
                f"{role} column. Name the ids with --id."
            )
    by_role = {role: column for column, role in roles.items()}
    nodes = NodeIndex(table, by_role["id"], files.drop_unknown)
    if files.edges:
        edges = read_edges(files.edges, nodes, files.edge_columns, notes)
    else:
        assert edge_table
        edges = NodeIndex(table, "id", False).match(edge_table, ["source", "target"], notes)[0]
    last = table.cells.iloc[-1]
    unlabelled = not label or not last[by_role["label"]]
    if folded(last[by_role["id"]]) in TOTALS and unlabelled and len(nodes.ids) - 1 not in edges:
        notes.append(f"The last row of {table.path.name} is a total, and no node.")
        table = replace(table, cells=table.cells[:-1])
        nodes = NodeIndex(table, by_role["id"], files.drop_unknown)
    return UserGraph(
        ids=nodes.ids,
        edges=edges,
        table=table,
        roles=roles,
        features=read_features(files.features, nodes, notes) if files.features else None,
        labels=table.cells[by_role["label"]].str.normalize("NFC").str.replace("\xa0", " ")
        if label
        else None,
        parts=_parts(table, by_role["split"]) if split else None,
        notes=notes,
    )


def _tables(files: Files, named: str) -> tuple[Table, Table | None]:
    if kind_of(files.nodes) in GRAPH_KINDS:
        return read_graph_file(files.nodes)
    if not files.edges:
        raise GnasError(f"{files.nodes} is a table of nodes, so give its edges with --edges.")
    return read_nodes(files.nodes, named), None


def _parts(table: Table, column: str) -> pd.Series:
    parts = table.cells[column].str.lower().map(PARTS)
    if parts.isna().any():
        raise GnasError(
            f"{table.path}: the split column '{column}' has "
            f"'{table.cells[column][parts.isna()].iloc[0]}'. Use train, val, test or nothing."
        )
    return parts


def from_arrays(
    size: int,
    edges: np.ndarray,
    x: sparse.csr_array | None,
    y: np.ndarray | None = None,
    masks: dict[str, np.ndarray] | None = None,
) -> UserGraph:
    """Nodes are named by their number. A negative or NaN label is unknown."""
    if (
        edges.ndim != 2
        or len(edges) != 2
        or (edges.size and not 0 <= edges.min() <= edges.max() < size)
    ):
        raise GnasError(f"edge_index must have two rows of node numbers from 0 to {size - 1}.")
    if x is not None and np.isinf(x.data).any():
        raise GnasError(f"x has an infinite value in column {x.indices[np.isinf(x.data)][0]}.")
    labels = parts = None
    if y is not None:
        if y.shape != (size,) or (y[y >= 0] % 1).any():
            raise GnasError(f"y must hold one whole class number for each of the {size} nodes.")
        labels = pd.Series(np.where(y >= 0, y, 0).astype(int)).astype("str").where(y >= 0, "")
    if masks:
        if np.sum(list(masks.values()), axis=0).max() > 1:
            raise GnasError("A node is in two of train_mask, val_mask and test_mask.")
        parts = pd.Series(np.select(list(masks.values()), list(masks), ""))
    features = None if x is None else SparseFeatures(x, [str(n) for n in range(x.shape[1])])
    ids = pd.Series(np.arange(size)).astype("str")
    return UserGraph(ids, edges, features=features, labels=labels, parts=parts)
