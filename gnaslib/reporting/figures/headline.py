"""For each cell of tables 4 to 6: the paper's figure for DeepGNAS, and ours."""

from matplotlib.figure import Figure

from gnaslib.data.catalog import PROTOCOLS
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import ranking
from gnaslib.experiments.studies import WINNER
from gnaslib.reporting.labels import PROTOCOL_TITLES, title
from gnaslib.reporting.quoted import quote
from gnaslib.reporting.scores import clean_score
from gnaslib.reporting.style import COLOURS, PAGE, chart

PAPER, VALIDATION, TEST = (
    "The paper (quoted)",
    "Our best validation score",
    "Our test score, 95% interval",
)


def draw(plan: Plan) -> Figure:
    pairs = [(dataset, protocol) for protocol in PROTOCOLS for dataset in plan.datasets(protocol)]
    figure = chart(PAGE, 0.9 + 0.2 * len(pairs))
    axes = figure.subplots()
    for row, (dataset, protocol) in enumerate(pairs):
        if reported := quote(protocol, WINNER, dataset).mean:
            axes.plot(reported, row, "D", color="black", markersize=4, label=PAPER)
        if plan.is_pending(winner := plan.winner(dataset, protocol)):
            axes.text(
                0.01,
                row,
                "not run",
                va="center",
                color="grey",
                transform=axes.get_yaxis_transform(),
            )
            continue
        if protocol != "random":
            best = 100 * ranking(plan.read(winner.parents["search"]))[0]["reward"]
            axes.plot(
                best, row, "o", color=COLOURS[1], fillstyle="none", markersize=5, label=VALIDATION
            )
        ours = clean_score(plan.read(winner), WINNER)
        axes.errorbar(ours.mean, row, xerr=ours.interval, fmt="o", color=COLOURS[0], label=TEST)
    names = [f"{title(dataset)}, {PROTOCOL_TITLES[protocol]}" for dataset, protocol in pairs]
    axes.set_yticks(range(len(pairs)), names)
    axes.set(ylim=(len(pairs) - 0.5, -0.5), xlabel="Accuracy of DeepGNAS (%)")
    axes.grid(axis="y", color="0.92")
    handles, labels = axes.get_legend_handles_labels()
    once = dict(zip(labels, handles, strict=True))
    figure.legend(once.values(), once, loc="outside upper center", ncols=3)
    return figure
