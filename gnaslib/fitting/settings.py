"""What decides a fit's result, beside the data."""

from dataclasses import dataclass, replace

from gnaslib.errors import GnasError
from gnaslib.experiments.fits import FIT_STRATEGIES
from gnaslib.training.metrics import METRICS

DEFAULT_SECONDS = 300.0


@dataclass(frozen=True)
class Settings:
    seconds: float | None = None
    trials: int | None = None
    strategy: str = "default"
    metric: str = "accuracy"
    seed: int = 0
    directed: bool | None = None  # None leaves it to the edges
    keep_validation: bool = False  # retrain on seeds, and not on folds

    def checked(self) -> Settings:
        if self.seconds is not None and self.trials is not None:
            raise GnasError("Give a time or a number of trials, not both.")
        if self.trials is not None and self.trials < 1:
            raise GnasError("The number of trials must be at least 1.")
        for name, known in (("metric", METRICS), ("strategy", FIT_STRATEGIES)):
            if (given := getattr(self, name)) not in known:
                raise GnasError(f"Unknown {name} '{given}'. Use one of: {', '.join(known)}.")
        return self if self.trials else replace(self, seconds=self.seconds or DEFAULT_SECONDS)
