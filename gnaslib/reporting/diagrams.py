"""Draw blocks and architectures as graphs, on a canvas measured in inches from its top left."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch

from gnaslib.reporting.labels import KIND_TITLES
from gnaslib.reporting.style import COLOURS, PAGE
from gnaslib.space.codes import DIRECT, KINDS, POOL_NAMES, RESIDUAL, Architecture, Block, leaves
from gnaslib.space.program import lower

INK, GREY = "#222222", "#888888"
COLUMN_STEP, ROW_STEP = 0.88, 0.46
ARCHITECTURE_STEP, ARCHITECTURE_HEIGHT = 0.69, 1.15
MARGIN, GAP, LABEL = 0.1, 0.2, 0.22
NARROWEST = 1.5  # a block's label needs this much


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    def side(self, dx: float, dy: float) -> tuple[float, float]:
        """A point of the outline; (0, -1) is the middle of the top."""
        return self.x + dx * self.width / 2, self.y + dy * self.height / 2


class Canvas:
    def __init__(self, width: float, height: float) -> None:
        self.figure = Figure(figsize=(width, height))
        self.axes = self.figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
        self.axes.set_axis_off()

    def text(self, x: float, y: float, text: str, **style: Any) -> None:
        self.axes.text(x, y, text, ha="left", va="top", size=7, color=INK).set(**style)

    def heading(self, x: float, y: float, text: str) -> None:
        self.text(x, y, text, size=8, weight="bold")

    def box(self, box: Box, text: str, colour: str = GREY, faint: bool = False) -> Box:
        edge, ink = (GREY, GREY) if faint else (colour, INK)
        style: dict[str, Any] = {
            "facecolor": to_rgba(colour, 0 if faint else 0.2),
            "edgecolor": edge,
            "linewidth": 0.8,
        }
        shape = "round,pad=0,rounding_size=0.04"
        self.axes.add_patch(FancyBboxPatch(box.side(-1, -1), box.width, box.height, shape, **style))
        self.text(box.x, box.y, text, ha="center", va="center", size=6.5, color=ink)
        return box

    def arrow(
        self,
        start: tuple[float, float],
        end: tuple[float, float],
        rise: float = 0,
        dashed: bool = False,
    ) -> None:
        """`rise` bends a horizontal arrow so many inches upwards."""
        bend = -2 * rise / (end[0] - start[0]) if rise else 0
        style: dict[str, Any] = {"color": INK, "linewidth": 0.7, "shrinkA": 0, "shrinkB": 0}
        style |= {
            "arrowstyle": "-|>",
            "mutation_scale": 6,
            "linestyle": (0, (3, 2)) if dashed else "-",
        }
        self.axes.add_patch(
            FancyArrowPatch(start, end, connectionstyle=f"arc3,rad={bend}", **style)
        )

    def row(
        self, x: float, y: float, step: float, size: tuple[float, float], texts: Sequence[str]
    ) -> list[Box]:
        """Boxes from left to right, joined by arrows."""
        boxes = [self.box(Box(x + n * step, y, *size), text) for n, text in enumerate(texts)]
        for before, after in pairwise(boxes):
            self.arrow(before.side(1, 0), after.side(-1, 0))
        return boxes


def _tree(block: Block) -> dict[int, tuple[float, int]]:
    """The column and row of each input and layer. Every layer has one parent, so none cross."""
    places: dict[int, tuple[float, int]] = {}
    columns = iter(range(len(block)))

    def place(node: int, row: int) -> float:
        children = [n for n, layer in enumerate(block, 1) if layer.prefix == node]
        below = [place(child, row + 1) for child in children]
        places[node] = (sum(below) / len(below) if below else next(columns)), row
        return places[node][0]

    for source in (DIRECT, RESIDUAL):
        if any(layer.prefix == source for layer in block):
            place(source, 0)
    return places


def block_size(block: Block) -> tuple[float, float]:
    rows = max(row for _, row in _tree(block).values()) + 2
    return len(leaves(block)) * COLUMN_STEP, rows * ROW_STEP


def draw_block(canvas: Canvas, left: float, top: float, block: Block) -> None:
    (width, height), boxes = block_size(block), {}
    for node, (column, row) in _tree(block).items():
        box = Box(left + (column + 0.5) * COLUMN_STEP, top + (row + 0.4) * ROW_STEP, 0.8, 0.28)
        if node > 0:
            kind, activation, _ = block[node - 1]
            text, colour = (
                f"{KIND_TITLES[kind]}\n{node}, {activation}",
                COLOURS[KINDS.index(kind) if kind in KINDS else -1],
            )
        else:
            text, colour = ("direct\ninput (-1)" if node == DIRECT else "residual\ninput (0)"), GREY
        boxes[node] = canvas.box(box, text, colour)
    for node, layer in enumerate(block, 1):
        canvas.arrow(
            boxes[layer.prefix].side(0, 1), boxes[node].side(0, -1), dashed=layer.prefix == RESIDUAL
        )
    total = canvas.box(
        Box(left + width / 2, top + height - 0.7 * ROW_STEP, width - 0.08, 0.18), "sum"
    )
    for node in leaves(block):
        canvas.arrow(boxes[node].side(0, 1), (boxes[node].x, total.side(0, -1)[1]))


def flow(pool: list[Block], top: float) -> tuple[list[tuple[float, float]], float]:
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


def draw_pool(
    canvas: Canvas, pool: list[Block], corners: list[tuple[float, float]], labels: list[str]
) -> None:
    for block, (x, y), label in zip(pool, corners, labels, strict=False):
        canvas.text(x, y, label)
        draw_block(canvas, x, y + LABEL - 0.05, block)


def draw_architecture(
    canvas: Canvas, left: float, top: float, architecture: Architecture, pool: Sequence[Block]
) -> bool:
    """Draw the inputs that each block really reads. Returns whether any block has no effect."""
    live, position = {layer.position for layer in lower(architecture).layers}, 0
    y, any_faint = top + ARCHITECTURE_HEIGHT - 0.3, False
    boxes = [canvas.box(Box(left + 0.25, y, 0.5, 0.42), "$h_0$")]
    for block, dropout, alpha, prefix in architecture:
        position += len(block)
        index, faint = pool.index(block), position not in live
        text = f"{len(boxes)}: {POOL_NAMES[index]}\np {dropout}\nα {alpha}"
        place = boxes[-1]._replace(x=boxes[-1].x + ARCHITECTURE_STEP)
        box = canvas.box(place, text, COLOURS[index % len(COLOURS)], faint)
        reads, skips = {layer.prefix for layer in block}, 0 <= prefix < len(boxes) - 1
        if DIRECT in reads or not skips:
            canvas.arrow(boxes[-1].side(1, 0), box.side(-1, 0))
        if RESIDUAL in reads and skips:
            rise = 0.065 * (len(boxes) - prefix)
            canvas.arrow(boxes[prefix].side(0.4, -1), box.side(-0.4, -1), rise, dashed=True)
        boxes.append(box)
        any_faint |= faint
    head = canvas.box(boxes[-1]._replace(x=boxes[-1].x + ARCHITECTURE_STEP), "head")
    canvas.arrow(boxes[-1].side(1, 0), head.side(-1, 0))
    return any_faint
