"""An example block and an example architecture, beside their codes."""

from matplotlib.figure import Figure

from gnaslib.experiments.plan import Plan
from gnaslib.reporting.diagrams import Canvas, draw_architecture, draw_block
from gnaslib.reporting.labels import KIND_TITLES
from gnaslib.reporting.style import PAGE
from gnaslib.space.codes import format_block, parse_architecture, parse_block

POOL = [
    parse_block(text)
    for text in (
        "gcn:relu:-1,gat:elu:0,sage_max:tanh:1,agnn:prelu:1",
        "gat:elu:-1,gcn:relu:0",
        "sage_mean:relu:-1,agnn:tanh:0",
    )
]
ARCHITECTURE = "A:0.3:0.1:-1,B:0.45:0.3:0,C:0.6:0.1:1"
CODE = {"family": "DejaVu Sans Mono", "size": 6.5, "linespacing": 1.4}


def draw(plan: Plan) -> Figure:
    canvas, right = Canvas(PAGE, 3.2), 3.6
    canvas.heading(0.1, 0.08, "(a) An example block")
    draw_block(canvas, 0.1, 0.3, POOL[0])
    vectors = [
        f"({n}, {KIND_TITLES[kind]}, {act}, {prefix})"
        for n, (kind, act, prefix) in enumerate(POOL[0], 1)
    ]
    lines = ["(index, layer, activation, prefix)", *vectors, f"({len(vectors) + 1}, EoB)"]
    canvas.text(0.1, 2.1, "\n".join([*lines, format_block(POOL[0])]), **CODE)

    canvas.heading(right, 0.08, "(b) An example architecture")
    draw_architecture(canvas, right, 0.2, parse_architecture(ARCHITECTURE, POOL), POOL)
    canvas.text(
        right,
        1.45,
        "A, B and C are blocks of the pool, and p is dropout.\nDashed arrows are residual inputs.",
    )
    vectors = [
        f"({n}, {part.replace(':', ', ')})" for n, part in enumerate(ARCHITECTURE.split(","), 1)
    ]
    lines = ["(index, block, dropout, alpha, prefix)", *vectors, f"({len(vectors) + 1}, EoB)"]
    canvas.text(right, 2.1, "\n".join([*lines, ARCHITECTURE]), **CODE)
    return canvas.figure
