"""The leading candidate's score against time, for each strategy of `gnas fit`."""

import numpy as np
from matplotlib.figure import Figure

from gnaslib.experiments.fits import FIT_STRATEGIES
from gnaslib.experiments.plan import Plan
from gnaslib.reporting.labels import FIT_STRATEGY_TITLES, title
from gnaslib.reporting.style import COLOURS, DASHES, MARKERS, PAGE, chart

ROWS = ("Validation accuracy (%)", "Held-back accuracy (%)")


def draw(plan: Plan) -> Figure:
    datasets = list(dict.fromkeys(job.dataset for job in plan.fits.studies()))
    figure = chart(PAGE, 4.2)
    panels = figure.subplots(len(ROWS), len(datasets), sharex="col", squeeze=False)
    for job in plan.fits.studies():
        settings, runs = job.settings, plan.read(job).entries
        column, style = (
            panels[:, datasets.index(job.dataset)],
            FIT_STRATEGIES.index(settings["strategy"]),
        )
        leaders = [np.array(run["leaders"]) for run in runs]
        times = np.linspace(max(steps[0, 0] for steps in leaders), settings["seconds"], 200)
        at_times = [steps[np.searchsorted(steps[:, 0], times, "right") - 1] for steps in leaders]
        line = {"color": COLOURS[style], "linestyle": DASHES[style]}
        for axes, scores in zip(column, 100 * np.mean(at_times, 0).T[1:], strict=True):
            axes.plot(times, scores, label=FIT_STRATEGY_TITLES[settings["strategy"]], **line)
        ensemble = 100 * np.mean([run["scores"]["ensemble"] for run in runs])
        column[1].plot(
            settings["seconds"], ensemble, MARKERS[style], color=COLOURS[style], markersize=5
        )
        cores = f"{settings['cores']} core" + "s" * (settings["cores"] > 1)
        column[0].set_title(f"{title(job.dataset)}, mean of {len(runs)} runs")
        column[1].set_xlabel(f"Seconds on {cores}")
    for axes, label in zip(panels[:, 0], ROWS, strict=True):
        axes.set_ylabel(label)
    key = "Lines follow the leading candidate. Markers are the final ensembles."
    handles = panels[0, 0].get_legend_handles_labels()
    figure.legend(*handles, loc="outside lower center", ncols=3, title=key, title_fontsize=7)
    figure.align_ylabels()
    return figure
