"""What `gnas fit` tries: a block, how often it is stacked, and a training recipe."""

import json
from dataclasses import asdict, dataclass, replace

from gnaslib.experiments.config import CONFIG, read_yaml
from gnaslib.hashing import digest
from gnaslib.records import Json
from gnaslib.search.strategy import RandomSearch
from gnaslib.space import codes
from gnaslib.space.codes import Architecture, Block
from gnaslib.space.program import Program, lower
from gnaslib.space.recipe import Recipe
from gnaslib.space.spaces import BlockSpace, Code, Space

OPTIONS: dict[str, tuple[float, ...]] = {
    "copies": (1, 2, 4, 8),
    "hidden": (32, 64),
    "dropout": (0.1, 0.3, 0.5, 0.7),
    "alpha": (0.0, 0.1, 0.3, 0.5, 0.8),
    "identity_mapping": (True, False),
    "learning_rate": (0.01, 0.03),
    "graph_weight_decay": (5e-5, 5e-4, 0.01),
    "linear_weight_decay": (5e-6, 5e-5, 5e-4, 5e-3),
}
RECIPE = Recipe(epochs=400, patience=60)
PORTFOLIO = CONFIG / "portfolio.yaml"


@dataclass(frozen=True)
class Candidate:
    architecture: Architecture
    hidden: int = 32
    identity_mapping: bool = True
    recipe: Recipe = RECIPE

    @property
    def program(self) -> Program:
        return lower(
            self.architecture,
            self.hidden,
            without=None if self.identity_mapping else "identity_mapping",
        )

    @property
    def key(self) -> str:
        return digest(self.program.key, asdict(self.recipe))

    @property
    def blocks(self) -> list[Block]:
        return list(dict.fromkeys(placed.block for placed in self.architecture))

    @property
    def ignores_graph(self) -> bool:
        return all(placed.alpha == 1 for placed in self.architecture)

    def shallower(self) -> "Candidate | None":
        half = self.architecture[: len(self.architecture) // 2]
        return replace(self, architecture=half) if half else None

    def to_json(self) -> Json:
        return {
            "blocks": [codes.format_block(block) for block in self.blocks],
            "architecture": codes.format_architecture(self.architecture, self.blocks),
            "hidden": self.hidden,
            "identity_mapping": self.identity_mapping,
            "recipe": asdict(self.recipe),
        }

    @classmethod
    def from_json(cls, stored: Json) -> "Candidate":
        blocks = [codes.parse_block(text) for text in stored["blocks"]]
        architecture = codes.parse_architecture(stored["architecture"], blocks)
        return cls(
            architecture, stored["hidden"], stored["identity_mapping"], Recipe(**stored["recipe"])
        )


class RecipeSpace(Space):
    """A code is one vector of OPTIONS and then a block. With no block it is an MLP."""

    max_length = 1 + codes.MAX_LAYERS
    blocks = BlockSpace()

    def field_sizes(self, position: int) -> tuple[int, ...]:
        return (
            self.blocks.field_sizes(position - 1) if position else tuple(map(len, OPTIONS.values()))
        )

    def code(self, settings: Json) -> Code:
        vector = tuple(options.index(settings[name]) for name, options in OPTIONS.items())
        return vector, *(self.blocks.parse(settings["block"]) if settings.get("block") else ())

    def candidate(self, code: Code) -> Candidate:
        chosen: Json = {
            name: OPTIONS[name][option] for name, option in zip(OPTIONS, code[0], strict=True)
        }
        block = self.blocks.block(code[1:])
        if not block:  # a layer that takes h0 alone
            block, chosen = codes.chain("gcn"), chosen | {"copies": 1, "alpha": 1.0}
        architecture = codes.standard_architecture(
            block, *map(chosen.pop, ("dropout", "alpha", "copies"))
        )
        return Candidate(
            architecture,
            chosen.pop("hidden"),
            chosen.pop("identity_mapping"),
            replace(RECIPE, **chosen),
        )


def portfolio() -> dict[str, Code]:
    listed = read_yaml(PORTFOLIO)
    return {
        name: RecipeSpace().code(listed["shared"] | entry)
        for name, entry in listed["models"].items()
    }


class PortfolioThenRandom(RandomSearch):
    def ask(self, step: int) -> Code:
        known = list(portfolio().values())
        return known[step] if step < len(known) else super().ask(step)


def code_text(code: Code) -> str:
    return json.dumps(code, separators=(",", ":"))


def parse_code(text: str) -> Code:
    return tuple(map(tuple, json.loads(text)))
