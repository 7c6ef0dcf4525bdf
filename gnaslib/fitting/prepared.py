"""A user's graph, split and encoded for a search."""

from typing import NamedTuple

from gnaslib.data.graph import Graph, Task
from gnaslib.data.user.encoding import Encoding, choose_encoding
from gnaslib.data.user.graph import UserGraph
from gnaslib.data.user.splits import Targets, make_targets
from gnaslib.fitting.scaling import Scaler
from gnaslib.fitting.settings import Settings

# Undirected edges are listed once each, or twice each. A few strays do not make a direction.
STRAYS = 0.02
SMOOTH_BELOW_NODES = 2000  # on more validation nodes, the metric itself is steady enough


class Prepared(NamedTuple):
    graph: UserGraph  # holds the test labels
    targets: Targets
    encoding: Encoding
    scaler: Scaler
    task: Task  # all that the search gets
    directed: bool


def prepare(graph: UserGraph, settings: Settings) -> Prepared:
    targets = make_targets(graph, settings.seed)
    encoding, matrix = choose_encoding(graph)
    scaler = Scaler.fit(matrix)
    encoded = Graph(scaler.apply_sparse(matrix), graph.edges)
    smooth = len(targets.val.rows) < SMOOTH_BELOW_NODES
    task = Task(encoded, len(targets.classes), targets.train, targets.val, settings.metric, smooth)
    directed = settings.directed
    if directed is None:
        directed = STRAYS < encoded.reciprocity < 1 - STRAYS
    direction = (
        f"{encoded.reciprocity:.0%} go both ways, and models may use their direction"
        if directed
        else "They count as undirected"
    )
    graph.notes.append(
        f"{encoded.size:,} nodes and {encoded.undirected_edges:,} distinct edges. {direction}."
    )
    return Prepared(graph, targets, encoding, scaler, task, directed)
