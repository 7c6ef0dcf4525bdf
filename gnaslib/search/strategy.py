"""The interface of a search strategy, and the random baseline."""

from abc import ABC, abstractmethod
from random import Random

from gnaslib.hashing import derive_seed
from gnaslib.space.spaces import Code, Space


class Strategy(ABC):
    """Only `tell` may change a strategy, so that replaying the results restores it."""

    def __init__(self, space: Space, budget: int, seed: int) -> None:
        self.space, self.budget, self.seed = space, budget, seed

    @abstractmethod
    def ask(self, step: int) -> Code:
        """The candidate for a 0-based step."""

    @abstractmethod
    def tell(self, step: int, code: Code, reward: float) -> dict[str, float]:
        """Learn a result. Returns figures for the search log."""

    def rng(self, *purpose: object) -> Random:
        return Random(derive_seed(self.seed, *purpose))


class RandomSearch(Strategy):
    def ask(self, step: int) -> Code:
        return self.space.sample(self.rng("ask", step))

    def tell(self, step: int, code: Code, reward: float) -> dict[str, float]:
        return {}
