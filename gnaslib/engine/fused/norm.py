"""Layer normalisation of a tile. The gain is stored less one, so that decay pulls it to one."""

import numpy as np

from gnaslib.engine.fused.simd import LANES, Rows, at, kernel, lane_numbers, splat, total, where
from gnaslib.engine.fused.structs import TILE, Step, Work

EPSILON = np.float32(1e-5)  # as in torch.nn.functional.layer_norm
ONE = np.float32(1)


@kernel
def normalise(step: Step, work: Work, y: Rows, first: int, count: int) -> None:
    panels, width, each = step.panels, step.outputs, ONE / np.float32(step.outputs)
    gains, biases = at(work.parameters, step.gain), at(work.parameters, step.bias)
    for i in range(count):
        sums = squares = splat(0)
        for p in range(panels):
            sums += y[p * TILE + i]
        mean = total(sums) * each
        for p in range(panels):
            centred = where(lane_numbers() + p * LANES < width, y[p * TILE + i] - mean, 0)
            y[p * TILE + i] = centred
            squares += centred * centred
        inverse_spread = ONE / np.sqrt(total(squares) * each + EPSILON)
        for p in range(panels):
            normalised = y[p * TILE + i] * inverse_spread
            y[p * TILE + i] = normalised * (gains[p] + 1) + biases[p]
            if step.training:
                step.normalised[first * panels + p * TILE + i] = normalised
        if step.training:
            step.inverse_spreads[first + i] = inverse_spread


@kernel
def normalise_backward(step: Step, work: Work, y_grad: Rows, first: int, count: int) -> None:
    panels, width, each = step.panels, step.outputs, ONE / np.float32(step.outputs)
    gains, normalised = at(work.parameters, step.gain), at(step.normalised, first * panels)
    for p in range(panels):
        gain_grad = bias_grad = splat(0)
        for i in range(p * TILE, p * TILE + count):
            gain_grad += y_grad[i] * normalised[i]
            bias_grad += y_grad[i]
            y_grad[i] = y_grad[i] * (gains[p] + 1)
        work.gradients[step.gain + p] += gain_grad
        work.gradients[step.bias + p] += bias_grad
    for i in range(count):
        sums = products = splat(0)
        for p in range(panels):
            sums += y_grad[p * TILE + i]
            products += y_grad[p * TILE + i] * normalised[p * TILE + i]
        mean, along = total(sums) * each, total(products) * each
        for p in range(panels):
            grad = y_grad[p * TILE + i] - mean - along * normalised[p * TILE + i]
            real = lane_numbers() + p * LANES < width
            y_grad[p * TILE + i] = where(real, grad * step.inverse_spreads[first + i], 0)
