"""A dataset's record, which table 3 shows and every other job checks its data against."""

import numpy as np

from gnaslib.data.catalog import lookup
from gnaslib.data.graph import Dataset
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.origin import origin
from gnaslib.records import Record


def describe(plan: Plan, job: Job, dataset: Dataset) -> None:
    graph, labels = dataset.graph, dataset.labels
    target, source = graph.adjacency.nonzero()
    links = source != target
    statistics = {
        "nodes": graph.size,
        "edges": graph.undirected_edges,
        "features": graph.features.shape[1],
        "classes": dataset.classes,
        "homophily": round(float(np.mean(labels[source[links]] == labels[target[links]])), 4),
        "splits": {
            protocol: [len(rows) for rows in dataset.split(protocol)]
            for protocol in lookup(job.dataset).protocols
        },
    }
    header = {"name": job.name, "dataset": job.dataset, "data": dataset.content_hash()}
    Record(header | {"origins": [origin()]}, [statistics]).write(plan.folder / job.path)
