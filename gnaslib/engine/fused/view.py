"""A graph renumbered by distance from the rows that are asked for.

The rows that a layer must compute are then always the first so many, whatever its depth.
"""

from functools import lru_cache

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from gnaslib.data.graph import Graph
from gnaslib.engine.fused.maximum import MAX_NODES
from gnaslib.engine.fused.simd import LANES
from gnaslib.engine.fused.structs import TILE
from gnaslib.errors import GnasError

CHUNK_ROWS = 1024  # roughly the least that is worth a thread's while
MAX_CHUNKS = 64
EDGES_PER_ROW_COST = 8  # this many edges take about as long as a row's products
SPARE = 2 * LANES  # kernels read a little past the end of index and value arrays


def _indices(values: np.ndarray) -> np.ndarray:
    return np.pad(values.astype(np.uint32), (0, SPARE))


def _floats(values: np.ndarray) -> np.ndarray:
    return np.pad(values.astype(np.float32), (0, SPARE))


class View:
    def __init__(self, graph: Graph, rows: np.ndarray) -> None:
        if graph.size > MAX_NODES or max(graph.adjacency.nnz, graph.features.nnz) >= 2**31:
            raise GnasError(
                f"The fused engine takes up to {MAX_NODES:,} nodes, and 2^31 edges or feature "
                "values. Use the backend 'pyg' for this graph."
            )
        if not 0 < len(rows) == len(np.unique(rows)) or rows.min() < 0 or rows.max() >= graph.size:
            raise ValueError("rows must be one or more distinct nodes of the graph")
        hops = dijkstra(graph.adjacency, indices=rows, unweighted=True, min_only=True)
        degrees = np.diff(graph.adjacency.indptr)
        # Equal degrees side by side let the CPU predict the length of each neighbour loop.
        self.order = np.lexsort((degrees, hops))[: np.isfinite(hops).sum()]
        self.size = len(self.order)
        self._within = np.cumsum(np.bincount(hops[self.order].astype(int)))
        self.positions = _indices(np.lexsort((rows, degrees[rows])))

        features = graph.features[self.order]
        self.feature_starts = _indices(features.indptr)
        self.feature_columns = _indices(features.indices)
        self.feature_values = _floats(features.data)

        whole = graph.adjacency
        entries = sparse.csr_array((np.arange(whole.nnz), whole.indices, whole.indptr), whole.shape)
        adjacency = entries[self.order][:, self.order].sorted_indices()
        self._graph, self._entries = graph, adjacency.data
        self.starts, self.sources = _indices(adjacency.indptr), _indices(adjacency.indices)
        numbered = (np.arange(adjacency.nnz), adjacency.indices, adjacency.indptr)
        transpose = sparse.csr_array(numbered, shape=adjacency.shape).tocsc()
        self.out_starts, self.out_targets = _indices(transpose.indptr), _indices(transpose.indices)
        self.out_edges = _indices(transpose.data)
        self._out_ends: dict[int, np.ndarray] = {}
        self._weights: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        self.chunks = _chunk_bounds(degrees[self.order].astype(float))

    def fixed_weights(self, kind: str) -> tuple[np.ndarray, np.ndarray]:
        """A kind's weights in the order of `sources`, and in the order of `out_targets`."""
        if kind not in self._weights:
            weights = self._graph.edge_weights(kind)[self._entries]
            self._weights[kind] = _floats(weights), _floats(weights[self.out_edges[:-SPARE]])
        return self._weights[kind]

    def within(self, hops: int) -> int:
        """How many nodes lie at most `hops` edges from the rows asked for."""
        return int(self._within[min(hops, len(self._within) - 1)])

    def out_ends(self, rows: int) -> np.ndarray:
        """Where each node's outgoing edges end, leaving out those to nodes from `rows` on."""
        if rows not in self._out_ends:
            kept = np.bincount(self.sources[: self.starts[rows]], minlength=self.size)
            self._out_ends[rows] = _indices(self.out_starts[: self.size] + kept)
        return self._out_ends[rows]


def _chunk_bounds(degrees: np.ndarray) -> list[int]:
    """Cut the rows into whole tiles of about equal work. The threads have no say in this."""
    work = np.cumsum(EDGES_PER_ROW_COST + degrees)
    count = min(MAX_CHUNKS, max(1, len(degrees) // CHUNK_ROWS))
    cuts = np.searchsorted(work, work[-1] * np.arange(count) / count) // TILE * TILE
    return [*np.unique(cuts).tolist(), len(degrees)]


def view_of(graph: Graph, rows: np.ndarray) -> View:
    """Candidates of one search share their views."""
    return _cached_view(graph, rows.astype(np.int64).tobytes())


@lru_cache(maxsize=3)  # training, validation and test rows
def _cached_view(graph: Graph, rows: bytes) -> View:
    return View(graph, np.frombuffer(rows, np.int64))
