"""Graphs generated from a seed, for the demo, the tests and the benchmarks."""

import numpy as np
from scipy import sparse

from gnaslib.data.catalog import FIXED_SPLITS, DatasetInfo
from gnaslib.data.graph import Dataset, Graph, row_normalised

WORDS_PER_NODE = 12
# The share of edges drawn within a class, and of words drawn from a node's own class.
MIXES = {"synthetic_homophilous": (0.75, 0.2), "synthetic_heterophilous": (0.0, 0.35)}


def built_in(info: DatasetInfo) -> Dataset:
    return generate(info.nodes, info.edges, info.features, info.classes, *MIXES[info.name])


def generate(
    nodes: int,
    edges: int,
    features: int,
    classes: int,
    homophily: float = 0.75,
    topicality: float = 0.2,
    seed: int = 0,
) -> Dataset:
    """Documents with a bag of words and links, both of which lean towards their class."""
    rng = np.random.RandomState(seed)  # its stream is frozen across NumPy versions
    labels = np.arange(nodes) % classes

    def draw(owners: np.ndarray, count: int, bias: float) -> np.ndarray:
        """One of `count` items for each owner. Item k belongs to class k modulo `classes`."""
        own = rng.randint(count // classes, size=len(owners)) * classes + labels[owners]
        return np.where(rng.rand(len(owners)) < bias, own, rng.randint(count, size=len(owners)))

    authors = np.repeat(np.arange(nodes), WORDS_PER_NODE)
    words = draw(authors, features, topicality)
    counts = sparse.csr_array((np.ones(len(words)), (authors, words)), shape=(nodes, features))

    sources = rng.randint(nodes, size=2 * edges)  # spares, since loops and repeats are dropped
    links = np.sort([sources, draw(sources, nodes, homophily)], axis=0)
    links = np.unique(links[:, links[0] != links[1]], axis=1)
    links = links[:, rng.permutation(links.shape[1])[:edges]]

    def masks(train: float, val: float) -> np.ndarray:
        part = np.digitize(rng.permutation(nodes) / nodes, [train, train + val])
        return part == np.arange(3)[:, None]

    splits = {
        "public": np.array([masks(0.15, 0.35)]),
        "full": np.array([masks(0.48, 0.32) for _ in range(FIXED_SPLITS)]),
    }
    return Dataset(Graph(row_normalised(counts), links), labels, splits)
