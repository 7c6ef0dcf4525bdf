"""Graphs, their labels and splits, and the part of them that training may see."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gnaslib.data.catalog import HELD_BACK, SIXTY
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

    @cached_property
    def reciprocity(self) -> float:
        """The share of the linked pairs whose edge is given in both directions."""
        given = np.count_nonzero(self.edge_weights("incoming"))
        return given / self.undirected_edges - 1 if given else 1.0

    def edge_weights(self, kind: str) -> np.ndarray:
        """For a kind of layer that has no attention, the weight of each entry of `adjacency`."""
        own, neighbour = self.adjacency.tocoo().coords
        degrees = np.diff(self.adjacency.indptr).astype(float)
        if kind == "gcn":
            return (degrees[own] * degrees[neighbour]) ** -0.5
        if kind == "sage_mean":
            return 1 / degrees[own]
        if kind == "high_pass":
            return (own == neighbour) - self.edge_weights("sage_mean")
        counted = own != neighbour
        if kind != "neighbours":
            far, near = self.edges.astype(np.int64)[:: {"incoming": 1, "outgoing": -1}[kind]]
            entries = own.astype(np.int64) * self.size + neighbour
            counted &= np.isin(entries, near * self.size + far)
        return counted / np.bincount(own, counted).clip(min=1)[own]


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
    smooth: bool = False  # by the metric's smooth form, which is less noisy


@dataclass(frozen=True, eq=False)
class Dataset:
    graph: Graph
    labels: np.ndarray
    masks: dict[str, np.ndarray]  # by protocol: splits x (train, val, test) x nodes, boolean

    @property
    def classes(self) -> int:
        return int(self.labels.max()) + 1

    def split(self, protocol: str, index: int = 0) -> Split:
        if protocol.endswith(HELD_BACK):
            train, val, _ = self.split(protocol.removesuffix(HELD_BACK), index)
            shuffled = np.random.RandomState(index).permutation(val)
            return Split(train, np.sort(shuffled[::2]), np.sort(shuffled[1::2]))
        if protocol in self.masks:
            masks = self.masks[protocol][0 if protocol == "public" else index]
            return Split(*(np.flatnonzero(mask) for mask in masks))
        size = self.graph.size
        held_out = {"random": min(500, size // 4), SIXTY: size // 5}[protocol]
        # RandomState's stream is frozen, so a split is the same under every NumPy.
        order = np.random.RandomState(index).permutation(size)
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
    def load(cls, path: Path) -> Dataset:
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
