"""The two linear layers at the ends of a Program, on a tile of rows.

initial = relu(dropout(features) @ weight + bias)    encode
logits = dropout(source) @ weight + bias             classify
"""

from gnaslib.engine.fused.dropout import drop, dropped, stream
from gnaslib.engine.fused.layer import dropout_backward
from gnaslib.engine.fused.linear import add_outer_product, gather, product
from gnaslib.engine.fused.simd import (
    LANES,
    Rows,
    at,
    inlined,
    lane_numbers,
    load,
    splat,
    store,
    where,
)
from gnaslib.engine.fused.structs import TILE, Step, Work


@inlined
def encode(step: Step, work: Work, seed: int, y: Rows, first: int, count: int) -> None:
    starts, values = at(step.starts, first), step.edge_weights
    if step.training:  # otherwise the edge weights are the features themselves
        masks, end = stream(step, seed), starts[count]
        for e in range(starts[0], end, LANES):
            kept = where(dropped(masks, e), 0, load(at(step.feature_values, e)) * masks[3])
            store(at(values, e), kept, lane_numbers() < end - e)
    weight = at(work.parameters, step.weight)
    gather(starts, at(starts, 1), step.sources, values, weight, step.inputs, step.panels, count, y)
    for p in range(step.panels):
        bias, initial = work.parameters[step.bias + p], at(step.initial, p * step.pitch + first)
        for i in range(count):
            value = y[p * TILE + i] * step.scale + bias
            initial[i] = where(value < 0, 0, value)


@inlined
def encode_backward(step: Step, work: Work, first: int, count: int) -> None:
    starts, features, values = step.starts, step.sources, step.edge_weights
    for p in range(step.panels):
        initial, grads = at(step.initial, p * step.pitch), at(step.initial_grad, p * step.pitch)
        weight_grad, bias_grad = at(work.gradients, step.weight + p * step.inputs), splat(0)
        for i in range(first, first + count):
            grad = where(initial[i] > 0, grads[i], 0)
            bias_grad += grad
            grad = grad * step.scale
            for e in range(starts[i], starts[i + 1]):
                weight_grad[features[e]] += values[e] * grad
        work.gradients[step.bias + p] += bias_grad


@inlined
def classify(step: Step, work: Work, seed: int, x: Rows, y: Rows, first: int, count: int) -> None:
    masks, classes = stream(step, seed), step.outputs
    if step.training:
        x = at(step.z, first * step.panels)
    for p in range(step.panels):
        start = p * step.pitch + first
        for i in range(count):
            x[p * TILE + i] = drop(masks, start + i, step.source[start + i])
    product(x, step.panels, step.matrix, y, step.output_panels, count)
    for q in range(step.output_panels):
        bias, real = work.parameters[step.bias + q], lane_numbers() + q * LANES < classes
        for i in range(count):
            logits = at(step.logits, step.positions[first + i] * classes + q * LANES)
            store(logits, y[q * TILE + i] + bias, real)


@inlined
def classify_backward(
    step: Step, work: Work, seed: int, y_grad: Rows, x_grad: Rows, first: int, count: int
) -> None:
    panels, output_panels, classes = step.panels, step.output_panels, step.outputs
    for q in range(output_panels):
        bias_grad, real = splat(0), lane_numbers() + q * LANES < classes
        for i in range(count):
            grads = at(step.logits, step.positions[first + i] * classes + q * LANES)
            y_grad[q * TILE + i] = where(real, load(grads), 0)
            bias_grad += y_grad[q * TILE + i]
        work.gradients[step.bias + q] += bias_grad
    x, weight_grad = at(step.z, first * panels), at(work.gradients, step.weight)
    add_outer_product(x, panels, y_grad, output_panels, count, step.beta, weight_grad)
    product(y_grad, output_panels, step.transposed, x_grad, panels, count)
    dropout_backward(step, seed, x_grad, first, count)
