"""The best score so far for the agent and for random search, and the agent's loss."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from gnaslib.experiments.plan import STRATEGIES, Plan
from gnaslib.reporting.labels import STRATEGY_TITLES, title
from gnaslib.reporting.style import COLOURS, COLUMN, DASHES, chart


def draw(plan: Plan) -> Figure:
    figure, settings = chart(COLUMN, 4.0), plan.config["figure5"]
    scores, losses = figure.subplots(2, sharex=True, height_ratios=(3, 2))
    steps, floor = np.arange(1, settings["candidates"] + 1), 100.0
    for strategy, colour, dash in zip(STRATEGIES, COLOURS, DASHES, strict=False):
        logs = [pd.DataFrame(plan.read(job).entries) for job in plan.progressions(strategy)]
        best = 100 * np.array([log["reward"].cummax() for log in logs])
        line = {"color": colour, "linestyle": dash}
        scores.plot(steps, best.mean(0), label=STRATEGY_TITLES[strategy], **line)
        scores.fill_between(steps, best.min(0), best.max(0), color=colour, alpha=0.15, linewidth=0)
        floor = min(floor, best[:, len(steps) // 20].min())
        if "agent_loss" in logs[0]:
            losses.plot(
                steps, np.mean([log["agent_loss"] for log in logs], 0), linewidth=0.8, **line
            )
    # The first few candidates would flatten the part that matters.
    top = scores.dataLim.y1
    scores.set_ylim(floor - 0.3, top + 0.3)
    scores.set_ylabel("Best validation accuracy (%)")
    scores.set_title(f"{title(plan.source)}\nmean and range of {settings['seeds']} seeds")
    losses.set(xlabel="Candidates", ylabel="DQN loss", yscale="log")
    figure.legend(loc="outside lower center", ncols=2, columnspacing=1)
    figure.align_ylabels()
    return figure
