"""Turn a dataset's name into a checked Dataset, through PyG's readers."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from gnaslib.data import synthetic
from gnaslib.data.catalog import DatasetInfo, lookup
from gnaslib.data.download import raw_files
from gnaslib.data.graph import Dataset, Graph, row_normalised
from gnaslib.errors import GnasError

MASKS = ("train_mask", "val_mask", "test_mask")


def load_dataset(name: str, protocols: Sequence[str] | None = None) -> Dataset:
    """Load a dataset with the splits of `protocols`, by default all that it has."""
    info = lookup(name)
    if info.reader == "synthetic":
        return synthetic.built_in(info)
    wants_full = "full" in (protocols or info.protocols)
    paths = raw_files(info, [file for file in info.files if wants_full or "_split_" not in file])
    folders = " and ".join(sorted({str(path.parent) for path in paths.values()}))
    fix = "Replace the files there, or delete them so that they are downloaded again."
    try:
        dataset = _parse(info, paths)
    except Exception as error:  # PyG's readers fail on a damaged file in many ways
        raise GnasError(f"Cannot read {info.name} from {folders}: {error!r}. {fix}") from error
    graph = dataset.graph
    for what, found, expected in (
        ("nodes", graph.size, info.nodes),
        ("edges", graph.undirected_edges, info.edges),
        ("features", graph.features.shape[1], info.features),
        ("classes", dataset.classes, info.classes),
    ):
        if found != expected:
            raise GnasError(
                f"{info.name} in {folders} has {found:,} {what}, not {expected:,}, "
                f"so a file is truncated or from another version. {fix}"
            )
    return _largest_component(dataset) if info.largest_component else dataset


def _parse(info: DatasetInfo, paths: dict[str, Path]) -> Dataset:
    # A scratch copy, since the files may lie in two places and PyG writes beside them.
    with tempfile.TemporaryDirectory() as scratch:
        raw = Path(scratch, info.name.removesuffix("_2021"), "raw")
        raw.mkdir(parents=True)
        for path in paths.values():
            shutil.copyfile(path, raw / path.name)
        data, features = _read_with_pyg(info, raw)
    masks = {}
    if "public" in info.protocols:
        masks["public"] = np.array([[data[mask].numpy() for mask in MASKS]])
    if info.reader == "heterophilous":
        masks["full"] = np.stack([data[mask].numpy() for mask in MASKS], axis=1)
    if splits := [np.load(path) for file, path in paths.items() if "_split_" in file]:
        masks["full"] = np.array([[split[mask] for mask in MASKS] for split in splits], dtype=bool)
    if any(mask.shape[-1] != data.num_nodes for mask in masks.values()):
        raise ValueError(f"the splits are not for {data.num_nodes} nodes")
    data.validate()
    return Dataset(Graph(row_normalised(features), data.edge_index.numpy()), data.y.numpy(), masks)


def _read_with_pyg(info: DatasetInfo, raw: Path) -> tuple[Any, sparse.csr_array]:
    """PyG's `Data`, and its features as a sparse matrix."""
    import torch  # these are slow to import, and built-in graphs do without
    from torch_geometric import datasets, io
    from torch_geometric.data import Data

    class Quiet:
        log = property(lambda self: False, lambda self, value: None)

    class QuietWebKB(Quiet, datasets.WebKB): ...

    class QuietActor(Quiet, datasets.Actor): ...

    if info.reader == "npz":
        arrays = dict(np.load(next(raw.iterdir())))
        entries = tuple(arrays[f"attr_{part}"] for part in ("data", "indices", "indptr"))
        words = sparse.csr_array(entries, shape=tuple(arrays["attr_shape"])) > 0  # as PyG has it
        # PyG would make them dense, which takes 1.4 GB for Physics, so it gets one column.
        one = words[:, :1]
        stand_in = {f"attr_{p}": getattr(one, p) for p in ("data", "indices", "indptr", "shape")}
        return io.parse_npz(arrays | stand_in), words
    if info.reader == "planetoid":
        data = io.read_planetoid_data(str(raw), info.name)
    elif info.reader == "heterophilous":  # PyG's class refuses the filtered graphs by name
        stored = {key: torch.tensor(array) for key, array in np.load(next(raw.iterdir())).items()}
        masks = {mask: stored[f"{mask}s"] for mask in MASKS}
        data = Data(stored["node_features"], stored["edges"].T, y=stored["node_labels"], **masks)
    elif info.reader == "actor":
        data = QuietActor(str(raw.parent))[0]
    else:
        data = QuietWebKB(str(raw.parents[1]), raw.parent.name)[0]
    return data, sparse.csr_array(data.x.numpy())


def _largest_component(dataset: Dataset) -> Dataset:
    graph = dataset.graph
    _, component = connected_components(graph.adjacency, directed=False)
    kept = component == np.bincount(component).argmax()
    edges = (np.cumsum(kept) - 1)[graph.edges[:, kept[graph.edges[0]]]]
    masks = {protocol: mask[..., kept] for protocol, mask in dataset.masks.items()}
    return Dataset(Graph(graph.features[kept], edges), dataset.labels[kept], masks)
