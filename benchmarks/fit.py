"""`gnas fit`, `gnas predict` and `gnaslib.fit` on generated graphs, from CSV files."""

import json
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import psutil
import pyarrow as pa
import torch
from pyarrow import csv
from torch_geometric.data import Data

import gnaslib
from benchmarks.interfaces import gnas
from gnaslib.data.synthetic import generate
from gnaslib.data.user.graph import Files, read_graph
from gnaslib.fitting.run import Fit
from gnaslib.fitting.settings import Settings
from gnaslib.records import Json

FEATURES, CLASSES = 128, 10
CASES = ((17_000, 120_000, 60), (170_000, 1_200_000, 600))  # nodes, edges, seconds


def generated(nodes: int, edges: int) -> Data:
    """Noisy dense features, and edges that mostly stay within a class."""
    dataset, rng = (
        generate(nodes, edges, FEATURES, CLASSES, homophily=0.4),
        np.random.default_rng(0),
    )
    centres = 0.15 * rng.normal(size=(CLASSES, FEATURES))
    x = (centres[dataset.labels] + rng.normal(size=(nodes, FEATURES))).round(4)
    return Data(torch.tensor(x), torch.tensor(dataset.graph.edges), y=torch.tensor(dataset.labels))


def write(data: Data, files: Files) -> None:
    columns = {f"x{number}": column for number, column in enumerate(data.x.numpy().T)}
    csv.write_csv(
        pa.table({"id": np.arange(data.num_nodes), **columns, "y": data.y.numpy()}), files.nodes
    )
    csv.write_csv(pa.table(list(data.edge_index.numpy()), ["source", "target"]), files.edges)


@contextmanager
def children_memory() -> Iterator[list[float]]:
    """Samples the gigabytes that all child processes hold together."""
    samples, done = [0.0], threading.Event()

    def sample() -> None:
        while not done.wait(0.2):
            with suppress(psutil.Error):
                children = psutil.Process().children(recursive=True)
                samples.append(sum(child.memory_info().rss for child in children) / 1e9)

    threading.Thread(target=sample).start()
    try:
        yield samples
    finally:
        done.set()


def scores(summary: Json) -> Json:
    tested = summary["test"]["scores"].items()
    return {
        "Tried": summary["trials"],
        **{f"{name}, test %": 100 * s["accuracy"] for name, s in tested},
    }


def fits() -> Iterator[Json]:
    for nodes, edges, limit in CASES:
        data, row = generated(nodes, edges), {"Nodes": f"{nodes:,}", "Limit, s": limit}
        with tempfile.TemporaryDirectory() as folder:
            files = Files(Path(folder, "nodes.csv"), Path(folder, "edges.csv"))
            write(data, files)
            start = time.perf_counter()
            Fit(read_graph(files, "y"), Settings())
            loading = time.perf_counter() - start
            inputs = ("--nodes", "nodes.csv", "--edges", "edges.csv")
            with children_memory() as memory:
                options = ("--label", "y", "--out", "run", "--time", str(limit), "--cores", "2")
                seconds = gnas("fit", *inputs, *options, folder=folder)
            yield {
                "Interface": "`gnas fit`",
                **row,
                "Took, s": seconds,
                **scores(json.loads(Path(folder, "run/model.json").read_text())["summary"]),
                "Load and encode, s": loading,
                "Peak, GB": max(memory),
                "Predict, s": gnas("predict", "run", *inputs, "--out", "again.csv", folder=folder),
            }
        start = time.perf_counter()
        model = gnaslib.fit(data, time=60, cores=2)
        fitted = time.perf_counter()
        model.predict(data)
        timings = {
            "Limit, s": 60,
            "Took, s": fitted - start,
            "Predict, s": time.perf_counter() - fitted,
        }
        yield {"Interface": "`gnaslib.fit`", **row, **timings, **scores(model.summary)}
