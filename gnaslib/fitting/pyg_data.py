"""A PyG `Data`, or a named dataset, as a UserGraph."""

from typing import Any

import numpy as np
import torch
from scipy import sparse

from gnaslib.data.catalog import lookup
from gnaslib.data.graph import Dataset, Split
from gnaslib.data.readers import load_dataset
from gnaslib.data.user.graph import UserGraph, from_arrays
from gnaslib.errors import GnasError

PARTS = ("train", "val", "test")


def from_data(data: Any, labelled: bool) -> UserGraph:
    needed = ["edge_index", "y"] if labelled else ["edge_index"]
    if missing := [name for name in needed if getattr(data, name, None) is None]:
        raise GnasError(
            f"The graph has no {missing[0]}. Give a torch_geometric.data.Data that has."
        )
    size, edges = data.num_nodes, data.edge_index.numpy(force=True)
    x = None if data.x is None else _matrix(data.x.detach().cpu())
    if x is not None and x.shape[0] != size:
        raise GnasError(f"x has {x.shape[0]} rows for {size} nodes.")
    if not labelled:
        return from_arrays(size, edges, x)
    masks = {}
    for part in PARTS:
        if (mask := getattr(data, f"{part}_mask", None)) is not None:
            if len(mask) != size:
                raise GnasError(f"{part}_mask must have an entry for each of the {size} nodes.")
            masks[part] = mask.reshape(size, -1)[:, 0].bool().numpy(force=True)  # the first split
    return from_arrays(size, edges, x, data.y.squeeze(-1).double().numpy(force=True), masks)


def _matrix(x: torch.Tensor) -> sparse.csr_array:
    if x.layout == torch.strided:
        return sparse.csr_array(x.float().reshape(len(x), -1).numpy())
    entries = x.to_sparse_coo().coalesce()
    return sparse.csr_array((entries.values().float().numpy(), entries.indices().numpy()), x.shape)


def from_dataset(name: str) -> UserGraph:
    """With its first split."""
    protocol = lookup(name).protocols[0]
    dataset = load_dataset(name, [protocol])
    return from_split(dataset, dataset.split(protocol))


def from_split(dataset: Dataset, split: Split) -> UserGraph:
    graph = dataset.graph
    masks = {
        part: np.isin(np.arange(graph.size), rows) for part, rows in zip(PARTS, split, strict=True)
    }
    return from_arrays(graph.size, graph.edges, graph.features, dataset.labels, masks)
