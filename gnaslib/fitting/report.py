"""A fit's report: one HTML file that needs nothing else. Users' text never enters a picture."""

import base64
from io import BytesIO
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader
from matplotlib.figure import Figure

from gnaslib.files import write_text
from gnaslib.fitting.assessment import WINNER
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.model import Model
from gnaslib.fitting.portfolio import BASELINES
from gnaslib.records import Json
from gnaslib.reporting.diagrams import (
    ARCHITECTURE_HEIGHT,
    Canvas,
    draw_architecture,
    draw_pool,
    flow,
)
from gnaslib.reporting.style import COLOURS, MARKERS, PAGE, RC, chart
from gnaslib.space.codes import POOL_NAMES

MOST_CLASSES = 25  # in the confusion matrix
METRIC_TITLES = {"accuracy": "accuracy", "macro-f1": "macro-F1", "roc-auc": "ROC AUC"}


def write_report(path: Path, model: Model, leaderboard: pd.DataFrame) -> None:
    summary, candidate = model.summary, model.best.candidate
    with mpl.rc_context(RC):
        progress = _png(_progress(leaderboard, METRIC_TITLES[summary["metric"]]))
        architecture = None if candidate.ignores_graph else _png(_architecture(candidate))
    pages = Environment(loader=PackageLoader("gnaslib.fitting", "."), autoescape=True)
    pages.filters["percent"] = lambda value: "–" if pd.isna(value) else f"{100 * value:.1f}"
    page = pages.get_template("report.html").render(
        **summary,
        **(_classes(summary["test"]) if summary["test"] else {}),
        metrics=METRIC_TITLES,
        winner=WINNER,
        candidate=candidate,
        progress=progress,
        architecture=architecture,
        leaders=leaderboard[(leaderboard.index < 10) | (leaderboard["share"] > 0)].to_dict(
            "records"
        ),
    )
    write_text(path, page)


def _classes(test: Json) -> Json:
    counts = np.array(test["confusion"])
    right, actual, predicted = counts.diagonal(), counts.sum(1), counts.sum(0)
    with np.errstate(invalid="ignore"):
        scores = right / predicted, right / actual, 2 * right / (actual + predicted)
    shown = np.sort(np.argsort(-actual, kind="stable")[:MOST_CLASSES])
    return {
        "per_class": list(zip(test["classes"], actual, *scores, strict=True)),
        "matrix": [
            (test["classes"][row], counts[row, shown], max(1, actual[row])) for row in shown
        ],
    }


def _progress(leaderboard: pd.DataFrame, metric: str) -> Figure:
    figure, trials = chart(PAGE, 2.4), leaderboard.sort_values("elapsed")
    axes, scores = figure.subplots(), 100 * trials["validation"]
    axes.plot(trials["elapsed"], scores, ".", color="grey", alpha=0.6, label="A candidate")
    axes.step(trials["elapsed"], scores.cummax(), where="post", color="black", label="Best so far")
    for name, colour, marker in zip(BASELINES, COLOURS, MARKERS, strict=False):
        if (own := trials["name"] == name).any():
            axes.plot(
                trials["elapsed"][own], scores[own], marker, color=colour, markersize=6, label=name
            )
    axes.set(xlabel="Seconds since the start", ylabel=f"Validation {metric} (%)")
    figure.legend(loc="outside right upper")
    return figure


def _architecture(candidate: Candidate) -> Figure:
    corners, top = flow(candidate.blocks, top=0.05)
    canvas = Canvas(PAGE, top + ARCHITECTURE_HEIGHT - 0.1)
    draw_pool(canvas, candidate.blocks, corners, [f"Block {name}" for name in POOL_NAMES])
    draw_architecture(canvas, 0.1, top - 0.15, candidate.architecture, candidate.blocks)
    return canvas.figure


def _png(figure: Figure) -> str:
    figure.savefig(image := BytesIO(), format="png", dpi=180)
    return f"data:image/png;base64,{base64.b64encode(image.getvalue()).decode()}"
