"""The edge weights of `gat` and `agnn`, and their gradients. No edge ever holds a Row."""

import numpy as np

from gnaslib.engine.fused.activations import exp_parts
from gnaslib.engine.fused.linear import PREFETCH_EDGES
from gnaslib.engine.fused.simd import (
    LANES,
    Floats,
    Rows,
    at,
    floats,
    kernel,
    lane_numbers,
    load,
    prefetch,
    splat,
    store,
    total,
)
from gnaslib.engine.fused.structs import GAT, TILE, Step, Work

LEAK = np.float32(0.2)
SMALLEST_NORM = np.float32(1e-12)  # as in torch.nn.functional.normalize
ZERO, ONE = np.float32(0), np.float32(1)


@kernel
def prepare_nodes(step: Step, work: Work, first: int, count: int) -> None:
    """What each node contributes to the scores of its edges."""
    x, pitch, panels = step.x, step.pitch, step.panels
    terms, own_terms = step.node_terms, step.own_terms
    if step.kind == GAT:
        vectors = at(work.parameters, step.attention)
        for p in range(panels):
            a, b = vectors[2 * p], vectors[2 * p + 1]
            for i in range(first, first + count):
                row = x[p * pitch + i]
                terms[i] = total(a * row) + (terms[i] if p else ZERO)
                own_terms[i] = total(b * row) + (own_terms[i] if p else ZERO)
        return
    for p in range(panels):
        for i in range(first, first + count):
            row = x[p * pitch + i]
            terms[i] = total(row * row) + (terms[i] if p else ZERO)
    for i in range(first, first + count):
        terms[i] = ONE / max(np.sqrt(terms[i]), SMALLEST_NORM)


@kernel
def _edge_products(step: Step, own: Rows, out: Floats, first: int, count: int) -> None:
    """out[e] = own[i] . x[j] for each edge from j to i."""
    starts, sources = step.starts, step.sources
    for p in range(step.panels):
        x, rows = at(step.x, p * step.pitch), at(own, p * step.pitch)
        for i in range(first, first + count):
            row = rows[i]
            for e in range(starts[i], starts[i + 1]):
                prefetch(at(x, sources[e + PREFETCH_EDGES]))
                out[e] = total(row * x[sources[e]]) + (out[e] if p else ZERO)


@kernel
def weigh_edges(step: Step, work: Work, first: int, count: int) -> None:
    """The softmax of each row's scores."""
    starts, sources, terms, own_terms = step.starts, step.sources, step.node_terms, step.own_terms
    scores, weights, is_gat = step.edge_scores, step.edge_weights, step.kind == GAT
    temperature = floats(at(work.parameters, step.temperature))[0]
    if not is_gat:
        _edge_products(step, step.x, scores, first, count)
    for i in range(first, first + count):
        highest, own = np.float32(-np.inf), own_terms[i] if is_gat else terms[i]
        for e in range(starts[i], starts[i + 1]):
            if is_gat:
                score = terms[sources[e]] + own
                logit = max(score, LEAK * score)
            else:
                score = scores[e] * terms[sources[e]] * own
                logit = temperature * score
            scores[e], weights[e], highest = score, logit, max(highest, logit)
        for e in range(starts[i], starts[i + 1]):
            weights[e] -= highest
    end = starts[first + count]
    for e in range(starts[first], end, LANES):  # rows are short, so this loop ignores them
        power, rest = exp_parts(load(at(weights, e)))
        store(at(weights, e), power + power * rest, lane_numbers() < end - e)
    for i in range(first, first + count):
        summed = ZERO
        for e in range(starts[i], starts[i + 1]):
            summed += weights[e]
        scale = ONE / summed
        for e in range(starts[i], starts[i + 1]):
            weights[e] *= scale


@kernel
def weigh_edges_backward(step: Step, work: Work, first: int, count: int) -> None:
    """Leave each score's gradient in `edge_grads`, and each row's own share in `node_grads`."""
    starts, scores, weights, grads = (
        step.starts,
        step.edge_scores,
        step.edge_weights,
        step.edge_grads,
    )
    node_grads, is_gat = step.node_grads, step.kind == GAT
    temperature, temperature_grad = floats(at(work.parameters, step.temperature))[0], ZERO
    _edge_products(step, step.aggregate_grad, grads, first, count)
    for i in range(first, first + count):
        mean = own = ZERO
        for e in range(starts[i], starts[i + 1]):
            mean += weights[e] * grads[e]
        for e in range(starts[i], starts[i + 1]):
            logit_grad = weights[e] * (grads[e] - mean)
            if is_gat:
                grads[e] = logit_grad * (ONE if scores[e] > 0 else LEAK)
                own += grads[e]
            else:
                grads[e] = logit_grad * temperature
                own += logit_grad * scores[e]
        temperature_grad += own
        node_grads[i] = own if is_gat else own * temperature
    if not is_gat:
        floats(at(work.gradients, step.temperature))[0] += temperature_grad


@kernel
def transpose_weights(step: Step, first: int, count: int) -> None:
    starts, ends, edges = step.out_starts, step.out_ends, step.out_edges
    weights, out_weights = step.edge_weights, step.out_weights
    for j in range(first, first + count):
        for e in range(starts[j], ends[j]):
            out_weights[e] = weights[edges[e]]


@kernel
def gat_backward(step: Step, work: Work, x_grad: Rows, first: int, count: int) -> None:
    """Add what reaches x, a and b through the scores a . x_j + b . x_i."""
    starts, ends, edges, grads = step.out_starts, step.out_ends, step.out_edges, step.edge_grads
    vectors, vector_grads = at(work.parameters, step.attention), at(work.gradients, step.attention)
    node_grads, rows = step.node_grads, step.rows
    for p in range(step.panels):
        x, tile = at(step.x, p * step.pitch), at(x_grad, p * TILE - first)
        a, b = vectors[2 * p], vectors[2 * p + 1]
        a_grad, b_grad = vector_grads[2 * p], vector_grads[2 * p + 1]
        for j in range(first, first + count):
            as_neighbour, as_own = ZERO, node_grads[j] if j < rows else ZERO
            for e in range(starts[j], ends[j]):
                as_neighbour += grads[edges[e]]
            tile[j] = tile[j] + as_neighbour * a + as_own * b
            a_grad += as_neighbour * x[j]
            b_grad += as_own * x[j]
        vector_grads[2 * p], vector_grads[2 * p + 1] = a_grad, b_grad


@kernel
def agnn_backward(step: Step, x_grad: Rows, first: int, count: int) -> None:
    """Add what reaches x through the cosines, at both ends of each edge.

    With u = x / |x|, the derivative of cos(x_j, x_k) by x_j is (u_k - cos * u_j) / |x_j|.
    """
    starts, sources, inverse_norms = step.starts, step.sources, step.node_terms
    out_starts, out_ends, targets = step.out_starts, step.out_ends, step.out_targets
    edges, grads, cosines = step.out_edges, step.edge_grads, step.edge_scores
    node_grads, rows = step.node_grads, step.rows
    for p in range(step.panels):
        x, tile = at(step.x, p * step.pitch), at(x_grad, p * TILE - first)
        for j in range(first, first + count):
            across, along = splat(0), ZERO
            for e in range(out_starts[j], out_ends[j]):
                k, grad = targets[e], grads[edges[e]]
                across += grad * inverse_norms[k] * x[k]
                along += grad * cosines[edges[e]]
            if j < rows:
                along += node_grads[j]
                for e in range(starts[j], starts[j + 1]):
                    across += grads[e] * inverse_norms[sources[e]] * x[sources[e]]
            tile[j] = tile[j] + inverse_norms[j] * (across - along * inverse_norms[j] * x[j])
