"""Dropout masks from a hash of a counter, so that the backward pass can make them again."""

import numpy as np

from gnaslib.engine.fused.simd import LANES, Mask, Row, inlined, lane_numbers, where
from gnaslib.engine.fused.structs import Step

Stream = tuple[int, int, int, float]  # two keys, the hash value below which to drop, the scale


@inlined
def stream(step: Step, seed: int) -> Stream:
    """The masks of one step in one forward pass. The keys are SplitMix64's output."""
    key = np.uint64(seed) + np.uint64(step.site + 1) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ (key >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    key = (key ^ (key >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    key = key ^ (key >> np.uint64(31))
    threshold = np.uint32(step.dropout * 2.0**32)
    scale = np.float32(1 / (1 - step.dropout))
    return np.uint32(key), np.uint32(key >> np.uint64(32)), threshold, scale  # type: ignore[return-value]


@inlined
def dropped(masks: Stream, counter: int) -> Mask:
    """Which of the 32 elements from `counter` on are dropped."""
    # The second key enters between the rounds, or two streams would be shifts of each other.
    bits = lane_numbers() + (counter + masks[0])
    bits = (bits ^ (bits >> 16)) * 0x21F0AAAD
    bits = (bits ^ (bits >> 15) ^ masks[1]) * 0x735A2D97
    return bits < masks[2]


@inlined
def drop(masks: Stream, index: int, row: Row) -> Row:
    """Dropout of the Row that stands at `index` in its matrix."""
    return where(dropped(masks, index * LANES), 0, row * masks[3])
