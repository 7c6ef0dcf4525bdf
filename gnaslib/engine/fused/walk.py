"""The one compiled entry point: run a list of Work, alone or beside other threads."""

from numba import types

from gnaslib.engine.fused import ends, layer
from gnaslib.engine.fused.simd import fetch_add, rows_at
from gnaslib.engine.fused.structs import TILE, WORK, Pass, step_at, work_at

WORK_BYTES = WORK.itemsize
let_others_run = types.ExternalFunction("sched_yield", types.int32())


def walk(
    works: int, length: int, taken: int, finished: int, seed: int, scratch: int, spare: int
) -> None:
    """All but `length` and `seed` are addresses: the list, two shared counters, two own tiles."""
    a, b = rows_at(scratch), rows_at(spare)
    while True:
        index = fetch_add(taken, 1)
        if index >= length:
            return
        work = work_at(works + index * WORK_BYTES)
        while fetch_add(finished, 0) < work.after:
            let_others_run()
        step, action = step_at(work.step), work.action
        for first in range(work.first, work.last, TILE):
            count = min(TILE, work.last - first)
            if action == Pass.FOLD:
                layer.fold(step, work)
            elif action == Pass.ENCODE:
                ends.encode(step, work, seed, a, first, count)
            elif action == Pass.PREPARE:
                layer.prepare(step, work, seed, first, count)
            elif action == Pass.CONVOLVE:
                layer.convolve(step, work, a, b, first, count)
            elif action == Pass.CLASSIFY:
                ends.classify(step, work, seed, a, b, first, count)
            elif action == Pass.CLASSIFY_BACKWARD:
                ends.classify_backward(step, work, seed, a, b, first, count)
            elif action == Pass.CONVOLVE_BACKWARD:
                layer.convolve_backward(step, work, a, b, first, count)
            elif action == Pass.PREPARE_BACKWARD:
                layer.prepare_backward(step, work, seed, a, first, count)
            else:
                ends.encode_backward(step, work, first, count)
        fetch_add(finished, 1)
