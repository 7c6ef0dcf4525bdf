"""A candidate's score in the search against its test score when retrained."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gnaslib.experiments.plan import Plan
from gnaslib.reporting.labels import PROTOCOL_TITLES, title
from gnaslib.reporting.scores import models_in, test_runs
from gnaslib.reporting.style import COLOURS, COLUMN, chart

RETRAINED = {"val_accuracy": ("Validation", "o"), "test_accuracy": ("Test", "s")}


def draw(plan: Plan) -> Figure:
    figure = chart(COLUMN, 2.2 * len(plan.ablated) + 0.4)
    panels = figure.subplots(len(plan.ablated), squeeze=False)[:, 0]
    for axes, pair in zip(panels, plan.ablated, strict=True):
        _panel(axes, plan, *pair)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def _panel(axes: Axes, plan: Plan, dataset: str, protocol: str) -> None:
    trials = plan.read(plan.architecture_search(dataset, protocol)).entries
    record = plan.read(plan.selection(dataset, protocol))
    steps = models_in(record)  # best first
    searched = np.array([100 * trials[int(step)]["reward"] for step in steps])
    changes = []
    for (key, (label, marker)), colour in zip(RETRAINED.items(), COLOURS, strict=False):
        retrained = [100 * np.mean([run[key] for run in test_runs(record, step)]) for step in steps]
        axes.plot(searched, retrained, marker, color=colour, alpha=0.75, label=label)
        changes.append(f"{label.lower()} {retrained[0] - searched[0]:+.1f}")
    ends = [searched.min(), searched.max()]
    axes.plot(ends, ends, "--", color="grey", linewidth=0.8, label="Equal scores")
    axes.set(xlabel="Validation accuracy in the search (%)", ylabel="Accuracy when retrained (%)")
    axes.set_title(
        f"{title(dataset)}, {PROTOCOL_TITLES[protocol]}\nwinner, retrained: {', '.join(changes)}"
    )
