"""Blocks (the paper's table 1) and architectures (its table 2), and their text forms."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from gnaslib.errors import GnasError

KINDS = ("gcn", "gat", "sage_mean", "sage_max", "agnn")
# Beyond the paper: the mean of the neighbours alone, a node minus the mean around it, and the
# means over the edges that arrive and that leave.
DIRECTED_KINDS = ("incoming", "outgoing")
ALL_KINDS = (*KINDS, "neighbours", "high_pass", *DIRECTED_KINDS)
ACTIVATIONS = ("relu", "elu", "prelu", "tanh", "identity")
MAX_LAYERS = 6
MAX_BLOCKS = 8
DIRECT, RESIDUAL = -1, 0  # a layer's prefix, when it reads one of its block's two inputs
NO_RESIDUAL = -1  # a block's prefix, when it has no residual input
POOL_NAMES = ascii_uppercase


class LayerCode(NamedTuple):
    kind: str
    activation: str
    prefix: int  # DIRECT, RESIDUAL, or the 1-based number of an earlier layer of the block


Block = tuple[LayerCode, ...]


class PlacedBlock(NamedTuple):
    block: Block
    dropout: float
    alpha: float
    prefix: int  # NO_RESIDUAL, 0 for h0, or the 1-based number of an earlier block


Architecture = tuple[PlacedBlock, ...]


def standard_architecture(
    block: Block, dropout: float, alpha: float, copies: int = MAX_BLOCKS
) -> Architecture:
    """Copies of one block, each fed by the two blocks before it."""
    return tuple(PlacedBlock(block, dropout, alpha, max(copy - 1, 0)) for copy in range(copies))


def chain(kind: str) -> Block:
    """The block whose copies form a plain chain of one layer kind."""
    return (LayerCode(kind, "relu", DIRECT),)


def leaves(block: Block) -> list[int]:
    """The 1-based layers that no other layer reads. Their sum is the block's output."""
    read = {layer.prefix for layer in block}
    return [number for number in range(1, len(block) + 1) if number not in read]


def format_block(block: Block) -> str:
    return ",".join(f"{kind}:{activation}:{prefix}" for kind, activation, prefix in block)


def parse_block(text: str) -> Block:
    parts = text.split(",")
    if len(parts) > MAX_LAYERS:
        raise GnasError(f"The block has {len(parts)} layers. Give at most {MAX_LAYERS}.")
    return tuple(_parse_layer(part, number) for number, part in enumerate(parts, 1))


def _parse_layer(text: str, number: int) -> LayerCode:
    fields = [field.strip() for field in text.lower().split(":")]
    where = f"Layer {number} of the block, '{text}',"
    if len(fields) != len(LayerCode._fields):
        raise GnasError(f"{where} is not kind:activation:prefix. Write it as in gcn:relu:-1.")
    choices = (ALL_KINDS, ACTIVATIONS, [str(prefix) for prefix in range(DIRECT, number)])
    for name, value, valid in zip(LayerCode._fields, fields, choices, strict=True):
        if value not in valid:
            raise GnasError(f"{where} has the {name} '{value}'. Use one of: {', '.join(valid)}.")
    return LayerCode(fields[0], fields[1], int(fields[2]))


def format_architecture(architecture: Architecture, pool: Sequence[Block]) -> str:
    """As in `A:0.3:0.1:-1,C:0.6:0.5:0`, where A is the pool's best block."""
    return ",".join(
        f"{POOL_NAMES[pool.index(block)]}:{dropout}:{alpha}:{prefix}"
        for block, dropout, alpha, prefix in architecture
    )


def parse_architecture(text: str, pool: Sequence[Block]) -> Architecture:
    """Read what `format_architecture` wrote."""
    fields = (part.split(":") for part in text.split(","))
    return tuple(
        PlacedBlock(pool[POOL_NAMES.index(name)], float(dropout), float(alpha), int(prefix))
        for name, dropout, alpha, prefix in fields
    )
