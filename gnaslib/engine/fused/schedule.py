"""Lay a Program out for one view of a graph: its buffers, its Steps and its lists of Work."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from gnaslib.engine.fused.memory import ROW_BYTES, Arena, Layout, panels_of
from gnaslib.engine.fused.simd import LANES
from gnaslib.engine.fused.structs import STEP, TILE, WORK, Pass
from gnaslib.engine.fused.view import SPARE, View
from gnaslib.space.codes import ACTIVATIONS, ALL_KINDS
from gnaslib.space.program import INITIAL, SEPARATE, Layer, Program

ATTENTION = ("gat", "agnn")
Passes = list[tuple[Pass, int, int]]  # what to do, the step's number, and how many rows


def hops_to_output(program: Program) -> dict[int, int]:
    """For each state, the most aggregations that stand between it and the head."""
    hops = defaultdict(int, {program.output: 0})
    for layer in reversed(program.layers):
        hops[layer.source] = max(hops[layer.source], hops[layer.target] + 1)
    return hops


def assign_slots(program: Program) -> dict[int, int]:
    """Let states whose lives do not overlap share a buffer, which then stays in cache."""
    last_read = {layer.source: index for index, layer in enumerate(program.layers)}
    slots: dict[int, int] = {INITIAL: 0}
    free: list[int] = []
    for index, layer in enumerate(program.layers):
        if layer.target not in slots:
            slots[layer.target] = free.pop() if free else max(slots.values()) + 1
        if last_read[layer.source] == index and layer.source != INITIAL:
            free.append(slots[layer.source])
    return slots


class Schedule:
    """Owns all the memory that its Steps point to."""

    def __init__(
        self, program: Program, view: View, layout: Layout, parameters: np.ndarray, training: bool
    ) -> None:
        self.program, self.view, self.layout = program, view, layout
        self.parameters, self.training = parameters, training
        self.panels, self.pitch = panels_of(program.hidden), -(-view.size // TILE) * TILE
        self._hops = hops_to_output(program)
        self.rows = {state: view.within(hops) for state, hops in self._hops.items()}
        self._buffers: dict[object, np.ndarray] = {}
        self._arena = Arena()
        self._slots = assign_slots(program)
        self._filled: dict[object, int] = {}

        classes, scored = layout.shapes["head_bias"][1], view.within(0)
        self.logits = self._floats("logits", scored * classes)[: scored * classes]
        self.logits = self.logits.reshape(scored, classes)
        self.tile_rows = TILE * max(2 * self.panels, panels_of(classes))
        chunks = len(view.chunks) - 1
        self.gradients = self._buffer("gradients", chunks * layout.rows if training else 0)

        # Step 0 is the encoder, the layers follow, and the head is last.
        self.steps = np.zeros(len(program.layers) + 2, STEP)
        self.forward = self._works(self._forward_passes())
        self.backward = self._works(self._backward_passes() if training else [])

    def _forward_passes(self) -> Passes:
        head = len(self.steps) - 1
        passes = [(Pass.FOLD, number, 1) for number in range(1, head + 1)]
        self._describe_encoder()
        passes.append((Pass.ENCODE, 0, self.rows[INITIAL]))
        for number, layer in enumerate(self.program.layers, 1):
            self._describe_layer(number, layer)
            if self.training or layer.kind in ATTENTION:
                passes.append((Pass.PREPARE, number, self._reach(layer)))
            passes.append((Pass.CONVOLVE, number, self.rows[layer.target]))
        self._describe_head(head)
        return [*passes, (Pass.CLASSIFY, head, len(self.logits))]

    def _backward_passes(self) -> Passes:
        head = len(self.steps) - 1
        self._set(head, source_grad=self._grad(self.program.output))
        passes = [(Pass.CLASSIFY_BACKWARD, head, len(self.logits))]
        for number, layer in reversed(list(enumerate(self.program.layers, 1))):
            rows, reach = self.rows[layer.target], self._reach(layer)
            self._set(
                number,
                out_starts=self.view.out_starts,
                out_ends=self.view.out_ends(rows),
                out_targets=self.view.out_targets,
                out_edges=self.view.out_edges,
                target_grad=self._grad(layer.target),
                aggregate_grad=self._matrix("x"),
                initial_grad=self._grad(INITIAL),
                initial_grad_filled=self._fill(("grad", INITIAL), rows),
                source_grad=self._grad(layer.source),
                source_grad_filled=self._fill(("grad", layer.source), reach),
            )
            passes += [
                (Pass.CONVOLVE_BACKWARD, number, rows),
                (Pass.PREPARE_BACKWARD, number, reach),
            ]
        self._set(0, initial_grad=self._grad(INITIAL))
        return [*passes, (Pass.ENCODE_BACKWARD, 0, self.rows[INITIAL])]

    def _describe(self, number: int, name: str, dropout: float) -> None:
        offsets = self.layout.offsets
        parts = ("weight", "separate_weight", "bias", "gain", "attention", "temperature", "slope")
        self._set(
            number,
            site=number,
            training=self.training,
            dropout=dropout if self.training else 0,
            panels=self.panels,
            pitch=self.pitch,
            initial=self._state(INITIAL),
            **{part: offsets.get(f"{name}_{part}", 0) for part in parts},
        )

    def _describe_product(
        self, number: int, panels: int, outputs: int, beta: float, rows: int
    ) -> None:
        size = panels * panels_of(outputs) * LANES
        self._set(
            number,
            beta=beta,
            rows=rows,
            input_panels=panels,
            outputs=outputs,
            output_panels=panels_of(outputs),
            matrix=self._buffer(("matrix", number), size),
        )
        if self.training:
            transposed = self._buffer(("transposed", number), size)
            self._set(
                number, transposed=transposed, z=self._buffer(("z", number), panels * self.pitch)
            )

    def _describe_encoder(self) -> None:
        values = self.view.feature_values
        self._describe(0, "encoder", self.program.input_dropout)
        self._set(
            0,
            inputs=self.layout.shapes["encoder_weight"][0],
            starts=self.view.feature_starts,
            sources=self.view.feature_columns,
            feature_values=values,
            scale=self.program.feature_scale,
            edge_weights=self._floats("features", len(values)) if self.training else values,
        )

    def _describe_head(self, number: int) -> None:
        self._describe(number, "head", self.program.output_dropout)
        self._describe_product(number, self.panels, self.logits.shape[1], 1, len(self.logits))
        source = self._state(self.program.output)
        self._set(number, source=source, positions=self.view.positions, logits=self.logits)

    def _describe_layer(self, number: int, layer: Layer) -> None:
        rows, source = self.rows[layer.target], self._state(layer.source)
        self._describe(number, f"layer{number - 1}", layer.dropout)
        panels = self.panels * (2 if layer.separate else 1)
        self._describe_product(number, panels, self.program.hidden, layer.beta, rows)
        self._set(
            number,
            kind=ALL_KINDS.index(layer.kind),
            activation=ACTIVATIONS.index(layer.activation),
            alpha=layer.alpha,
            separate=SEPARATE.index(layer.separate),
            norm=layer.norm,
            skip=layer.skip,
            scale=layer.share,
            starts=self.view.starts,
            sources=self.view.sources,
            source=source,
            x=self._matrix("x") if self.training else source,
            target=self._state(layer.target),
            target_filled=self._fill(layer.target, rows),
        )
        if layer.kind in ATTENTION:
            self._describe_attention(number)
        elif layer.kind != "sage_max":
            weights, out_weights = self.view.fixed_weights(layer.kind)
            self._set(number, edge_weights=weights, out_weights=out_weights)
        if self.training:
            self._keep_for_backward(number, layer)

    def _keep_for_backward(self, number: int, layer: Layer) -> None:
        if layer.kind == "sage_max":
            self._set(number, winners=self._matrix(("winners", number)))
        if layer.activation != "identity":
            self._set(number, derivative=self._matrix(("derivative", number)))
        if layer.separate == "own":
            self._set(number, own_grad=self._matrix("own_grad"))
        if layer.norm:
            spreads = self._floats(("inverse_spreads", number), self.view.size)
            normalised = self._matrix(("normalised", number))
            self._set(number, normalised=normalised, inverse_spreads=spreads)

    def _describe_attention(self, number: int) -> None:
        edges, nodes = len(self.view.sources), self.view.size
        owner = number if self.training else None  # only a backward pass needs them kept
        kept = {"edge_weights": edges, "edge_scores": edges, "node_terms": nodes}
        passing = {
            "out_weights": edges,
            "edge_grads": edges,
            "own_terms": nodes,
            "node_grads": nodes,
        }
        self._set(number, **{name: self._floats((name, owner), n) for name, n in kept.items()})
        self._set(number, **{name: self._floats(name, n) for name, n in passing.items()})
        if self.training:
            self._set(number, x=self._matrix(("x", number)))

    def _works(self, passes: Passes) -> np.ndarray:
        works: list[tuple[int, ...]] = []
        steps, parameters = self.steps.ctypes.data, self.parameters.ctypes.data
        gradients, chunk_bytes = self.gradients.ctypes.data, self.layout.rows * ROW_BYTES
        for action, number, rows in passes:
            step, after = steps + number * STEP.itemsize, len(works)
            for chunk, (first, last) in enumerate(pairwise(self.view.chunks)):
                if first < rows:
                    sums = gradients + chunk * chunk_bytes
                    works.append((action, step, first, min(last, rows), after, parameters, sums))
        return np.array(works, WORK)

    def _set(self, number: int, **fields: float | np.ndarray) -> None:
        step = self.steps[number]
        for name, value in fields.items():
            step[name] = value.ctypes.data if isinstance(value, np.ndarray) else value

    def _reach(self, layer: Layer) -> int:
        """How many rows of its source a layer reads."""
        return self.view.within(self._hops[layer.target] + 1)

    def _fill(self, what: object, rows: int) -> int:
        """Note that a step writes the first `rows` rows, and return how many were written."""
        earlier = self._filled.get(what, 0)
        self._filled[what] = max(earlier, rows)
        return earlier

    def _state(self, state: int) -> np.ndarray:
        return self._matrix(self._slots[state])

    def _grad(self, state: int) -> np.ndarray:
        # A gradient lives between the same two layers as its state, so it takes its buffer.
        # Only h0 is still needed then, for the derivative of its ReLU.
        return self._matrix("initial_grad") if state == INITIAL else self._state(state)

    def _matrix(self, key: object) -> np.ndarray:
        return self._buffer(key, self.panels * self.pitch)

    def _floats(self, key: object, count: int) -> np.ndarray:
        return self._buffer(key, panels_of(count + SPARE)).ravel()

    def _buffer(self, key: object, rows: int) -> np.ndarray:
        if key not in self._buffers:
            self._buffers[key] = self._arena.zeros(rows)
        return self._buffers[key]
