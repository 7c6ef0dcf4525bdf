"""The plain structs through which Python tells the kernels what to do.

A matrix of any width is stored as panels of 32 columns, one after the other, with zeros in the
spare columns. So `x[panel * pitch + i]` is a Row of node i, and one kernel serves every width.
"""

from enum import IntEnum

from gnaslib.engine.fused.simd import Float, Floats, Indices, Int, Rows
from gnaslib.engine.fused.struct_type import declare
from gnaslib.space import codes
from gnaslib.space.program import SEPARATE

TILE = 64  # rows that go through a whole pass together, while they are in the L1 cache

GAT, SAGE_MAX, AGNN = map(codes.ALL_KINDS.index, ("gat", "sage_max", "agnn"))
RELU, ELU, PRELU, TANH, IDENTITY = map(
    codes.ACTIVATIONS.index, ("relu", "elu", "prelu", "tanh", "identity")
)
OWN_APART, INITIAL_APART = map(SEPARATE.index, ("own", "initial"))


class Pass(IntEnum):
    """A loop over rows that needs every row of the pass before it."""

    FOLD = 0
    ENCODE = 1
    PREPARE = 2
    CONVOLVE = 3
    CLASSIFY = 4
    CLASSIFY_BACKWARD = 5
    CONVOLVE_BACKWARD = 6
    PREPARE_BACKWARD = 7
    ENCODE_BACKWARD = 8


class Step:
    """The encoder, a graph layer or the head. Each leaves the fields it does not use at zero."""

    kind: Int
    activation: Int
    training: Int
    site: Int  # tells this step's dropout masks from the others'
    dropout: Float
    alpha: Float
    beta: Float
    separate: Int
    norm: Int
    skip: Int
    scale: Float  # of a layer's output, or of the encoder's features

    inputs: Int  # the encoder's features
    outputs: Int  # the head's classes, or a layer's width
    panels: Int  # of the hidden width
    input_panels: Int  # of z: twice `panels` where something has a separate weight
    output_panels: Int
    pitch: Int  # Rows from one panel of a node matrix to the next
    rows: Int  # nodes whose output is needed

    # Row i aggregates sources[starts[i]:starts[i + 1]]. The encoder's sources are features.
    starts: Indices
    sources: Indices
    # The transpose, cut to the needed rows, and where each of its edges stands in `sources`.
    out_starts: Indices
    out_ends: Indices
    out_targets: Indices
    out_edges: Indices

    # Where each parameter stands in Work.parameters and Work.gradients, in Rows.
    weight: Int
    separate_weight: Int
    bias: Int
    gain: Int
    attention: Int
    temperature: Int
    slope: Int
    matrix: Rows  # (1 - beta) I + beta W
    transposed: Rows

    source: Rows
    x: Rows  # the source after dropout
    initial: Rows
    target: Rows
    source_grad: Rows
    initial_grad: Rows
    target_grad: Rows
    aggregate_grad: Rows
    own_grad: Rows
    # Leading rows that an earlier step has written. They are added to; the rest are overwritten.
    target_filled: Int
    source_grad_filled: Int
    initial_grad_filled: Int

    # Kept for the backward pass, tile by tile.
    z: Rows
    derivative: Rows
    winners: Rows  # sage_max: the neighbour behind each maximum
    normalised: Rows
    inverse_spreads: Floats

    feature_values: Floats
    edge_weights: Floats
    out_weights: Floats
    edge_scores: Floats  # gat: before the leaky ReLU; agnn: the cosine
    edge_grads: Floats
    node_terms: Floats  # gat: a . x; agnn: 1 / |x|
    own_terms: Floats  # gat: b . x
    node_grads: Floats

    positions: Indices  # where each row stands in the caller's order
    logits: Floats  # the backward pass finds their gradient here


class Work:
    """One pass of one step over one chunk of rows: what a thread takes at a time."""

    action: Int
    step: Int  # its address
    first: Int
    last: Int
    after: Int  # how many pieces of work must be finished before this one starts
    parameters: Rows
    gradients: Rows  # this chunk's own sums, so that no result depends on the threads


STEP, step_at = declare(Step)
WORK, work_at = declare(Work)
