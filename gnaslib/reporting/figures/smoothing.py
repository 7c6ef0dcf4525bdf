"""Dirichlet energy by layer, for a plain GCN, GCNII and the winner."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gnaslib.experiments.plan import Plan
from gnaslib.reporting.labels import title
from gnaslib.reporting.scores import clean_score, models_in, test_runs
from gnaslib.reporting.style import COLOURS, COLUMN, MARKERS, chart


def draw(plan: Plan) -> Figure:
    figure, record = chart(COLUMN, 2.9), plan.read(plan.smoothing())
    axes = figure.subplots()
    for model, colour, marker in zip(models_in(record), COLOURS, MARKERS, strict=False):
        points = np.array(
            [point for run in test_runs(record, model) for point in run["energy"]], float
        )
        energy = pd.Series(points[:, 1]).groupby(points[:, 0]).median()
        label = f"{model}, test {clean_score(record, model).mean:.1f}%"
        if energy.isna().any():
            label += f"; all zero from layer {energy.index[energy.isna()][0]:.0f}"
        axes.plot(energy.index, energy, color=colour, marker=marker, markersize=2.5, label=label)
    axes.set(xlabel="Layer", ylabel="Dirichlet energy / squared norm", yscale="log")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_title(f"{title(plan.source)}, median of {plan.config['ablations']['runs']} trainings")
    figure.legend(loc="outside lower center")
    return figure
