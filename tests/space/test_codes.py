import math
from random import Random

import numpy as np
import pytest

from gnaslib.errors import GnasError
from gnaslib.space.codes import parse_architecture, parse_block, standard_architecture
from gnaslib.space.program import lower
from gnaslib.space.spaces import ArchitectureSpace, BlockSpace

POOL = [parse_block(text) for text in ("gcn:relu:-1", "gat:elu:-1,gcn:relu:0", "agnn:tanh:0")]


def lowered(text, **options):
    return lower(parse_architecture(text, POOL), **options)


def wiring(program):
    return [(layer.source, layer.target) for layer in program.layers]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not kind:activation:prefix"),
        ("gcn:relu", "not kind:activation:prefix"),
        ("gin:relu:-1", "kind 'gin'. Use one of: gcn"),
        ("gcn:none:-1", "activation 'none'"),
        ("gcn:relu:-1,gat:elu:2", "Layer 2 .* prefix '2'. Use one of: -1, 0, 1"),
        (",".join(["gcn:relu:0"] * 7), "at most 6"),
    ],
)
def test_an_invalid_block_names_its_fault(text, message):
    with pytest.raises(GnasError, match=message):
        parse_block(text)


@pytest.mark.parametrize("space", [BlockSpace(), ArchitectureSpace(POOL)])
def test_codes_survive_their_text(space):
    codes = [space.sample(Random(seed)) for seed in range(300)]
    assert [space.parse(space.text(code)) for code in codes] == codes
    assert {len(code) for code in codes} == set(range(1, space.max_length + 1))


def test_random_blocks_average_four_layers():
    rng = Random(0)
    assert np.mean([len(BlockSpace().sample(rng)) for _ in range(5000)]) == pytest.approx(
        4, abs=0.1
    )


def test_the_standard_architecture_reads_the_two_blocks_before():
    program = lower(standard_architecture(POOL[1], 0.3, 0.3))
    assert wiring(program)[:8] == [(0, 2), (0, 2), (2, 4), (0, 4), (4, 6), (2, 6), (6, 8), (4, 8)]
    assert [layer.beta for layer in program.layers] == [math.log(0.5 / n + 1) for n in range(1, 17)]


def test_a_blocks_output_sums_the_layers_that_none_reads():
    block = parse_block("gcn:relu:-1,gcn:relu:1,gcn:relu:1,gcn:relu:3")
    assert wiring(lower(standard_architecture(block, 0.3, 0.3, 1))) == [
        (0, 1),
        (1, 4),
        (1, 3),
        (3, 4),
    ]


def test_layers_that_cannot_reach_the_output_go_but_keep_their_place():
    program = lower(standard_architecture(POOL[2], 0.3, 0.3))
    assert [layer.position for layer in program.layers] == [2, 4, 6, 8]
    assert program.depth == 8


def test_the_ends_take_the_first_and_last_blocks_dropout():
    program = lowered("A:0.3:0.1:-1,A:0.45:0.1:-1,A:0.6:0.1:-1")
    assert (program.input_dropout, program.output_dropout) == (0.3, 0.6)


def test_codes_of_one_model_share_a_key():
    assert lowered("A:0.3:0.1:-1,B:0.3:0.1:-1").key == lowered("A:0.3:0.1:0,B:0.3:0.1:1").key
    assert lowered("A:0.3:0.1:-1,C:0.3:0.1:0").key == lowered("A:0.3:0.5:-1,C:0.3:0.1:0").key
    assert lowered("A:0.3:0.1:-1,B:0.3:0.1:-1").key != lowered("A:0.3:0.1:-1,B:0.3:0.1:0").key


def test_each_ablation_removes_its_part():
    text = "A:0.3:0.1:-1,B:0.3:0.5:0"
    assert {layer.alpha for layer in lowered(text, without="initial_residual").layers} == {0}
    assert {layer.beta for layer in lowered(text, without="identity_mapping").layers} == {1}
    assert lowered(text, without="macro_residuals") == lowered("A:0.3:0.1:-1,B:0.3:0.5:-1")
