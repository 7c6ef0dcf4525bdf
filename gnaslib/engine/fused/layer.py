"""A graph layer on a tile of rows, forward and backward.

x = dropout(source)                                 prepare
z = (1 - alpha) * aggregate(x) + alpha * initial    convolve
target += share * (activation(norm(z @ matrix)) + source)

The norm and the skip are optional. What has a separate weight, x or alpha * initial, stands in
further panels of z, and its weight in further rows of the matrix.
"""

from gnaslib.engine.fused import attention
from gnaslib.engine.fused.activations import activate, activate_backward
from gnaslib.engine.fused.dropout import drop, stream
from gnaslib.engine.fused.linear import accumulate, add_outer_product, gather, product
from gnaslib.engine.fused.maximum import gather_maximum, gather_maximum_backward
from gnaslib.engine.fused.norm import normalise, normalise_backward
from gnaslib.engine.fused.simd import LANES, Rows, at, floats, inlined, lane_numbers, where
from gnaslib.engine.fused.structs import (
    AGNN,
    GAT,
    IDENTITY,
    INITIAL_APART,
    OWN_APART,
    SAGE_MAX,
    TILE,
    Step,
    Work,
)


@inlined
def fold(step: Step, work: Work) -> None:
    """Fold identity mapping into the weights, so that a layer needs one product."""
    matrix, beta, width = step.matrix, step.beta, step.panels * LANES
    inputs, outputs = step.input_panels * LANES, step.output_panels * LANES
    for start in range(0, inputs, width):
        weight = at(work.parameters, step.separate_weight if start else step.weight)
        identity = 0.0 if start and step.separate == OWN_APART else 1 - beta
        for q in range(step.output_panels):
            for k in range(width):
                diagonal = where(lane_numbers() + q * LANES == k, identity, 0)
                matrix[q * inputs + start + k] = diagonal + beta * weight[q * width + k]
    if step.training:
        for p in range(step.input_panels):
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
        z = at(step.z, first * step.input_panels)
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
        apart = at(tile, panels * TILE)
        if step.separate == INITIAL_APART:
            for i in range(count):
                tile[i], apart[i] = (1 - alpha) * tile[i], alpha * initial[i]
        else:
            for i in range(count):
                tile[i] = (1 - alpha) * tile[i] + alpha * initial[i]
        if step.separate == OWN_APART:
            for i in range(count):
                apart[i] = step.x[p * pitch + first + i]
    product(z, step.input_panels, step.matrix, y, panels, count)
    if step.norm:
        normalise(step, work, y, first, count)
    activate(step, work, y, first, count)


@inlined
def convolve_backward(
    step: Step, work: Work, y_grad: Rows, z_grad: Rows, first: int, count: int
) -> None:
    panels, pitch, alpha = step.panels, step.pitch, step.alpha
    activate_backward(step, work, y_grad, first, count)
    if step.norm:
        normalise_backward(step, work, y_grad, first, count)
    for start in range(0, step.input_panels, panels):
        z = at(step.z, first * step.input_panels + start * TILE)
        weight_grad = at(work.gradients, step.separate_weight if start else step.weight)
        add_outer_product(z, panels, y_grad, panels, count, step.beta, weight_grad)
    product(y_grad, panels, step.transposed, z_grad, step.input_panels, count)
    filled, apart_grad = step.initial_grad_filled - first, at(z_grad, panels * TILE)
    through_initial = apart_grad if step.separate == INITIAL_APART else z_grad
    for p in range(panels):
        initial_grad = at(step.initial_grad, p * pitch + first)
        aggregate_grad = at(step.aggregate_grad, p * pitch + first)
        for i in range(count):
            accumulate(initial_grad, i, alpha * through_initial[p * TILE + i], i < filled)
            aggregate_grad[i] = (1 - alpha) * z_grad[p * TILE + i]
        if step.separate == OWN_APART:
            for i in range(count):
                step.own_grad[p * pitch + first + i] = apart_grad[p * TILE + i]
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
    computed = min(count, step.rows - first)  # the other rows are only neighbours
    if step.separate == OWN_APART:
        for p in range(step.panels):
            for i in range(computed):
                x_grad[p * TILE + i] += step.own_grad[p * step.pitch + first + i]
    dropout_backward(step, seed, x_grad, first, count)
    if step.skip:
        for p in range(step.panels):
            for i in range(p * step.pitch + first, p * step.pitch + first + computed):
                step.source_grad[i] += step.scale * step.target_grad[i]


@inlined
def dropout_backward(step: Step, seed: int, x_grad: Rows, first: int, count: int) -> None:
    masks, source_grad = stream(step, seed), step.source_grad
    filled = step.source_grad_filled - first
    for p in range(step.panels):
        start = p * step.pitch + first
        for i in range(count):
            grad = drop(masks, start + i, x_grad[p * TILE + i])
            accumulate(source_grad, start + i, grad, i < filled)
