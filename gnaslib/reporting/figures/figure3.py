"""The pool's blocks and table 5's winners, from the search logs."""

from matplotlib.figure import Figure

from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import architecture_of, pool_of, ranking
from gnaslib.reporting.diagrams import (
    ARCHITECTURE_HEIGHT,
    Canvas,
    block_size,
    draw_architecture,
    draw_block,
)
from gnaslib.reporting.labels import title
from gnaslib.reporting.style import PAGE
from gnaslib.space.codes import POOL_NAMES, Block

MARGIN, GAP, LABEL = 0.1, 0.2, 0.22
NARROWEST = 1.5  # a block's label needs this much


def draw(plan: Plan) -> Figure:
    log = plan.read(plan.block_search())
    pool, datasets = pool_of(log, plan.config["search"]["pool"]), plan.datasets("public")
    corners, top = _flow(pool, top=0.3)
    canvas = Canvas(PAGE, top + len(datasets) * (ARCHITECTURE_HEIGHT + LABEL) + 0.25)
    canvas.heading(MARGIN, 0.08, f"(a) The best blocks on {title(plan.source)}")
    for name, block, trial, (x, y) in zip(POOL_NAMES, pool, ranking(log), corners, strict=False):
        canvas.text(x, y, f"Block {name}: validation {trial['reward']:.1%}")
        draw_block(canvas, x, y + LABEL - 0.05, block)

    key = "Dashed arrows are residual inputs." + " p is dropout." * bool(datasets)
    any_faint = False
    for letter, dataset in zip("bcdef", datasets, strict=False):
        search = plan.read(plan.architecture_search(dataset, "full"))
        best = ranking(search)[0]
        found = f"{best['depth']} layers, validation {best['reward']:.1%}"
        canvas.heading(MARGIN, top, f"({letter}) Table 5's winner on {title(dataset)}: {found}")
        any_faint |= draw_architecture(
            canvas, MARGIN, top + 0.1, architecture_of(search, best), pool
        )
        top += ARCHITECTURE_HEIGHT + LABEL
    canvas.text(MARGIN, top, key + " Unfilled blocks never reach the output." * any_faint)
    return canvas.figure


def _flow(pool: list[Block], top: float) -> tuple[list[tuple[float, float]], float]:
    """The corner of each block, wrapped to the page's width, and where the last row ends."""
    corners, x, bottom = [], MARGIN, top
    for block in pool:
        width, height = block_size(block)
        width = max(width, NARROWEST)
        if x + width > PAGE:
            x, top = MARGIN, bottom
        corners.append((x, top))
        x, bottom = x + width + GAP, max(bottom, top + LABEL + height)
    return corners, bottom
