"""How a block is sampled, how it is scored, and the whole pipeline."""

from matplotlib.figure import Figure

from gnaslib.experiments.plan import Plan
from gnaslib.reporting.diagrams import ARCHITECTURE_HEIGHT, Canvas, draw_architecture
from gnaslib.reporting.style import PAGE
from gnaslib.space.codes import parse_block, standard_architecture

STATES = ("start", "(1, GCNII, relu, -1)", "(2, GATII, elu, 0)", "(3, AGNNII, tanh, 1)", "(4, EoB)")
PIPELINE = (
    "agent proposes\na block",
    "train its standard\narchitecture",
    "pool of the\nbest blocks",
    "agent proposes\nan architecture",
    "train the\narchitecture",
    "retrain and test\nthe best",
)


def draw(plan: Plan) -> Figure:
    canvas = Canvas(PAGE, 3.3)
    canvas.heading(0.1, 0.08, "(a) Sampling a block: each action becomes the next state")
    states = canvas.row(0.65, 0.62, 1.425, (1.1, 0.26), STATES)
    for number, state in enumerate(states):
        canvas.text(state.x, 0.32, f"$S_{number}$", ha="center")
        if number:
            canvas.text(state.x - 0.7125, 0.44, f"$A_{number}$", ha="center")

    canvas.heading(
        0.1, 1.0, "(b) The standard architecture: eight copies of a block A, with dropout p"
    )
    block, model = parse_block("gcn:relu:-1,gat:elu:0"), plan.config["model"]
    architecture = standard_architecture(block, model["dropout"], model["alpha"])
    draw_architecture(canvas, 0.1, 1.95 - ARCHITECTURE_HEIGHT, architecture, [block])

    canvas.heading(0.1, 2.12, "(c) The two-stage search")
    steps = canvas.row(0.6, 2.62, 1.16, (1.0, 0.36), PIPELINE)
    for stage, (agent, training) in enumerate((steps[:2], steps[3:5]), 1):
        canvas.arrow(training.side(0, 1), agent.side(0, 1), rise=-0.16, dashed=True)
        note = f"stage {stage}: the reward is validation accuracy"
        canvas.text((agent.x + training.x) / 2, 3.04, note, ha="center", size=6.5)
    return canvas.figure
