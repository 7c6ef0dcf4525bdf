import numpy as np
import pytest

from gnaslib.search.dqn import AgentSettings, Dqn, exploration, step_rewards
from gnaslib.search.strategy import RandomSearch
from gnaslib.space.spaces import BlockSpace, Space

BEST = ((2, 0), (0, 3), (3, 1))


class Toy(Space):
    max_length = 3

    def field_sizes(self, position):
        return 4, 4


def reward(code):
    return (
        sum(a == b for pair in zip(code, BEST, strict=False) for a, b in zip(*pair, strict=True))
        / 6
    )


def run(strategy, score=reward):
    codes = []
    for step in range(strategy.budget):
        codes.append(strategy.ask(step))
        strategy.tell(step, codes[-1], score(codes[-1]))
    return codes


@pytest.mark.parametrize("unbiased", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_late_proposals_clearly_beat_random_ones(seed, unbiased):
    agent = Dqn(Toy(), 700, seed, AgentSettings(), unbiased)
    late, random = (
        np.mean([*map(reward, run(s)[-100:])]) for s in (agent, RandomSearch(Toy(), 700, seed))
    )
    assert random < 0.3 and late > 0.75


def test_greedy_proposals_are_valid_codes():
    space = BlockSpace()
    for code in run(Dqn(space, 80, 0, AgentSettings(explore_share=0)), lambda code: len(code) / 6):
        assert space.parse(space.text(code)) == code


def test_exploration_is_one_for_40_percent_and_then_a_cosine_to_zero():
    rates = [exploration(step, 1000, 0.4) for step in range(1000)]
    assert set(rates[:400]) == {1} and rates[-1] == 0
    assert rates[699] == pytest.approx(0.5)
    assert rates == sorted(rates, reverse=True)


def test_the_printed_reward_pays_for_length_and_the_unbiased_one_does_not():
    assert step_rewards(0.8, 4, unbiased=False) == [0.2, 0.2, 0.2, 0.8]
    assert step_rewards(0.8, 4, unbiased=True) == [0.2] * 4


def test_the_target_network_and_the_memory_follow_their_settings():
    agent = Dqn(Toy(), 12, 0, AgentSettings(memory=5, target_every=4))
    in_step = []
    for step in range(12):
        agent.tell(step, agent.ask(step), 0.5)
        in_step.append(agent.target[0].weight.equal(agent.network[0].weight))
    assert in_step == [False, False, False, True] * 3
    assert len(agent.memory) == 5
