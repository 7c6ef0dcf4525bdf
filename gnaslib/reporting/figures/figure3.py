"""The pool's blocks and table 5's winners, from the search logs."""

from matplotlib.figure import Figure

from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import architecture_of, pool_of, ranking
from gnaslib.reporting.diagrams import (
    ARCHITECTURE_HEIGHT,
    LABEL,
    MARGIN,
    Canvas,
    draw_architecture,
    draw_pool,
    flow,
)
from gnaslib.reporting.labels import title
from gnaslib.reporting.style import PAGE
from gnaslib.space.codes import POOL_NAMES


def draw(plan: Plan) -> Figure:
    log = plan.read(plan.block_search())
    pool, datasets = pool_of(log, plan.config["search"]["pool"]), plan.datasets("public")
    corners, top = flow(pool, top=0.3)
    canvas = Canvas(PAGE, top + len(datasets) * (ARCHITECTURE_HEIGHT + LABEL) + 0.25)
    canvas.heading(MARGIN, 0.08, f"(a) The best blocks on {title(plan.source)}")
    scored = zip(POOL_NAMES, ranking(log), strict=False)
    labels = [f"Block {name}: validation {trial['reward']:.1%}" for name, trial in scored]
    draw_pool(canvas, pool, corners, labels)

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
