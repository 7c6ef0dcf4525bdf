"""The files that refer to nodes: edge lists and sparse features."""

import json
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from gnaslib.data.user.nodes import NodeIndex, first_full_row, is_number
from gnaslib.data.user.numbers import numeric_columns
from gnaslib.data.user.tables import COMMENT, Row, Table, folded, kind_of, read_table, read_text
from gnaslib.errors import GnasError

END_NAMES = [
    ("source", "target"),
    ("sourceid", "targetid"),
    ("from", "to"),
    ("fromid", "toid"),
    ("src", "dst"),
    ("id1", "id2"),
    ("node1", "node2"),
    ("n1", "n2"),
]
NOT_ENDS = ("id", "edgeid", "index", "column1", "weight", "value", "count")
FEATURE_NAMES = [("node", "feature"), ("nodeid", "featureid"), ("id", "feature")]


class SparseFeatures(NamedTuple):
    values: sparse.csr_array
    names: list[str]


def _locate(
    nodes: NodeIndex, known: list[tuple[str, str]], rows: list[Row]
) -> tuple[int | None, int]:
    """Rows are data from the first that holds something like a node's id, or only numbers."""
    for number, row in enumerate(rows):
        names = [folded(cell) for cell in row]
        if any(set(pair) <= set(names) for pair in known):
            return number, number + 1
    start = first_full_row(rows)
    if not rows[start][0]:  # a data frame's header, which leaves its index unnamed
        return start, start + 1
    for number, row in list(enumerate(rows))[start:]:
        if nodes.resembles(row) or all(map(is_number, filter(None, row))):
            above = [n for n in range(start, number) if not rows[n][0].startswith(COMMENT)]
            return (above[0] if above else None), number
    return start, start + 1


def _named(table: Table, known: list[tuple[str, str]]) -> list[str]:
    pairs = ([table.find(name) or "" for name in pair] for pair in known)
    return next((pair for pair in pairs if all(pair)), [])


def read_edges(
    path: Path, nodes: NodeIndex, ends: tuple[str, str] | None, notes: list[str]
) -> np.ndarray:
    known = (
        [(folded(ends[0]), folded(ends[1]))]
        if ends and not all(map(is_number, ends))
        else END_NAMES
    )
    table = read_table(path, partial(_locate, nodes, known))
    columns = [table.column(end, "edge") for end in ends] if ends else _ends(table, nodes)
    note_layout(table, notes)
    if table.has_header and not ends and not _named(table, END_NAMES):
        notes.append(f"Took '{','.join(table.cells)[:60]}' for the header of {path.name}.")
    if others := [name for name in table.cells if name not in columns]:
        notes.append(
            f"Edges join '{columns[0]}' and '{columns[1]}'. Not used: {', '.join(others)}."
        )
    return nodes.match(table, columns, notes)[0]


def _ends(table: Table, nodes: NodeIndex) -> list[str]:
    columns = list(table.cells)
    if named := _named(table, END_NAMES):
        return named
    if len(columns) < 2:
        raise GnasError(
            f"{table.path} has one column. An edge list needs two, with a node id in each."
        )
    if len(columns) == 2 or not table.has_header:
        return columns[:2]
    likely = [
        name
        for name in columns
        if folded(name) not in NOT_ENDS and (nodes.rows(table.cells[name]) >= 0).mean() > 0.5
    ]
    if len(likely) != 2:
        raise GnasError(
            f"{table.path}: which of the columns {', '.join(columns)} are an edge's ends? "
            f"Name them, as in --edge-columns '{columns[0]}' '{columns[1]}'."
        )
    return likely


def note_layout(table: Table, notes: list[str]) -> None:
    if table.skipped:
        count, first = len(table.skipped), table.skipped[0][:60]
        notes.append(
            f"Skipped {count} title or comment lines of {table.path.name}, from '{first}'."
        )
    if not table.has_header:
        notes.append(f"{table.path.name} has no header, so its first row is data.")


def read_features(path: Path, nodes: NodeIndex, notes: list[str]) -> SparseFeatures:
    """From `node,feature[,value]` rows, or from JSON that gives each node a list."""
    is_json = kind_of(path) == ".json"
    table = (
        _json_rows(path) if is_json else read_table(path, partial(_locate, nodes, FEATURE_NAMES))
    )
    named = _named(table, FEATURE_NAMES)
    rest = [name for name in table.cells if name not in named]
    columns = named + ([found] if named and (found := table.find("value")) else rest)
    if len(columns) not in (2, 3):
        raise GnasError(f"{path} must have the columns node, feature and, if needed, value.")
    node, feature, *value = columns
    note_layout(table, notes)
    (rows,), kept = nodes.match(table, [node], notes)
    values = numeric_columns(table, value, required=True)[value[0]][kept] if value else 1.0
    numbers, names = pd.factorize(table.cells[feature][kept], sort=True)
    entries = pd.DataFrame({"row": rows, "column": numbers, "value": values}).drop_duplicates()
    if (clashes := entries[entries.duplicated(["row", "column"])]).size:
        raise GnasError(
            f"{path} gives the node '{nodes.ids[clashes['row'].iloc[0]]}' two values of the "
            f"feature '{names[clashes['column'].iloc[0]]}' in the column '{value[0]}'. Keep one."
        )
    shape = len(nodes.ids), len(names)
    matrix = sparse.csr_array(
        (entries["value"], (entries["row"], entries["column"])), shape, np.float32
    )
    return SparseFeatures(matrix, list(names))


def _json_rows(path: Path) -> Table:
    """A list names the features that a node has, unless the lists can only be vectors."""
    shape = 'It should look like {"node": [3, 17], ...}.'
    try:
        lists = json.loads(read_text(path))
    except ValueError as error:
        raise GnasError(f"{path} is not JSON: {error}. {shape}") from error
    if not isinstance(lists, dict) or not all(isinstance(items, list) for items in lists.values()):
        raise GnasError(f"{path} does not give each node a list. {shape}")
    rows = pd.Series(lists, dtype=object).explode().dropna()
    one_length = len(set(map(len, lists.values()))) == 1
    cells = pd.DataFrame({"node": rows.index, "feature": rows.to_numpy()}).astype("str")
    fractions = [(node, item) for node, item in rows.items() if isinstance(item, float)]
    if fractions and not one_length:
        raise GnasError(
            f"{path}: the list of '{fractions[0][0]}' has {fractions[0][1]}, which names no "
            "feature. Lists of values must all have one length."
        )
    if one_length and (fractions or cells.duplicated().any()):
        places = [
            str(n) for items in lists.values() for n, item in enumerate(items) if item is not None
        ]
        cells = cells.assign(feature=places, value=cells["feature"])
    return Table(path, cells)
