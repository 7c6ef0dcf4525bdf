"""One model that `gnas fit` may train: an architecture, its layers' settings, and a recipe."""

from dataclasses import asdict, dataclass, replace

from gnaslib.data.catalog import DatasetInfo
from gnaslib.experiments.cost import epoch_seconds
from gnaslib.hashing import digest
from gnaslib.records import Json
from gnaslib.space import codes
from gnaslib.space.codes import Architecture, Block
from gnaslib.space.program import PLAIN, Extras, Program, lower
from gnaslib.space.recipe import Recipe

RECIPE = Recipe(epochs=400, patience=80)
SMALLER_SIZES = (
    (64, 4),
    (32, 1),
)  # the width and the blocks that a candidate gives way to, in turn


@dataclass(frozen=True)
class Candidate:
    """The defaults are the paper's."""

    architecture: Architecture
    hidden: int = 32
    lam: float | None = 0.5  # None is no identity mapping
    input_dropout: float | None = None  # None is the first block's
    feature_scale: float = 1.0
    extras: Extras = PLAIN
    recipe: Recipe = RECIPE

    @property
    def program(self) -> Program:
        without = "identity_mapping" if self.lam is None else None
        program = lower(self.architecture, self.hidden, self.lam or 0, without, self.extras)
        rate = program.input_dropout if self.input_dropout is None else self.input_dropout
        return replace(program, input_dropout=rate, feature_scale=self.feature_scale)

    @property
    def key(self) -> str:
        return digest(self.program.key, asdict(self.recipe))

    @property
    def blocks(self) -> list[Block]:
        return list(dict.fromkeys(placed.block for placed in self.architecture))

    @property
    def ignores_graph(self) -> bool:
        return all(placed.alpha == 1 for placed in self.architecture)

    @property
    def weighted_layers(self) -> float:
        """How many of the paper's layers would cost as much."""
        each = 1 + 0.6 * bool(self.extras.separate) + 0.3 * self.extras.norm
        return each * sum(len(placed.block) for placed in self.architecture)

    def epoch_seconds(self, shape: DatasetInfo) -> float:
        """Modelled, for one core."""
        return epoch_seconds(shape, self.weighted_layers, self.hidden, fused=True)

    def for_epochs(self, epochs: int) -> Candidate:
        return replace(self, recipe=replace(self.recipe, epochs=epochs))

    def smaller(self) -> Candidate | None:
        for hidden, blocks in SMALLER_SIZES:
            if self.hidden > hidden:
                return replace(self, hidden=self.hidden // 2)
            if len(self.architecture) > blocks:
                return replace(self, architecture=self.architecture[:-1])
        return None

    def to_json(self) -> Json:
        return {
            "blocks": [codes.format_block(block) for block in self.blocks],
            "architecture": codes.format_architecture(self.architecture, self.blocks),
            **{name: getattr(self, name) for name in _NUMBERS},
            "extras": self.extras._asdict(),
            "recipe": asdict(self.recipe),
        }

    @classmethod
    def from_json(cls, stored: Json) -> Candidate:
        blocks = [codes.parse_block(text) for text in stored["blocks"]]
        return cls(
            codes.parse_architecture(stored["architecture"], blocks),
            extras=Extras(**stored["extras"]),
            recipe=Recipe(**stored["recipe"]),
            **{name: stored[name] for name in _NUMBERS},
        )


_NUMBERS = ("hidden", "lam", "input_dropout", "feature_scale")
