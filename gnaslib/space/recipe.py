"""How a model is trained. The defaults are the paper's for stage one."""

from dataclasses import asdict, dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Recipe:
    epochs: int = 400
    learning_rate: float = 0.01
    graph_weight_decay: float = 0.01
    linear_weight_decay: float = 4e-5
    # The validation measure that picks the epoch to keep.
    keep_best: Literal["accuracy", "loss"] = "accuracy"
    # Epochs without a new best before training ends, for recipes published with a patience.
    patience: int | None = None
    # The weight of a loss that pulls every node towards its sharpened last evaluation.
    consistency: float = 0.0

    def to_json(self) -> dict[str, Any]:
        """Results are named by this, so the paper's recipes say nothing of consistency."""
        return {key: value for key, value in asdict(self).items() if value or key != "consistency"}
