"""A fit's folder: whose it is, and the tables written into it."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd

from gnaslib.errors import GnasError
from gnaslib.files import write_text
from gnaslib.fitting.model import DESCRIPTION, TENSORS
from gnaslib.records import FORMAT, Json, check_format

RUN, WORK = "run.json", "work"
PREDICTIONS, LEADERBOARD, REPORT = "predictions.csv", "leaderboard.csv", "report.html"
FILES = (PREDICTIONS, LEADERBOARD, REPORT, DESCRIPTION, TENSORS)
FORMULA = re.compile(r"[=@\t\r]|[+-](?!\d*\.?\d*$)")  # a plain number is no formula


def claim(folder: Path, identity: Json, overwrite: bool) -> bool:
    """Make the folder this run's. Returns whether the run is already finished there."""
    path = folder / RUN
    try:
        stored = json.loads(path.read_bytes()) if path.exists() else None
    except ValueError:
        stored = None
    ours = isinstance(stored, dict) and "identity" in stored
    # A run that never trained a model has nothing to lose.
    overwrite |= ours and not any([*folder.glob(PREDICTIONS), *folder.rglob("*.safetensors")])
    if ours and not overwrite:
        assert stored
        check_format(path, stored)
        if changed := [key for key in identity if stored["identity"].get(key) != identity[key]]:
            raise GnasError(
                f"{folder} holds a run with other {' and '.join(changed)}. "
                "Choose another --out, or pass --overwrite to replace it."
            )
        return stored["finished"] and all((folder / name).exists() for name in FILES)
    taken = [name for name in (RUN, WORK, *FILES) if (folder / name).exists()]
    if (taken and not overwrite) or (WORK in taken and not ours):
        raise GnasError(
            f"{folder} already has {taken[0]}, which no gnas run wrote. Choose another --out."
        )
    for name in FILES:
        (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / WORK, ignore_errors=True)
    mark(folder, identity, finished=False)
    return False


def mark(folder: Path, identity: Json, finished: bool) -> None:
    write_text(
        folder / RUN,
        json.dumps({"format": FORMAT, "identity": identity, "finished": finished}, indent=1),
    )


def write_predictions(
    path: Path, ids: pd.Series, classes: list[str], probabilities: np.ndarray
) -> None:
    rounded = probabilities.astype(float).round(4)
    frame = pd.DataFrame(
        {
            "id": _as_text(ids.tolist()),
            "predicted": np.array(_as_text(classes), object)[probabilities.argmax(1)],
            "confidence": rounded.max(1),
        }
        | {f"p_{name}": column for name, column in zip(classes, rounded.T, strict=True)}
    )
    write_csv(path, frame)


def write_csv(path: Path, frame: pd.DataFrame) -> None:
    write_text(path, frame.to_csv(index=False, lineterminator="\n"))


def _as_text(cells: list[str]) -> list[str]:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    return [f"'{cell}" if FORMULA.match(cell) else cell for cell in cells]
