"""The best block against chains of one layer kind, as depth grows."""

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from gnaslib.experiments.plan import Plan
from gnaslib.reporting.depths import depth_scores
from gnaslib.reporting.labels import KIND_TITLES, title
from gnaslib.reporting.style import COLOURS, COLUMN, MARKERS, chart
from gnaslib.space.codes import KINDS


def draw(plan: Plan) -> Figure:
    figure, settings = chart(COLUMN, 2.9), plan.config["figure4"]
    axes = figure.subplots()
    for (family, scores), marker in zip(depth_scores(plan).items(), MARKERS, strict=True):
        depths, is_chain = sorted(scores), family in KINDS
        axes.plot(
            depths,
            [scores[depth].mean for depth in depths],
            marker=marker,
            color=COLOURS[KINDS.index(family)] if is_chain else "black",
            linewidth=1.0 if is_chain else 1.8,
            zorder=2 if is_chain else 3,
            label=KIND_TITLES.get(family, family.capitalize()),
        )
    axes.set_xscale("log", base=2)
    axes.set_xticks(settings["depths"], [str(depth) for depth in settings["depths"]])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.set(xlabel="Layers", ylabel="Test accuracy (%)")
    axes.set_title(f"{title(plan.source)}, mean of {settings['runs']} runs")
    figure.legend(loc="outside lower center", ncols=3, columnspacing=1)
    return figure
