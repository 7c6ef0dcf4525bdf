"""`gnaslib.fit` and `gnaslib.load`."""

import tempfile
from os import PathLike
from pathlib import Path
from time import time as now
from typing import Any

from gnaslib.fitting.budget import parse_duration
from gnaslib.fitting.model import Model
from gnaslib.fitting.pyg_data import from_data
from gnaslib.fitting.run import Fit
from gnaslib.fitting.settings import Settings

load = Model.load


def fit(
    data: Any,
    time: str | float | None = None,
    trials: int | None = None,
    *,
    strategy: str = "default",
    metric: str = "accuracy",
    seed: int = 0,
    directed: bool | None = None,
    keep_validation: bool = False,
    cores: int | None = None,
    out: str | PathLike[str] | None = None,
    overwrite: bool = False,
) -> Model:
    """Search for a node classifier for a PyG `Data`, within `time` ("10m", or seconds) or `trials`.

    A negative or NaN entry of `data.y` is unknown. The data's masks are used where it has them.
    With `out`, that folder gets all that `gnas fit` writes, and an interrupted call resumes.
    No process is started, so a script needs no `__main__` guard: `cores` become threads.
    """
    start, seconds = now(), None if time is None else parse_duration(time)
    settings = Settings(
        seconds, trials, strategy, metric, seed, directed, keep_validation
    ).checked()
    fitting = Fit(from_data(data, labelled=True), settings)
    with tempfile.TemporaryDirectory() as scratch:
        return fitting.run(Path(out or scratch), start, cores, processes=False, overwrite=overwrite)
