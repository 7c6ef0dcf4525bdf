"""Turn a UserGraph's columns into one matrix, the same way at fitting and at prediction."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse

from gnaslib.data.graph import Graph
from gnaslib.data.user.graph import UserGraph
from gnaslib.data.user.nodes import keys_of
from gnaslib.data.user.numbers import numeric_columns
from gnaslib.data.user.tables import Table
from gnaslib.errors import GnasError

MOST_LEVELS = 200
MOST_IDENTITIES = 10_000
ID_NAME = re.compile(r"(^|[\W_])(?i:id|index|idx|key|uid|uuid)([\W_]|$)|[a-z](Id|ID)$")


@dataclass(frozen=True)
class Encoding:
    """The matrix's columns, in this order. Everything here goes into a saved model as JSON."""

    numbers: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # numbers that also get a "was missing" column
    levels: dict[str, list[str]] = field(default_factory=dict)
    sparse_names: list[str] = field(default_factory=list)
    identities: list[str] = field(default_factory=list)  # with degree, where there is nothing else

    def matrix(
        self, graph: UserGraph, numbers: dict[str, np.ndarray] | None = None
    ) -> sparse.csr_array:
        """NaN marks a gap. Levels, features and nodes that fitting did not see count as absent."""
        blocks = self._table_blocks(graph.table, numbers) if self.numbers or self.levels else []
        if self.sparse_names:
            if graph.features is None:
                raise GnasError(
                    "This model was fitted with sparse features. Give them with --features."
                )
            blocks.append(
                graph.features.values @ _one_hot(pd.Series(graph.features.names), self.sparse_names)
            )
        if self.identities:
            degrees = sparse.csr_array(np.log(_degrees(graph))[:, None])
            blocks += [_one_hot(keys_of(graph.ids), self.identities), degrees]
        return sparse.hstack(blocks, "csr", np.float32)

    def _table_blocks(
        self, table: Table | None, numbers: dict[str, np.ndarray] | None
    ) -> list[sparse.csr_array]:
        if table is None:
            raise GnasError(
                "This model was fitted on a table of nodes. Use `gnas predict` with one."
            )
        found = {name: table.column(name, "feature") for name in [*self.numbers, *self.levels]}
        numbers = numbers or numeric_columns(
            table, [found[name] for name in self.numbers], required=True
        )
        dense = [numbers[found[name]] for name in self.numbers]
        dense += [np.isnan(numbers[found[name]]) for name in self.gaps]
        blocks = [sparse.csr_array(np.array(dense, np.float32).T)] if dense else []
        return blocks + [
            _one_hot(_level(table.cells[found[name]]), levels)
            for name, levels in self.levels.items()
        ]


def choose_encoding(graph: UserGraph) -> tuple[Encoding, sparse.csr_array]:
    """Decide what each column is, from the features alone, and say so in the graph's notes."""
    numbers, levels = _sort_columns(graph.table, graph) if graph.table else ({}, {})
    sparse_names, identities = graph.features.names if graph.features else [], []
    if sparse_names:
        graph.notes.append(
            f"Used {len(sparse_names):,} features given as a matrix or as sparse rows."
        )
    if not (numbers or levels or sparse_names):
        best_linked = np.sort(np.argsort(-_degrees(graph), kind="stable")[:MOST_IDENTITIES])
        identities = keys_of(graph.ids).iloc[best_linked].tolist()
        graph.notes.append(
            "There are no features, so the model learns from degrees and identities."
        )
    gaps = [name for name, values in numbers.items() if np.isnan(values).any()]
    _note(graph, "Gaps were filled with the mean, and flagged, in", gaps)
    encoding = Encoding(list(numbers), gaps, levels, sparse_names, identities)
    return encoding, encoding.matrix(graph, numbers)


def _sort_columns(
    table: Table, graph: UserGraph
) -> tuple[dict[str, np.ndarray], dict[str, list[str]]]:
    # Sorted, so that the order of a file's columns changes nothing.
    names = sorted((name for name in table.cells if name not in graph.roles), key=str.casefold)
    second_ids = [
        name
        for name in names
        if ID_NAME.search(name) and table.cells[name].nunique() > 0.9 * len(graph.ids)
    ]
    numbers = numeric_columns(table, [name for name in names if name not in second_ids])
    levels, free_text, constant = {}, [], []
    for name in [name for name in names if name not in second_ids]:
        if name in numbers:
            values = numbers[name]
            if np.isnan(values).all() or (values == values[0]).all():
                constant.append(name)
            elif _is_row_number(values):
                second_ids.append(name)
            continue
        counts = _level(table.cells[name]).value_counts().drop("", errors="ignore")
        if len(counts) > counts.sum() / 2:
            free_text.append(name)
        elif counts.iloc[0] == len(graph.ids):
            constant.append(name)
        else:
            levels[name] = sorted(counts.sort_index().nlargest(MOST_LEVELS).index)
    numbers = {name: v for name, v in numbers.items() if name not in {*constant, *second_ids}}
    _note(graph, "Used as numbers, and scaled", list(numbers))
    _note(graph, "Used as categories", list(levels))
    _note(graph, "Left out as second ids", second_ids)
    _note(graph, "Left out as free text", free_text)
    _note(graph, "Left out as constant", constant)
    return numbers, levels


def _is_row_number(values: np.ndarray) -> bool:
    low = values.min()
    return bool(
        low in (0, 1)
        and values.max() == low + len(values) - 1
        and len(np.unique(values.round())) == len(values)
    )


def _level(text: pd.Series) -> pd.Series:
    return text.str.normalize("NFKC").str.casefold()


def _one_hot(values: pd.Series, levels: list[str]) -> sparse.csr_array:
    columns = pd.Index(levels).get_indexer(values)
    rows = np.flatnonzero(columns >= 0)
    return sparse.csr_array(
        (np.ones(len(rows), np.float32), (rows, columns[rows])), (len(values), len(levels))
    )


def _degrees(graph: UserGraph) -> np.ndarray:
    return np.diff(Graph(sparse.csr_array((len(graph.ids), 0)), graph.edges).adjacency.indptr)


def _note(graph: UserGraph, what: str, columns: list[str]) -> None:
    if columns:
        more = f" and {len(columns) - 8:,} more" if len(columns) > 8 else ""
        graph.notes.append(f"{what}: {', '.join(columns[:8])}{more}.")
