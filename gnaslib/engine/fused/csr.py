"""Kernels over one CSR matrix, for the baselines. Each starts with its `starts` and `columns`.

They take every sum in the order of the entries and round as torch's operators do, so that the
published baselines repeat bit for bit.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import float32, uint32
from numpy import ndarray as Array

from gnaslib.engine.fused.cache import compile_cached
from gnaslib.engine.fused.simd import multiply_add, read_row, write_row

SLOPE = np.float32(0.2)  # of GAT's leaky ReLU
VECTOR = float32[::1]
PATTERN = uint32[::1], uint32[::1]

Kernel = Callable[..., None]


@cache
def product(width: int, transposed: bool) -> Kernel:
    """Adds the matrix, or its transpose, times `x` to `y`. A row of theirs stays in registers."""

    def gather(starts: Array, columns: Array, values: Array, x: Array, y: Array) -> None:
        for i in range(len(starts) - 1):
            row = read_row(y, i, width)
            for e in range(starts[i], starts[i + 1]):
                row = multiply_add(values[e], read_row(x, columns[e], width), row)
            write_row(y, i, row)

    def scatter(starts: Array, columns: Array, values: Array, x: Array, y: Array) -> None:
        for i in range(len(starts) - 1):
            row = read_row(x, i, width)
            for e in range(starts[i], starts[i + 1]):
                j = columns[e]
                write_row(y, j, multiply_add(values[e], row, read_row(y, j, width)))

    kernel, dense = scatter if transposed else gather, float32[:, ::1]
    kernel.__qualname__ += str(width)  # or two widths in the cache could share a linker symbol
    return compile_cached(kernel, *PATTERN, VECTOR, dense, dense)


@cache
def without_zeros() -> Kernel:
    """Copies the entries that are not zero, with no branch on what is a coin's toss."""

    def copy(
        starts: Array, columns: Array, values: Array, to_starts: Array, to_columns: Array, to: Array
    ) -> None:
        to_starts[0] = kept = np.uint64(0)
        for i in range(len(starts) - 1):
            for e in range(starts[i], starts[i + 1]):
                to_columns[kept], to[kept] = columns[e], values[e]
                kept += np.uint64(values[e] != 0)
            to_starts[i + 1] = kept

    return compile_cached(copy, *PATTERN, VECTOR, *PATTERN, VECTOR)


@cache
def on_vectors(kernel: Kernel) -> Kernel:
    """Compile one of the kernels below."""
    return compile_cached(kernel, *PATTERN, *[VECTOR] * (kernel.__code__.co_argcount - 2))


def shifted_scores(
    starts: Array, columns: Array, neighbour: Array, own: Array, scores: Array
) -> None:
    """Each entry's score less the highest in its row, so that no power overflows."""
    for i in range(len(starts) - 1):
        highest = np.float32(-np.inf)
        for e in range(starts[i], starts[i + 1]):
            raw = neighbour[columns[e]] + own[i]
            scores[e] = score = max(raw, raw * SLOPE)
            highest = max(highest, score)
        for e in range(starts[i], starts[i + 1]):
            scores[e] -= highest


def normalise(starts: Array, _: Array, powers: Array, totals: Array, weights: Array) -> None:
    for i in range(len(starts) - 1):
        total = np.float32(0)
        for e in range(starts[i], starts[i + 1]):
            total += powers[e]
        totals[i] = total
        for e in range(starts[i], starts[i + 1]):
            weights[e] = powers[e] / total


def attention_backward(
    starts: Array,
    columns: Array,
    neighbour: Array,
    own: Array,
    powers: Array,
    totals: Array,
    weights: Array,
    grad: Array,
    neighbour_grad: Array,
    own_grad: Array,
) -> None:
    for i in range(len(starts) - 1):
        total, total_grad, summed = totals[i], np.float32(0), np.float32(0)
        for e in range(starts[i], starts[i + 1]):
            total_grad -= grad[e] * (weights[e] / total)
        for e in range(starts[i], starts[i + 1]):
            j = columns[e]
            slope = np.float32(1) if neighbour[j] + own[i] > 0 else SLOPE
            raw_grad = (grad[e] / total + total_grad) * powers[e] * slope
            neighbour_grad[j] += raw_grad
            summed += raw_grad
        own_grad[i] = summed
