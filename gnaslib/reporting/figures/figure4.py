"""The best block against chains of one layer kind, as depth grows."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from gnaslib.experiments.plan import Plan
from gnaslib.reporting.depths import depth_scores
from gnaslib.reporting.labels import KIND_TITLES, title
from gnaslib.reporting.scores import Score
from gnaslib.reporting.style import COLOURS, COLUMN, MARKERS, chart
from gnaslib.space.codes import KINDS

CLOSE_UP = 5  # points; one model that collapses would flatten all the others


def draw(plan: Plan) -> Figure:
    figure, settings, scores = chart(COLUMN, 4.0), plan.config["figure4"], depth_scores(plan)
    whole, close = figure.subplots(2, sharex=True)
    for axes in (whole, close):
        _lines(axes, scores)
    best = whole.dataLim.y1
    whole.set_title(f"{title(plan.source)}, mean of {settings['runs']} runs")
    close.set(
        xlabel="Layers", ylim=(best - CLOSE_UP, best + 0.3), title=f"The top {CLOSE_UP} points"
    )
    close.set_xscale("log", base=2)
    close.set_xticks(settings["depths"], [str(depth) for depth in settings["depths"]])
    close.xaxis.set_minor_locator(NullLocator())
    legend = whole.get_legend_handles_labels()
    figure.legend(*legend, loc="outside lower center", ncols=3, columnspacing=1)
    figure.align_ylabels()
    return figure


def _lines(axes: Axes, by_family: dict[str, dict[int, Score]]) -> None:
    for (family, scores), marker in zip(by_family.items(), MARKERS, strict=True):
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
    axes.set_ylabel("Test accuracy (%)")
