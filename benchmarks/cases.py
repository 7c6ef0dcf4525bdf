"""The graphs and models that the benchmarks time."""

from dataclasses import replace
from functools import lru_cache
from itertools import count, islice
from random import Random

import numpy as np
from scipy import sparse

from gnaslib.data.catalog import lookup
from gnaslib.data.graph import Dataset, Graph, Split, row_normalised
from gnaslib.data.readers import load_dataset
from gnaslib.data.synthetic import generate
from gnaslib.space.codes import MAX_LAYERS, Block, LayerCode
from gnaslib.space.spaces import BlockSpace

BLOCK_SEED = 40  # the kernels were not profiled on these blocks


def random_blocks(number: int, most_layers: int = MAX_LAYERS) -> list[Block]:
    space, rng = BlockSpace(), Random(BLOCK_SEED)
    blocks = (space.block(space.sample(rng)) for _ in count())
    return list(islice((block for block in blocks if len(block) <= most_layers), number))


def chain_block(kind: str, layers: int) -> Block:
    return tuple(LayerCode(kind, "relu", number or -1) for number in range(layers))


@lru_cache(maxsize=1)
def case(graph: str | int) -> tuple[Dataset, Split]:
    """A named dataset, or so many generated nodes with degree 14 and 128 dense features."""
    if isinstance(graph, str):
        dataset = load_dataset(graph)
        return dataset, dataset.split(lookup(graph).protocols[0])
    dataset = generate(graph, 7 * graph, features=128, classes=10)
    noise = np.random.default_rng(0).random((graph, 128), np.float32) / 50
    features = row_normalised(sparse.csr_array(dataset.graph.features + noise))
    return replace(dataset, graph=Graph(features, dataset.graph.edges)), dataset.split("full")
