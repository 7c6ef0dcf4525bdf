"""Lower an architecture to the flat list of layers that every back end runs."""

import math
from dataclasses import MISSING, dataclass, fields, replace
from typing import Any, NamedTuple

from gnaslib.hashing import digest
from gnaslib.space.codes import DIRECT, NO_RESIDUAL, RESIDUAL, Architecture, leaves

INITIAL = 0  # the state h0, which the encoder writes
ABLATIONS = ("initial_residual", "identity_mapping", "macro_residuals")
SEPARATE = ("", "own", "initial")  # what may have a weight matrix of its own


class Extras(NamedTuple):
    """What the layers may have beyond the paper's equation 5."""

    separate: str = ""  # one of SEPARATE
    norm: bool = False  # layer normalisation, before the activation
    skip: bool = False  # the layer's input is added to its output
    mean: bool = False  # a block's output is the mean of its leaves, and not their sum


PLAIN = Extras()


@dataclass(frozen=True)
class Layer:
    """Reads the state `source` and adds its output to the state `target`."""

    kind: str
    activation: str
    source: int
    target: int
    dropout: float
    alpha: float
    beta: float
    position: int  # 1-based, counting the layers that lowering dropped
    separate: str = ""
    norm: bool = False
    skip: bool = False
    share: float = 1.0  # multiplies the output


@dataclass(frozen=True)
class Program:
    layers: tuple[Layer, ...]
    hidden: int
    input_dropout: float
    output_dropout: float
    feature_scale: float = 1.0

    @property
    def output(self) -> int:
        """The state that the head reads."""
        return self.layers[-1].target

    @property
    def depth(self) -> int:
        """The layers of the code, as the paper counts them."""
        return self.layers[-1].position

    @property
    def key(self) -> str:
        """Equal for codes that describe the same model."""
        # Rounded, since the last bit of a logarithm depends on the C library.
        layers = [_stated(replace(layer, beta=round(layer.beta, 9))) for layer in self.layers]
        return digest(layers, *_stated(self)[1:])


def _stated(value: Layer | Program) -> list[Any]:
    """Its fields, without those at their defaults: seeds come from keys, and must not move."""
    return [
        given if field.default is MISSING else [field.name, given]
        for field in fields(value)
        if (given := getattr(value, field.name)) != field.default
    ]


def lower(
    architecture: Architecture,
    hidden: int = 32,
    lam: float = 0.5,
    without: str | None = None,
    extras: Extras = PLAIN,
) -> Program:
    """`without` names one of ABLATIONS to leave out of the model."""
    layers: list[Layer] = []
    block_outputs = [INITIAL]
    for block, dropout, alpha, prefix in architecture:
        direct = block_outputs[-1]
        has_residual = prefix != NO_RESIDUAL and without != "macro_residuals"
        states = {DIRECT: direct, RESIDUAL: block_outputs[prefix] if has_residual else direct}
        # A state is numbered by the position of the last layer that writes it.
        output, summed = len(layers) + len(block), leaves(block)
        for number, code in enumerate(block, 1):
            position = len(layers) + 1
            states[number] = output if number in summed else position
            layer = Layer(
                kind=code.kind,
                activation=code.activation,
                source=states[code.prefix],
                target=states[number],
                dropout=dropout,
                alpha=0.0 if without == "initial_residual" else alpha,
                beta=1.0 if without == "identity_mapping" else math.log(lam / position + 1),
                position=position,
                separate=extras.separate,
                norm=extras.norm,
                skip=extras.skip,
                share=1 / len(summed) if extras.mean and number in summed else 1.0,
            )
            layers.append(layer)
        block_outputs.append(output)
    return Program(_live(layers), hidden, architecture[0].dropout, architecture[-1].dropout)


def _live(layers: list[Layer]) -> tuple[Layer, ...]:
    """Drop layers that cannot reach the output, as when no block reads its direct input."""
    needed = {layers[-1].target}
    for layer in reversed(layers):
        if layer.target in needed:
            needed.add(layer.source)
    return tuple(layer for layer in layers if layer.target in needed)
