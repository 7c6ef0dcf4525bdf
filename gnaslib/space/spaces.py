"""The two search spaces, behind the interface that strategies see."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from random import Random

from gnaslib.space import codes
from gnaslib.space.codes import Architecture, Block, LayerCode, PlacedBlock

Vector = tuple[int, ...]  # the option chosen in each field
Code = tuple[Vector, ...]


class Space(ABC):
    """Codes of `min_length` to `max_length` vectors. The end of a code is the paper's EoB."""

    min_length = 1
    max_length: int

    @abstractmethod
    def field_sizes(self, position: int) -> tuple[int, ...]:
        """How many options each field has at a 0-based position. They never shrink."""

    def ordered(self, position: int) -> tuple[bool, ...]:
        """Which fields are amounts, whose neighbouring options are alike."""
        return (False,) * len(self.field_sizes(position))

    def cost(self, code: Code) -> float:
        """What trying a code costs, in any unit. It is modelled, never timed."""
        return 1.0

    def key(self, code: Code) -> Hashable:
        """Equal for codes that are known to be one candidate."""
        return code

    def random_step(self, position: int, rng: Random) -> Vector | None:
        """Pick the first field or the end (None) uniformly, then the other fields."""
        if position == self.max_length:
            return None
        kinds, *others = self.field_sizes(position)
        kind = rng.randrange(kinds + (position >= self.min_length))
        return None if kind == kinds else (kind, *(rng.randrange(size) for size in others))

    def sample(self, rng: Random) -> Code:
        code: list[Vector] = []
        while vector := self.random_step(len(code), rng):
            code.append(vector)
        return tuple(code)


class ModelSpace(Space):
    """A space whose codes stand for architectures."""

    @abstractmethod
    def architecture(self, code: Code) -> Architecture: ...

    @abstractmethod
    def text(self, code: Code) -> str:
        """The code as people and logs write it."""

    @abstractmethod
    def parse(self, text: str) -> Code: ...


@dataclass(frozen=True)
class BlockSpace(ModelSpace):
    """Stage one: a block, scored in the standard architecture."""

    dropout: float = 0.3
    alpha: float = 0.3
    kinds: tuple[str, ...] = codes.KINDS
    max_length = codes.MAX_LAYERS

    def field_sizes(self, position: int) -> tuple[int, ...]:
        return len(self.kinds), len(codes.ACTIVATIONS), position + 2

    def block(self, code: Code) -> Block:
        return tuple(
            LayerCode(self.kinds[kind], codes.ACTIVATIONS[activation], prefix - 1)
            for kind, activation, prefix in code
        )

    def architecture(self, code: Code) -> Architecture:
        return codes.standard_architecture(self.block(code), self.dropout, self.alpha)

    def text(self, code: Code) -> str:
        return codes.format_block(self.block(code))

    def parse(self, text: str) -> Code:
        return tuple(
            (self.kinds.index(kind), codes.ACTIVATIONS.index(activation), prefix + 1)
            for kind, activation, prefix in codes.parse_block(text)
        )


@dataclass(frozen=True)
class ArchitectureSpace(ModelSpace):
    """Stage two: a stack of blocks from the pool."""

    pool: Sequence[Block]
    dropouts: Sequence[float] = (0.3, 0.45, 0.6)
    alphas: Sequence[float] = (0.1, 0.3, 0.5)
    max_length = codes.MAX_BLOCKS

    def field_sizes(self, position: int) -> tuple[int, ...]:
        return len(self.pool), len(self.dropouts), len(self.alphas), position + 2

    def architecture(self, code: Code) -> Architecture:
        return tuple(
            PlacedBlock(self.pool[block], self.dropouts[dropout], self.alphas[alpha], prefix - 1)
            for block, dropout, alpha, prefix in code
        )

    def text(self, code: Code) -> str:
        return codes.format_architecture(self.architecture(code), self.pool)

    def parse(self, text: str) -> Code:
        return tuple(
            (
                self.pool.index(block),
                self.dropouts.index(rate),
                self.alphas.index(alpha),
                prefix + 1,
            )
            for block, rate, alpha, prefix in codes.parse_architecture(text, self.pool)
        )
