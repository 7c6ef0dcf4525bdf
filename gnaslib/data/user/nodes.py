"""A user's nodes: their table, its id column, and matching other files' ids to it."""

import re
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd

from gnaslib.data.user.tables import COMMENT, Row, Table, folded, position, read_table
from gnaslib.errors import GnasError

NUMBER = re.compile(r"[+-]?[\d.,]+(e[+-]?\d+)?", re.IGNORECASE)


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def first_full_row(rows: list[Row]) -> int:
    """Passes comments, and titles that a spreadsheet padded to the table's width."""
    least = min(2, len(rows[0]))
    full = (
        n
        for n, row in enumerate(rows)
        if sum(map(bool, row)) >= least and not row[0].startswith(COMMENT)
    )
    return next(full, 0)


def _locate(named: str, rows: list[Row]) -> tuple[int | None, int]:
    """The header is the row that has the column `named` or `id`, or has words above numbers."""
    if position(named) is None:
        naming = [n for n, row in enumerate(rows) if folded(named) in map(folded, row)]
        if naming:  # the first, unless that is a padded line of metadata
            full = (n for n in naming if 2 * sum(map(bool, rows[n])) > len(rows[n]))
            return (header := next(full, naming[0])), header + 1
    first = first_full_row(rows)
    if {"id", "node", "nodeid"} & set(map(folded, rows[first])):
        return first, first + 1
    for top, *below in zip(*rows[first:], strict=True):
        if top and not is_number(top) and any(below) and all(is_number(c) for c in below if c):
            return first, first + 1
    return None, first


def read_nodes(path: Path, named: str) -> Table:
    return read_table(path, partial(_locate, named))


def keys_of(ids: pd.Series) -> pd.Series:
    """Ids as they are compared. Data frames write 7 as 7.0 once a column has had a gap."""
    keys = ids.str.replace(r"^(-?\d+)[.,]0+$", r"\1", regex=True)
    return keys if keys.str.isascii().all() else keys.str.normalize("NFC")


def _shapes(keys: pd.Series) -> pd.Series:
    return keys.str.lower().str.replace(r"\d+", "0", regex=True)


class NodeIndex:
    """Finds a node's row by its id."""

    def __init__(self, table: Table, column: str, drop_unknown: bool) -> None:
        self.table, self.column, self.drop_unknown = table, column, drop_unknown
        self.ids = table.cells[column]
        self.keys = pd.Index(keys_of(self.ids))
        where = f"{table.path}: the id column '{column}'"
        if (self.ids == "").any():
            row = ",".join(table.cells[self.ids == ""].iloc[0])[:80]
            raise GnasError(f"{where} is empty in the row '{row}'. Give every node an id.")
        if self.keys.has_duplicates:
            raise GnasError(
                f"{where} has '{self.ids[self.keys.duplicated()].iloc[0]}' more than once. "
                "Give each node one row, or name another column with --id."
            )

    def resembles(self, cells: list[str]) -> bool:
        """Is any cell a node's id, or one but for its case and digits?"""
        return bool(_shapes(keys_of(pd.Series(cells))).isin(self._shapes).any())

    @cached_property
    def _shapes(self) -> pd.Series:
        return _shapes(pd.Series(self.keys)).drop_duplicates()

    def rows(self, ids: pd.Series) -> np.ndarray:
        """-1 for an id that no node has."""
        codes, distinct = pd.factorize(ids)
        return self.keys.get_indexer(keys_of(pd.Series(distinct)))[codes]

    def match(
        self, source: Table, columns: list[str], notes: list[str]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The nodes that another file's columns name, and which of its rows are kept."""
        rows = np.array([self.rows(source.cells[column]) for column in columns])
        kept = rows.min(axis=0, initial=0) >= 0
        if kept.all():
            return rows, kept
        column = int((rows < 0).any(axis=1).argmax())
        example = source.cells[columns[column]][rows[column] < 0].iloc[0]
        fault = (
            f"{source.path}: {np.sum(~kept):,} of {len(kept):,} rows name nodes that are not in "
            f"the id column '{self.column}' of {self.table.path}, such as '{example}' in the "
            f"column '{columns[column]}'."
        )
        named = keys_of(pd.concat([source.cells[column] for column in columns]).drop_duplicates())
        for name, values in self.table.cells.items():
            if name != self.column and values.is_unique and named.isin(keys_of(values)).all():
                raise GnasError(f"{fault} The column '{name}' does match: pass --id '{name}'.")
        if kept.mean() < 0.5 and not (self.drop_unknown and kept.any()):
            raise GnasError(f"{fault} Name the column that they refer to with --id.")
        if not self.drop_unknown:
            raise GnasError(f"{fault} Add the nodes, or pass --drop-unknown to drop those rows.")
        notes.append(
            f"Dropped {np.sum(~kept):,} rows of {source.path.name} that name unknown nodes."
        )
        return rows[:, kept], kept
