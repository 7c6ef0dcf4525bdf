"""The activations and their derivatives, on a tile."""

from gnaslib.engine.fused.linear import accumulate
from gnaslib.engine.fused.simd import (
    Row,
    Rows,
    as_bits,
    as_row,
    at,
    floats,
    inlined,
    kernel,
    splat,
    total,
    where,
)
from gnaslib.engine.fused.structs import ELU, IDENTITY, PRELU, RELU, TANH, TILE, Step, Work

ROUNDER = 1.5 * 2**23 + 127  # adding it rounds a float32 to an integer and adds the exponent bias


@inlined
def exp_parts(x: Row) -> tuple[Row, Row]:
    """For x <= 0, a power of two p and a small q with exp(x) = p + p * q."""
    x = where(x < -87, -87, x)
    rounded = x * 1.44269504 + ROUNDER
    n = rounded - ROUNDER
    r = x - n * 0.693359375 + n * 2.12194440e-4  # log 2 in two parts, the first one exact
    series = 1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120 + r * (1 / 720))))
    return as_row(as_bits(rounded) << 23), r + r * r * series


@inlined
def expm1(x: Row) -> Row:
    power, rest = exp_parts(x)
    return power * rest + (power - 1)


@kernel
def activate(step: Step, work: Work, y: Rows, first: int, count: int) -> None:
    """Add activation(y) to the target, and leave in y what `activate_backward` needs."""
    activation, add, share = step.activation, first < step.target_filled, step.scale
    # A test outside the arithmetic, so that a plain layer rounds as if it were not there.
    plain = share == 1 and not step.skip
    slope = floats(at(work.parameters, step.slope))[0]
    for p in range(step.panels):
        tile, target = at(y, p * TILE), at(step.target, p * step.pitch + first)
        for i in range(count):
            value = tile[i]
            if activation == RELU:
                tile[i] = where(value > 0, 1, 0)
                value = where(value < 0, 0, value)
            elif activation == ELU:
                below = expm1(where(value > 0, 0, value))
                tile[i] = below + 1
                value = where(value > 0, value, below)
            elif activation == PRELU:
                value = where(value > 0, value, slope * value)
            elif activation == TANH:
                decay = expm1(where(value > 0, -2, 2) * value)
                value = where(value > 0, -1, 1) * decay / (decay + 2)
                tile[i] = 1 - value * value
            if not plain:
                if step.skip:
                    value += step.source[p * step.pitch + first + i]
                value *= share
            accumulate(target, i, value, add)


@kernel
def activate_backward(step: Step, work: Work, y_grad: Rows, first: int, count: int) -> None:
    activation = step.activation
    slope, slope_grad = floats(at(work.parameters, step.slope))[0], splat(0)
    for p in range(step.panels):
        saved = at(step.derivative, first * step.panels + p * TILE)
        target_grad = at(step.target_grad, p * step.pitch + first)
        for i in range(count):
            grad = target_grad[i] * step.scale
            if activation == PRELU:
                slope_grad += where(saved[i] > 0, 0, saved[i] * grad)
                grad = where(saved[i] > 0, grad, slope * grad)
            elif activation != IDENTITY:
                grad = grad * saved[i]
            y_grad[p * TILE + i] = grad
    if activation == PRELU:
        floats(at(work.gradients, step.slope))[0] += total(slope_grad)
