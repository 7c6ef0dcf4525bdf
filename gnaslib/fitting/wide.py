"""The space that `gnas fit` searches: the paper's blocks, more kinds of layer, and the recipe."""

from typing import Any

from gnaslib.data.catalog import DatasetInfo
from gnaslib.fitting.candidates import Candidate
from gnaslib.records import Json
from gnaslib.space import codes
from gnaslib.space.program import Extras
from gnaslib.space.recipe import Recipe
from gnaslib.space.spaces import BlockSpace, Code, Space

# Neighbouring options must be alike: the search takes small steps along each row.
OPTIONS: dict[str, tuple[Any, ...]] = {
    "copies": (1, 2, 3, 4, 6, 8),
    "hidden": (32, 64, 128, 256),
    "alpha": (0.0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9, 1.0),
    "lambda": (0.0, 0.1, 0.5, 1.0, 1.5, None),  # None is no identity mapping
    "own_weight": (False, True),
    "norm": (False, True),
    "skip": (False, True),
    "input_dropout": (0.0, 0.1, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9),
    "dropout": (0.0, 0.1, 0.2, 0.3, 0.5, 0.6, 0.7, 0.8),
    "epochs": (200, 400, 800, 1600),
    "learning_rate": (0.001, 0.003, 0.01, 0.03),
    "graph_weight_decay": (0.0, 5e-5, 5e-4, 2e-3, 0.01, 0.05),
    "linear_weight_decay": (0.0, 5e-6, 5e-5, 2e-4, 5e-4, 1e-3, 2e-3, 5e-3),
    "consistency": (0.0, 0.3, 0.7, 1.5, 3.0),
}
# These gained nothing when they were searched. The ablations still try other values.
FIXED = {"mean": False, "feature_scale": 1.0}
PATIENCE_SHARE = 0.2  # of the epochs


class WideSpace(Space):
    """A code is one vector of OPTIONS, and then the layers of a block."""

    min_length, max_length = 2, 1 + codes.MAX_LAYERS

    def __init__(self, shape: DatasetInfo, directed: bool) -> None:
        kinds = (kind for kind in codes.ALL_KINDS if directed or kind not in codes.DIRECTED_KINDS)
        self.shape, self.blocks = shape, BlockSpace(kinds=tuple(kinds))

    def field_sizes(self, position: int) -> tuple[int, ...]:
        if position:
            return self.blocks.field_sizes(position - 1)
        return tuple(map(len, OPTIONS.values()))

    def ordered(self, position: int) -> tuple[bool, ...]:
        if position:
            return super().ordered(position)
        return tuple(len(options) > 2 for options in OPTIONS.values())

    def cost(self, code: Code) -> float:
        candidate = self.candidate(code)
        return candidate.recipe.epochs * candidate.epoch_seconds(self.shape)

    def code(self, settings: Json) -> Code:
        vector = tuple(options.index(settings[name]) for name, options in OPTIONS.items())
        return vector, *self.blocks.parse(settings["block"])

    def settings(self, code: Code) -> Json:
        chosen = {
            name: OPTIONS[name][option] for name, option in zip(OPTIONS, code[0], strict=True)
        }
        return FIXED | chosen | {"block": self.blocks.text(code[1:])}

    def candidate(self, code: Code) -> Candidate:
        return candidate_of(self.settings(code))


def candidate_of(settings: Json) -> Candidate:
    """`settings` are a block and a value for each of OPTIONS and FIXED."""

    def chosen(*names: str) -> Json:
        return {name: settings[name] for name in names}

    block = codes.parse_block(settings["block"])
    return Candidate(
        codes.standard_architecture(block, **chosen("dropout", "alpha", "copies")),
        lam=settings["lambda"],
        **chosen("hidden", "input_dropout", "feature_scale"),
        extras=Extras("own" if settings["own_weight"] else "", **chosen("norm", "skip", "mean")),
        recipe=Recipe(
            patience=round(PATIENCE_SHARE * settings["epochs"]),
            **chosen("epochs", "learning_rate", "consistency"),
            **chosen("graph_weight_decay", "linear_weight_decay"),
        ),
    )
