"""Dense and sparse products on a tile of rows. A tile's panels lie TILE Rows apart."""

import numba

from gnaslib.engine.fused.simd import (
    LANES,
    Floats,
    Indices,
    Row,
    Rows,
    at,
    floats,
    inlined,
    kernel,
    prefetch,
    splat,
)
from gnaslib.engine.fused.structs import TILE

CPU_FEATURES = numba.config.CPU_FEATURES
if CPU_FEATURES is None:
    CPU_FEATURES = numba.core.codegen.get_host_cpu_features()
# Sums kept in registers at once. A Row fills two of AVX-512's 32, but four of AVX2's 16.
SUMS = 4 if "+avx512f" in CPU_FEATURES else 2
CACHED_ROWS = 8192  # a panel with more rows than this outgrows a core's own cache
PREFETCH_EDGES = 48  # index arrays end with at least this many spare entries


@inlined
def accumulate(out: Rows, index: int, row: Row, add: bool) -> None:
    out[index] = out[index] + row if add else row


@inlined
def _combine(
    a: Floats, apart: int, stride: int, b: Rows, count: int, scale: float, out: Rows, add: bool
) -> None:
    """out[r] = scale * sum over k of a[r * apart + k * stride] * b[k], for SUMS values of r."""
    sum0 = sum1 = sum2 = sum3 = splat(0)
    for k in range(count):
        row, column = b[k], at(a, k * stride)
        sum0 += column[0] * row
        sum1 += column[apart] * row
        if SUMS == 4:
            sum2 += column[2 * apart] * row
            sum3 += column[3 * apart] * row
    accumulate(out, 0, scale * sum0, add)
    accumulate(out, 1, scale * sum1, add)
    if SUMS == 4:
        accumulate(out, 2, scale * sum2, add)
        accumulate(out, 3, scale * sum3, add)


@kernel
def product(a: Rows, panels: int, matrix: Rows, out: Rows, out_panels: int, count: int) -> None:
    """out = a @ matrix. It may write junk into the tile's rows after `count`."""
    for q in range(out_panels):
        for p in range(panels):
            block = at(matrix, (q * panels + p) * LANES)
            for i in range(0, count, SUMS):
                rows = floats(at(a, p * TILE + i))
                _combine(rows, LANES, 1, block, LANES, 1, at(out, q * TILE + i), p > 0)


@kernel
def add_outer_product(
    a: Rows, panels: int, b: Rows, b_panels: int, count: int, scale: float, out: Rows
) -> None:
    """out += scale * a.T @ b."""
    for q in range(b_panels):
        for p in range(panels):
            block = at(out, (q * panels + p) * LANES)
            for k in range(0, LANES, SUMS):
                columns = at(floats(at(a, p * TILE)), k)
                _combine(columns, 1, LANES, at(b, q * TILE), count, scale, at(block, k), True)


@kernel
def gather(
    starts: Indices,
    ends: Indices,
    nodes: Indices,
    weights: Floats,
    x: Rows,
    pitch: int,
    panels: int,
    count: int,
    out: Rows,
) -> None:
    """out[i] = the sum of weights[e] * x[nodes[e]] over e from starts[i] to ends[i]."""
    for p in range(panels):
        panel = at(x, p * pitch)
        for i in range(count):
            summed = splat(0)
            for e in range(starts[i], ends[i]):
                if pitch > CACHED_ROWS:
                    prefetch(at(panel, nodes[e + PREFETCH_EDGES]))
                summed += weights[e] * panel[nodes[e]]
            out[p * TILE + i] = summed
