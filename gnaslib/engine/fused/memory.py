"""Aligned buffers, and the flat layout of a model's weights."""

import numpy as np
import torch

from gnaslib.engine.fused.simd import LANES
from gnaslib.engine.model import Weights, is_graph_weight

ROW_BYTES = 4 * LANES


def panels_of(width: int) -> int:
    return -(-width // LANES)


def zeros(rows: int) -> np.ndarray:
    """Zeroed Rows, aligned as the kernels require. Pages that are never touched cost nothing."""
    raw = np.zeros((rows + 1) * LANES, np.float32)
    skip = -raw.ctypes.data % ROW_BYTES // 4
    return raw[skip : skip + rows * LANES].reshape(rows, LANES)


class Arena:
    """Cuts buffers from slabs so large that NumPy asks for huge pages, which spare the TLB."""

    SLAB_ROWS = 2**26 // ROW_BYTES
    GAP_ROWS = 5  # so that equal rows of two buffers do not compete for one cache set

    def __init__(self) -> None:
        self._free = zeros(0)

    def zeros(self, rows: int) -> np.ndarray:
        if rows > len(self._free):
            self._free = zeros(max(rows, self.SLAB_ROWS))
        buffer, self._free = self._free[:rows], self._free[rows + self.GAP_ROWS :]
        return buffer


class Layout:
    """Where each named weight stands in one array of Rows, the graph layers' first.

    Padding starts at zero and gets zero gradients, so it stays zero under Adam.
    """

    def __init__(self, weights: Weights) -> None:
        self.shapes = {name: tuple(weight.shape) for name, weight in weights.items()}
        self.offsets: dict[str, int] = {}
        self.rows = self.graph_rows = 0
        for name in sorted(weights, key=is_graph_weight, reverse=True):
            self.offsets[name] = self.rows
            self.rows += panels_of(self.shapes[name][1]) * self._height(name)
            if is_graph_weight(name):
                self.graph_rows = self.rows

    def _height(self, name: str) -> int:
        height = self.shapes[name][0]
        multiplies_a_state = name.endswith("_weight") and name != "encoder_weight"
        return panels_of(height) * LANES if multiplies_a_state else height

    def _panels(self, flat: np.ndarray, name: str) -> list[np.ndarray]:
        """Views of a weight's columns, 32 at a time, without the padding."""
        height, width = self.shapes[name]
        return [
            flat[self.offsets[name] + panel * self._height(name) :][:height, : width - column]
            for panel, column in enumerate(range(0, width, LANES))
        ]

    def pack(self, weights: Weights) -> np.ndarray:
        flat = zeros(self.rows)
        for name, weight in weights.items():
            for panel, part in zip(self._panels(flat, name), weight.split(LANES, 1), strict=True):
                panel[:] = part.detach().numpy()
        return flat

    def unpack(self, flat: np.ndarray) -> Weights:
        return {name: torch.from_numpy(np.hstack(self._panels(flat, name))) for name in self.shapes}
