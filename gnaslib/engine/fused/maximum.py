"""The aggregation of `sage_max`. Of tied neighbours, the first one gets the gradient."""

from gnaslib.engine.fused.linear import CACHED_ROWS, PREFETCH_EDGES
from gnaslib.engine.fused.simd import Rows, at, kernel, prefetch, splat, where
from gnaslib.engine.fused.structs import TILE, Step

MAX_NODES = 2**24  # winners are node numbers held as float32


@kernel
def gather_maximum(step: Step, out: Rows, first: int, count: int) -> None:
    starts, sources = at(step.starts, first), step.sources
    training, far = step.training, step.pitch > CACHED_ROWS
    for p in range(step.panels):
        x, winners = at(step.x, p * step.pitch), at(step.winners, p * step.pitch + first)
        for i in range(count):
            j = sources[starts[i]]  # every row has its self-loop at least
            best, winner = x[j], splat(j)
            for e in range(starts[i] + 1, starts[i + 1]):
                if far:
                    prefetch(at(x, sources[e + PREFETCH_EDGES]))
                j = sources[e]
                if training:
                    winner = where(x[j] > best, j, winner)
                best = where(x[j] > best, x[j], best)
            out[p * TILE + i] = best
            if training:
                winners[i] = winner


@kernel
def gather_maximum_backward(step: Step, x_grad: Rows, first: int, count: int) -> None:
    starts, ends, targets = step.out_starts, step.out_ends, step.out_targets
    for p in range(step.panels):
        grad, winners = at(step.aggregate_grad, p * step.pitch), at(step.winners, p * step.pitch)
        for j in range(first, first + count):
            summed = splat(0)
            for e in range(starts[j], ends[j]):
                prefetch(at(winners, targets[e + PREFETCH_EDGES]))
                prefetch(at(grad, targets[e + PREFETCH_EDGES]))
                i = targets[e]
                summed = where(winners[i] == j, summed + grad[i], summed)
            x_grad[p * TILE + j - first] = summed
