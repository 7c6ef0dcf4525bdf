"""`gnas predict`: read a graph as a saved model's was read, and write its predictions."""

import logging
from dataclasses import replace
from pathlib import Path

from gnaslib.data.user.graph import Files, UserGraph, read_graph
from gnaslib.errors import GnasError
from gnaslib.fitting.model import Model
from gnaslib.fitting.outputs import write_predictions
from gnaslib.fitting.pyg_data import from_dataset


def predict_files(run: Path, dataset: str | None, files: Files, out: Path, single: bool) -> None:
    model = Model.load(run).single if single else Model.load(run)
    graph = from_dataset(dataset) if dataset else _read_as_fitted(model, files)
    if dataset and graph.features and graph.features.names != model.encoding.sparse_names:
        raise GnasError(f"The model in {run} was not fitted on {dataset}'s features.")
    for note in graph.notes:
        logging.getLogger("gnas").warning("%s", note)
    write_predictions(out, graph.ids, model.classes, model.probabilities(graph))


def _read_as_fitted(model: Model, files: Files) -> UserGraph:
    width, id_column = model.layout.get("columns"), files.id_column or model.layout.get("id")
    if width and id_column:  # there was no header, so columns go by position
        id_column = id_column.removeprefix("column ")
    graph = read_graph(replace(files, id_column=id_column))
    if width and graph.table:
        found, label_was_last = (
            len(graph.table.cells.columns),
            model.layout["label"] == f"column {width}",
        )
        if found not in (width, width - label_was_last):
            raise GnasError(
                f"{files.nodes} has {found} columns. The fitted table had {width} and no header, "
                "so this one needs the same columns in the same order."
            )
    return graph
