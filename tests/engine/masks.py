"""Read the engine's dropout masks, through the functions that its kernels call."""

import numba
import numpy as np
import torch
from scipy import sparse

from gnaslib.engine.fused.dropout import drop, stream
from gnaslib.engine.fused.memory import panels_of, zeros
from gnaslib.engine.fused.simd import LANES, rows_at, splat
from gnaslib.engine.fused.structs import STEP, step_at


@numba.njit
def _fill(step, seed, out, count):
    masks, rows = stream(step_at(step), seed), rows_at(out)
    for index in range(count):
        rows[index] = drop(masks, index, splat(1))


def mask_rows(site, rate, seed, count):
    step, out = np.zeros(1, STEP), zeros(count)
    step["site"], step["dropout"] = site, rate
    _fill(step.ctypes.data, seed, out.ctypes.data, count)
    return out


def engine_masks(model, rows):
    """The scaled masks of the last training pass, in the graph's order: features, layers, head."""
    schedule = model.runner(rows).schedule
    view, pitch, panels = schedule.view, schedule.pitch, schedule.panels

    def in_graph_order(mask):
        ordered = np.zeros((model.graph.size, mask.shape[1]))
        ordered[view.order] = mask[: view.size]
        return torch.tensor(ordered)

    features = model.graph.features[view.order]
    values = mask_rows(0, model.program.input_dropout, model.seed, panels_of(features.nnz))
    entries = (values.ravel()[: features.nnz], features.indices, features.indptr)
    masks = [in_graph_order(sparse.csr_array(entries, shape=features.shape).toarray())]
    rates = [layer.dropout for layer in model.program.layers] + [model.program.output_dropout]
    for site, rate in enumerate(rates, 1):
        mask = mask_rows(site, rate, model.seed, panels * pitch).reshape(panels, pitch, LANES)
        masks.append(in_graph_order(np.hstack(mask)[:, : model.program.hidden]))
    return [*masks[:-1], masks[-1][rows]]
