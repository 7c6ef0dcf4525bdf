"""Turn a search's choice into a model, test it, and write a fit's files."""

import statistics
from pathlib import Path

import numpy as np
import pandas as pd

from gnaslib.fitting import outputs
from gnaslib.fitting.assessment import SINGLE, WINNER, assess
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.history import History
from gnaslib.fitting.model import Model
from gnaslib.fitting.network import vote
from gnaslib.fitting.prepared import Prepared
from gnaslib.fitting.report import write_report
from gnaslib.fitting.selection import as_logits, shares_by_name
from gnaslib.fitting.settings import Settings
from gnaslib.fitting.wide import PATIENCE_SHARE
from gnaslib.records import Json


def write_results(
    folder: Path, data: Prepared, settings: Settings, history: History, choice: Json, finished: bool
) -> Model:
    """The test labels are opened only when the search is over for good."""
    networks = [history.network(**member) for member in choice["members"]]
    best, classes = history.network(**choice["single"]), data.targets.classes
    model = Model(networks, best, classes, data.encoding, data.scaler, _layout(data))
    probabilities = vote(networks, data.task.graph, history.budget.cores)
    shares, single = shares_by_name(history, choice), history.runs[choice["single"]["run"]]
    leaderboard = _leaderboard(history, shares)
    model.summary.update(
        name=next(iter(shares)) if len(shares) == 1 else f"an ensemble of {len(shares)} models",
        metric=settings.metric,
        validation=choice["validation"],
        folded=choice["retrained"] and not settings.keep_validation,
        single={key: single[key] for key in ("name", "validation")},
        test=_test(data, history, model, probabilities) if finished else None,
        finished=finished,
        trials=len(leaderboard),
        notes=data.graph.notes + _hurried([single, *history.baselines()]),
    )
    if model.summary["folded"]:
        model.summary["notes"].append(FOLDED)
    model.save(folder)
    outputs.write_predictions(folder / outputs.PREDICTIONS, data.graph.ids, classes, probabilities)
    outputs.write_csv(folder / outputs.LEADERBOARD, leaderboard)
    write_report(folder / outputs.REPORT, model, leaderboard)
    return model


FOLDED = (
    "The chosen model learnt from the training and validation labels, in folds. "
    "The other models learnt from the training labels alone."
)


def _layout(data: Prepared) -> Json:
    if not (table := data.graph.table):
        return {}
    roles = {role: name for name, role in data.graph.roles.items()}
    columns = None if table.has_header else len(table.cells.columns)
    return {"id": roles["id"], "columns": columns, "label": roles["label"]}


def _test(data: Prepared, history: History, model: Model, probabilities: np.ndarray) -> Json | None:
    rows = np.flatnonzero(data.targets.parts == "test")
    if data.graph.labels is None or not len(rows):
        return None
    truth = data.graph.labels.iloc[rows]
    classes = list(dict.fromkeys([*model.classes, *sorted(truth.unique())]))
    others = {SINGLE: model.best} | {
        entry["name"]: history.network(history.label(entry)) for entry in history.baselines()
    }
    votes = {WINNER: probabilities} | {
        name: vote([network], data.task.graph, history.budget.cores)
        for name, network in others.items()
    }
    logits = {name: as_logits(values[rows]) for name, values in votes.items()}
    return assess(logits, pd.Index(classes).get_indexer(truth), classes, data.task.metric)


def _hurried(shown: list[Json]) -> list[str]:
    """A lead over a baseline that the clock stopped says little about the search."""

    def shortened(recipe: Json, epochs: int) -> bool:
        return epochs == recipe["epochs"] < recipe["patience"] / PATIENCE_SHARE

    return [
        f"The time limit ended the training of {entry['name']} after {entry['epochs']} epochs."
        for entry in {entry["name"]: entry for entry in shown}.values()
        if "cut" in entry or shortened(entry["candidate"]["recipe"], entry["epochs"])
    ]


def _leaderboard(history: History, shares: dict[str, float]) -> pd.DataFrame:
    rows = []
    for entry in history.ranking:
        described = entry["candidate"]
        scores = [run["validation"] for run in history.retrainings(entry)]
        rows.append(
            {
                "name": entry["name"],
                "validation": round(entry["validation"], 4),
                "smooth_validation": round(entry["reward"], 4),
                "retrained_validation": round(statistics.fmean(scores), 4) if scores else None,
                "retrained_runs": len(scores),
                "share": round(shares.get(entry["name"], 0), 4),
                "layers": Candidate.from_json(described).program.depth,
                "blocks": " ".join(described["blocks"]),
                **{k: v for k, v in described.items() if not isinstance(v, dict | list)},
                **described["extras"],
                **{
                    k: v for k, v in described["recipe"].items() if k not in ("keep_best", "epochs")
                },
                **{key: entry[key] for key in ("epochs", "seconds", "elapsed")},
            }
        )
    return pd.DataFrame(rows)
