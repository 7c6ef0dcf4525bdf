from typing import NamedTuple


class Epoch(NamedTuple):
    """Scores on the validation nodes."""

    accuracy: float
    loss: float
