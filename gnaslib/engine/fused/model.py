"""The fused kernels as a torch module: one autograd Function around the whole Program."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gnaslib.data.graph import Graph
from gnaslib.engine.fused.cache import compile_cached
from gnaslib.engine.fused.memory import Layout, zeros
from gnaslib.engine.fused.schedule import Schedule
from gnaslib.engine.fused.view import view_of
from gnaslib.engine.fused.walk import walk
from gnaslib.engine.model import NodeModel, Weights
from gnaslib.space.program import Program


@cache
def compiled_walk() -> Callable[..., None]:
    return compile_cached(walk)


@cache
def _helpers(count: int) -> ThreadPoolExecutor:
    # Helpers round as the training loop's own thread does.
    return ThreadPoolExecutor(count, initializer=torch.set_flush_denormal, initargs=(True,))


class Runner:
    """Runs a Schedule's lists of Work on some threads."""

    def __init__(self, schedule: Schedule, threads: int) -> None:
        self.schedule = schedule
        self.seed = 0
        self.forwards = 0
        threads = min(threads, len(schedule.view.chunks) - 1)
        self._counters = np.zeros((2, 16), np.int64)  # a cache line or more apart
        self._tiles = [[zeros(schedule.tile_rows) for _ in range(2)] for _ in range(threads)]
        self._counter_addresses = [counter.ctypes.data for counter in self._counters]
        self._tile_addresses = [[tile.ctypes.data for tile in pair] for pair in self._tiles]

    def forward(self, seed: int) -> Tensor:
        self.seed = seed
        self.forwards += 1
        self._run(self.schedule.forward)
        return torch.from_numpy(self.schedule.logits.copy())

    def backward(self, logits_grad: Tensor) -> np.ndarray:
        self.schedule.logits[:] = logits_grad.numpy()
        self.schedule.gradients.fill(0)
        self._run(self.schedule.backward)
        first, *others = self.schedule.gradients.reshape(-1, *self.schedule.parameters.shape)
        gradient = first.copy()
        for chunk in others:
            gradient += chunk
        return gradient

    def _run(self, works: np.ndarray) -> None:
        self._counters.fill(0)
        shared = (works.ctypes.data, len(works), *self._counter_addresses, self.seed)
        own, *others = self._tile_addresses
        helping = [_helpers(len(others)).submit(self._walk, *shared, *tiles) for tiles in others]
        self._walk(*shared, *own)
        for helper in helping:
            helper.result()

    def _walk(self, *arguments: int) -> None:
        # A method, so that a helper thread keeps the buffers alive if the caller is interrupted.
        compiled_walk()(*arguments)


class _RunProgram(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, runner: Runner, seed: int, *parameters: Tensor) -> Tensor:
        logits = runner.forward(seed)
        context.runner, context.forwards = runner, runner.forwards
        return logits

    @staticmethod
    def backward(context: Any, *logits_grad: Tensor) -> tuple[None, None, Tensor, Tensor]:
        runner = context.runner
        if context.forwards != runner.forwards:
            raise RuntimeError("a later forward pass has overwritten what this one saved")
        gradient, split = runner.backward(*logits_grad), runner.schedule.layout.graph_rows
        return None, None, torch.from_numpy(gradient[:split]), torch.from_numpy(gradient[split:])


class FusedModel(NodeModel):
    def __init__(self, program: Program, graph: Graph, weights: Weights, threads: int = 1) -> None:
        super().__init__()
        self.program, self.graph, self.threads = program, graph, threads
        self.layout = Layout(weights)
        self.flat = self.layout.pack(weights)
        # Two tensors over the kernels' own memory, so Adam takes two flat steps.
        groups = np.split(self.flat, [self.layout.graph_rows])
        self.graph_weights, self.linear_weights = (
            nn.Parameter(torch.from_numpy(g)) for g in groups
        )
        self.seed = int(torch.randint(2**62, ()))
        self._runners: dict[tuple[int, bool], tuple[Runner, np.ndarray]] = {}
        compiled_walk()

    def parameter_groups(self) -> tuple[list[nn.Parameter], list[nn.Parameter]]:
        return [self.graph_weights], [self.linear_weights]

    def named_weights(self) -> Weights:
        return self.layout.unpack(self.flat)

    def forward(self, rows: np.ndarray) -> Tensor:
        runner = self.runner(rows)
        if not self.training:
            return runner.forward(0)
        self.seed += 1
        return _RunProgram.apply(runner, self.seed, self.graph_weights, self.linear_weights)

    def runner(self, rows: np.ndarray) -> Runner:
        key = id(rows), self.training
        if key not in self._runners:
            view = view_of(self.graph, rows)
            schedule = Schedule(self.program, view, self.layout, self.flat, self.training)
            self._runners[key] = (
                Runner(schedule, self.threads),
                rows,
            )  # held, so its id stays its own
        return self._runners[key][0]
