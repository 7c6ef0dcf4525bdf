"""Breed from the best codes, and try the child that promises most for its cost."""

from collections.abc import Hashable, Sequence
from random import Random

import numpy as np

from gnaslib.search.strategy import Strategy
from gnaslib.search.surrogate import Embedding, expected_improvement
from gnaslib.space.spaces import Code, Space, Vector

FIRST_RESULTS = 8  # before there are as many, there is little to breed from
PARENTS, CHILDREN = 12, 48
CROSSOVER, RESIZE, ONE_MORE_CHANGE, SMALL_STEP = 0.3, 0.15, 0.6, 0.7  # probabilities
COST_POWER = 0.5  # a child that costs four times as much must promise twice as much
REMEMBERED = 150  # of the best results, and of the latest: the surrogate's time is cubic in them


class Evolution(Strategy):
    """`first` are known good codes, which are tried before any other."""

    def __init__(self, space: Space, budget: int, seed: int, first: Sequence[Code] = ()) -> None:
        super().__init__(space, budget, seed)
        self.first, self.embed = first, Embedding(space)
        self.codes: list[Code] = []
        self.rewards: list[float] = []
        self.points: list[np.ndarray] = []
        self.seen: set[Hashable] = set()

    def ask(self, step: int) -> Code:
        rng = self.rng("ask", step)
        if step < len(self.first):
            return self.first[step]
        if len(self.codes) < (1 if self.first else FIRST_RESULTS):
            return self.space.sample(rng)
        ranking = np.argsort(-np.array(self.rewards), kind="stable")
        parents = [self.codes[index] for index in ranking[:PARENTS]]
        children = [self._child(parents, rng) for _ in range(CHILDREN)]
        children = [child for child in children if self.space.key(child) not in self.seen]
        if not children:
            return self.space.sample(rng)
        known = sorted({*ranking[:REMEMBERED], *range(len(ranking))[-REMEMBERED:]})
        tried, rewards = np.array([self.points[i] for i in known]), [self.rewards[i] for i in known]
        promise = expected_improvement(tried, rewards, self.embed(children))
        # Nothing is gained by being much cheaper than the best, which is what must be beaten.
        costs = np.maximum([*map(self.space.cost, children)], self.space.cost(parents[0]) / 2)
        return children[int(np.argmax(promise / costs**COST_POWER))]

    def tell(self, step: int, code: Code, reward: float) -> dict[str, float]:
        if (key := self.space.key(code)) not in self.seen:
            self.seen.add(key)
            self.codes.append(code)
            self.rewards.append(reward)
            self.points.append(self.embed([code])[0])
        return {}

    def _child(self, parents: list[Code], rng: Random) -> Code:
        def parent() -> Code:  # the better of two
            return parents[min(rng.randrange(len(parents)) for _ in range(2))]

        child = list(parent())
        if rng.random() < CROSSOVER:
            for position, pair in enumerate(zip(child, parent(), strict=False)):
                child[position] = tuple(map(rng.choice, zip(*pair, strict=True)))
        self._mutate(child, rng)
        while rng.random() < ONE_MORE_CHANGE:
            self._mutate(child, rng)
        return tuple(child)

    def _mutate(self, code: list[Vector], rng: Random) -> None:
        space = self.space
        if space.min_length < space.max_length and rng.random() < RESIZE:
            if len(code) > space.min_length and rng.random() < 0.5:
                code.pop()
            elif added := space.random_step(len(code), rng):
                code.append(added)
            return
        (position,) = rng.choices(range(len(code)), [len(vector) for vector in code])
        vector, field = list(code[position]), rng.randrange(len(code[position]))
        options = range(space.field_sizes(position)[field])
        reach = 1 if space.ordered(position)[field] and rng.random() < SMALL_STEP else len(options)
        if others := [option for option in options if 0 < abs(option - vector[field]) <= reach]:
            vector[field] = rng.choice(others)
        code[position] = tuple(vector)
