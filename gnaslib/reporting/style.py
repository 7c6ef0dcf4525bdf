"""The look that all figures share, and how they are saved."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure

from gnaslib.files import atomic

COLUMN, PAGE = 3.4, 7.0  # widths in inches
# Okabe and Ito's colours. Series also differ in marker or dash, for print in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = ("o", "s", "^", "D", "v", "P")
DASHES = ("-", "--", ":", "-.")
RC: Any = {
    "font.sans-serif": ["DejaVu Sans"],  # comes with matplotlib
    **dict.fromkeys(("font.size", "axes.labelsize", "axes.titlesize"), 8),
    **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), 7),
    "lines.linewidth": 1.2,
    "lines.markersize": 3.5,
    "legend.frameon": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
}


def chart(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), layout="constrained")


def save(draw: Callable[[], Figure], stem: Path) -> None:
    import seaborn as sns  # takes seconds, which `gnas fit` cannot spare for the colours above

    with sns.plotting_context("paper"), sns.axes_style("ticks"), mpl.rc_context(RC):
        figure = draw()
        # Without dates, equal results give equal files.
        for suffix, metadata in ((".pdf", {"CreationDate": None}), (".png", {})):
            with atomic(stem.with_suffix(suffix)) as scratch:
                figure.savefig(scratch, dpi=200, metadata=metadata)
