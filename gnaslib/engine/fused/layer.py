"""A graph layer on a tile of rows, forward and backward.

x = dropout(source)                                 prepare
z = (1 - alpha) * aggregate(x) + alpha * initial    convolve
target += activation(z @ matrix)
"""

from gnaslib.engine.fused import attention
from gnaslib.engine.fused.activations import activate, activate_backward
from gnaslib.engine.fused.dropout import drop, stream
from gnaslib.engine.fused.linear import accumulate, add_outer_product, gather, product
from gnaslib.engine.fused.maximum import gather_maximum, gather_maximum_backward
from gnaslib.engine.fused.simd import LANES, Rows, at, floats, inlined, lane_numbers, where
from gnaslib.engine.fused.structs import AGNN, GAT, IDENTITY, SAGE_MAX, TILE, Step, Work


@inlined
def fold(step: Step, work: Work) -> None:
    """Fold identity mapping into the weights, so that a layer needs one product."""
    weight, matrix, beta = at(work.parameters, step.weight), step.matrix, step.beta
    inputs, outputs = step.panels * LANES, step.output_panels * LANES
    for q in range(step.output_panels):
        for k in range(inputs):
            diagonal = where(lane_numbers() + q * LANES == k, 1 - beta, 0)
            matrix[q * inputs + k] = diagonal + beta * weight[q * inputs + k]
    if step.training:
        for p in range(step.panels):
            for c in range(outputs):
                column = at(floats(at(matrix, c // LANES * inputs + p * LANES)), c % LANES)
                row = floats(at(step.transposed, p * outputs + c))
                for k in range(LANES):
                    row[k] = column[k * LANES]


@inlined
def prepare(step: Step, work: Work, seed: int, first: int, count: int) -> None:
    if step.training:  # otherwise x is the source itself
        masks, source, x = stream(step, seed), step.source, step.x
        for p in range(step.panels):
            for i in range(p * step.pitch + first, p * step.pitch + first + count):
                x[i] = drop(masks, i, source[i])
    if step.kind in (GAT, AGNN):
        attention.prepare_nodes(step, work, first, count)


@inlined
def convolve(step: Step, work: Work, z: Rows, y: Rows, first: int, count: int) -> None:
    panels, pitch, alpha = step.panels, step.pitch, step.alpha
    if step.training:
        z = at(step.z, first * panels)
        if step.activation != IDENTITY:
            y = at(step.derivative, first * panels)
    if step.kind in (GAT, AGNN):
        attention.weigh_edges(step, work, first, count)
    if step.kind == SAGE_MAX:
        gather_maximum(step, z, first, count)
    else:
        starts, weights = at(step.starts, first), step.edge_weights
        gather(starts, at(starts, 1), step.sources, weights, step.x, pitch, panels, count, z)
    for p in range(panels):
        tile, initial = at(z, p * TILE), at(step.initial, p * pitch + first)
        for i in range(count):
            tile[i] = (1 - alpha) * tile[i] + alpha * initial[i]
    product(z, panels, step.matrix, y, panels, count)
    activate(step, work, y, first, count)


@inlined
def convolve_backward(
    step: Step, work: Work, y_grad: Rows, z_grad: Rows, first: int, count: int
) -> None:
    panels, pitch, alpha = step.panels, step.pitch, step.alpha
    activate_backward(step, work, y_grad, first, count)
    z, weight_grad = at(step.z, first * panels), at(work.gradients, step.weight)
    add_outer_product(z, panels, y_grad, panels, count, step.beta, weight_grad)
    product(y_grad, panels, step.transposed, z_grad, panels, count)
    filled = step.initial_grad_filled - first
    for p in range(panels):
        initial_grad = at(step.initial_grad, p * pitch + first)
        aggregate_grad = at(step.aggregate_grad, p * pitch + first)
        for i in range(count):
            grad = z_grad[p * TILE + i]
            accumulate(initial_grad, i, alpha * grad, i < filled)
            aggregate_grad[i] = (1 - alpha) * grad
    if step.kind in (GAT, AGNN):
        attention.weigh_edges_backward(step, work, first, count)


@inlined
def prepare_backward(
    step: Step, work: Work, seed: int, x_grad: Rows, first: int, count: int
) -> None:
    if step.kind in (GAT, AGNN):
        attention.transpose_weights(step, first, count)
    if step.kind == SAGE_MAX:
        gather_maximum_backward(step, x_grad, first, count)
    else:
        starts, ends = at(step.out_starts, first), at(step.out_ends, first)
        nodes, weights, grad = step.out_targets, step.out_weights, step.aggregate_grad
        gather(starts, ends, nodes, weights, grad, step.pitch, step.panels, count, x_grad)
    if step.kind == GAT:
        attention.gat_backward(step, work, x_grad, first, count)
    if step.kind == AGNN:
        attention.agnn_backward(step, x_grad, first, count)
    dropout_backward(step, seed, x_grad, first, count)


@inlined
def dropout_backward(step: Step, seed: int, x_grad: Rows, first: int, count: int) -> None:
    masks, source_grad = stream(step, seed), step.source_grad
    filled = step.source_grad_filled - first
    for p in range(step.panels):
        start = p * step.pitch + first
        for i in range(count):
            grad = drop(masks, start + i, x_grad[p * TILE + i])
            accumulate(source_grad, start + i, grad, i < filled)
