"""The paper's deep Q-learning agent (algorithm 1, equations 8 to 10)."""

import copy
import math
from collections import deque
from dataclasses import dataclass
from itertools import accumulate, product
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from gnaslib.engine.model import seeded, training_arithmetic
from gnaslib.hashing import derive_seed
from gnaslib.search.strategy import Strategy
from gnaslib.space.spaces import Code, Space, Vector
from gnaslib.training.adam import Adam

END = 0  # the action that is the paper's EoB


@dataclass(frozen=True)
class AgentSettings:
    hidden: int = 64
    memory: int = 300  # whole trajectories
    batch: int = 32
    gamma: float = 1.0
    learning_rate: float = 0.01
    target_every: int = 100
    explore_share: float = 0.4  # of the budget, before exploration starts to fall


class Trajectory(NamedTuple):
    """A row for each step of a code, its end included. The next state is the next row."""

    states: Tensor
    positions: Tensor
    actions: Tensor
    rewards: Tensor


def exploration(step: int, budget: int, share: float) -> float:
    """1 at first, then a cosine that reaches 0 at the last step."""
    start = share * budget
    if step < start:
        return 1.0
    return (1 + math.cos(math.pi * (step + 1 - start) / (budget - start))) / 2


def step_rewards(reward: float, steps: int, unbiased: bool) -> list[float]:
    """As printed, the steps sum to R * (2 - 1 / steps), which pays for length. Unbiased, to R."""
    return [reward / steps] * (steps - 1) + [reward / steps if unbiased else reward]


class Dqn(Strategy):
    def __init__(
        self, space: Space, budget: int, seed: int, settings: AgentSettings, unbiased: bool = False
    ) -> None:
        super().__init__(space, budget, seed)
        self.settings, self.unbiased = settings, unbiased
        sizes = space.field_sizes(space.max_length - 1)
        self._vectors: list[Vector] = [(), *product(*map(range, sizes))]
        self._actions = {vector: action for action, vector in enumerate(self._vectors)}
        self._valid = torch.tensor([self._valid_actions(p) for p in range(space.max_length + 1)])
        # A state is one-hot in the last vector's index (0 is "start") and in each of its fields.
        *self._field_starts, self._state_size = accumulate([space.max_length + 1, *sizes])
        with seeded(derive_seed(seed, "agent")):
            self.network = nn.Sequential(
                nn.Linear(self._state_size, settings.hidden),
                nn.ReLU(),
                nn.Linear(settings.hidden, len(self._vectors)),
            )
        self.target = copy.deepcopy(self.network)
        self.memory: deque[Trajectory] = deque(maxlen=settings.memory)
        self._optimiser = Adam(settings.learning_rate, (list(self.network.parameters()), 0.0))

    def ask(self, step: int) -> Code:
        rng, code = self.rng("ask", step), list[Vector]()
        rate = self.exploration(step)
        # Drawn apart, so that while all is exploration the codes are those of random search.
        coin = self.rng("explore", step)
        while True:
            explore = coin.random() < rate
            vector = self.space.random_step(len(code), rng) if explore else self._best(tuple(code))
            if not vector:
                return tuple(code)
            code.append(vector)

    def exploration(self, step: int) -> float:
        return exploration(step, self.budget, self.settings.explore_share)

    def tell(self, step: int, code: Code, reward: float) -> dict[str, float]:
        steps = len(code) + 1
        trajectory = Trajectory(
            states=torch.stack([self._state(code[:length]) for length in range(steps)]),
            positions=torch.arange(steps),
            actions=torch.tensor([self._actions[vector] for vector in code] + [END]),
            rewards=torch.tensor(step_rewards(reward, steps, self.unbiased)),
        )
        self.memory.append(trajectory)
        with training_arithmetic():
            loss = self._learn(step)
        if (step + 1) % self.settings.target_every == 0:
            self.target.load_state_dict(self.network.state_dict())
        return {"agent_loss": float(f"{loss:.3g}")}

    def _learn(self, step: int) -> float:
        size = min(self.settings.batch, len(self.memory))
        batch = self.rng("replay", step).sample(self.memory, size)
        states, positions, actions, rewards = map(torch.cat, zip(*batch, strict=True))
        with torch.no_grad():
            best = self._values(self.target, states, positions).amax(1)
            future = torch.where(actions == END, 0, best.roll(-1))
        values = self.network(states).gather(1, actions[:, None])[:, 0]
        loss = F.mse_loss(values, rewards + self.settings.gamma * future)
        self._optimiser.minimise(loss)
        return loss.item()

    def _best(self, code: Code) -> Vector:
        with torch.no_grad(), training_arithmetic():
            values = self._values(self.network, self._state(code), torch.tensor(len(code)))
        return self._vectors[int(values.argmax())]

    def _values(self, network: nn.Module, states: Tensor, positions: Tensor) -> Tensor:
        return network(states).masked_fill(~self._valid[positions], -math.inf)

    def _state(self, code: Code) -> Tensor:
        state, last = torch.zeros(self._state_size), code[-1] if code else ()
        state[[len(code), *map(sum, zip(self._field_starts, last, strict=False))]] = 1
        return state

    def _valid_actions(self, position: int) -> list[bool]:
        full, sizes = position == self.space.max_length, self.space.field_sizes(position)
        fits = (all(map(int.__lt__, vector, sizes, strict=True)) for vector in self._vectors[1:])
        return [position >= self.space.min_length, *(fit and not full for fit in fits)]
