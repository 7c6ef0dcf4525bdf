"""Graphs, their labels and splits, and the part of them that training may see."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gnaslib.files import atomic


@dataclass(frozen=True, eq=False)
class Graph:
    features: sparse.csr_array  # nodes by features, float32
    edges: np.ndarray  # two rows, source and target, as given

    @property
    def size(self) -> int:
        return self.features.shape[0]

    @cached_property
    def adjacency(self) -> sparse.csr_array:
        """Row i lists the nodes that i aggregates: undirected, unique, with one self-loop."""
        loops = np.tile(np.arange(self.size), (2, 1))
        source, target = np.hstack([self.edges, self.edges[::-1], loops])
        ones = np.ones(len(source), dtype=bool)
        return sparse.csr_array((ones, (target, source)), shape=(self.size, self.size))

    @property
    def undirected_edges(self) -> int:
        return (self.adjacency.nnz - self.size) // 2


class Split(NamedTuple):
    train: np.ndarray
    val: np.ndarray
    test: np.ndarray


class Labelled(NamedTuple):
    rows: np.ndarray
    labels: np.ndarray


@dataclass(frozen=True, eq=False)
class Task:
    """All that a search or a training gets. It holds no test label."""

    graph: Graph
    classes: int
    train: Labelled
    val: Labelled
    metric: str = "accuracy"  # what scores the validation nodes


@dataclass(frozen=True, eq=False)
class Dataset:
    graph: Graph
    labels: np.ndarray
    masks: dict[str, np.ndarray]  # by protocol: splits x (train, val, test) x nodes, boolean

    @property
    def classes(self) -> int:
        return int(self.labels.max()) + 1

    def split(self, protocol: str, index: int = 0) -> Split:
        if protocol != "random":
            return Split(*(np.flatnonzero(mask) for mask in self.masks[protocol][index]))
        held_out = min(500, self.graph.size // 4)
        # RandomState's stream is frozen, so a split is the same under every NumPy.
        order = np.random.RandomState(index).permutation(self.graph.size)
        val, test, train = map(np.sort, np.split(order, [held_out, 2 * held_out]))
        return Split(train, val, test)

    def labelled(self, rows: np.ndarray) -> Labelled:
        return Labelled(rows, self.labels[rows])

    def task(self, split: Split) -> Task:
        return Task(self.graph, self.classes, self.labelled(split.train), self.labelled(split.val))

    def content_hash(self) -> str:
        content = hashlib.sha256()
        for _, array in sorted(self._arrays().items()):
            content.update(np.ascontiguousarray(array).tobytes())
        return content.hexdigest()[:16]

    def save(self, path: Path) -> None:
        with atomic(path) as scratch:
            np.savez(scratch, allow_pickle=False, **self._arrays())

    @classmethod
    def load(cls, path: Path) -> "Dataset":
        with np.load(path) as stored:
            arrays = dict(stored)
        entries = tuple(arrays.pop(name) for name in ("values", "columns", "starts"))
        features = sparse.csr_array(entries, shape=tuple(arrays.pop("shape")))
        return cls(Graph(features, arrays.pop("edges")), arrays.pop("labels"), masks=arrays)

    def _arrays(self) -> dict[str, np.ndarray]:
        features = self.graph.features
        return {
            "values": features.data,
            "columns": features.indices.astype(np.int32),
            "starts": features.indptr.astype(np.int64),
            "shape": np.array(features.shape, dtype=np.int64),
            "edges": self.graph.edges.astype(np.int64),
            "labels": self.labels.astype(np.int64),
            **self.masks,
        }


def row_normalised(features: sparse.csr_array) -> sparse.csr_array:
    """Scale each row to an L1 norm of 1. All-zero rows stay as they are."""
    features = features.astype(np.float64)
    features.eliminate_zeros()
    features.data /= np.repeat(abs(features).sum(axis=1), np.diff(features.indptr))
    return features.astype(np.float32)
