"""Finished results: JSON lines, a header and then an entry for each trial or run."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gnaslib.errors import GnasError
from gnaslib.files import write_text

FORMAT = 1
Json = dict[str, Any]


@dataclass(frozen=True)
class Record:
    header: Json
    entries: list[Json]

    def write(self, path: Path) -> None:
        header = {"format": FORMAT, **self.header, "entries": len(self.entries)}
        write_text(path, "".join(f"{encode(line)}\n" for line in (header, *self.entries)))

    @classmethod
    def read(cls, path: Path) -> Record:
        fix = "Restore it, or delete it so that the workflow makes it again."
        if not path.is_file():
            raise GnasError(f"{path} does not exist. Run the workflow to make it.")
        lines = []
        for number, text in enumerate(path.read_bytes().splitlines(), 1):
            try:
                lines.append(dict(json.loads(text)))
            except (ValueError, TypeError) as error:
                raise GnasError(f"{path} is damaged at line {number}. {fix}") from error
            check_format(path, lines[0])
        if not lines or lines[0].get("entries") != len(lines) - 1:
            raise GnasError(f"{path} has lost or gained lines. {fix}")
        return cls(lines[0], lines[1:])


def encode(line: Json) -> str:
    return json.dumps(line, separators=(",", ":"), allow_nan=False)


def check_format(path: Path, header: Json) -> None:
    if header.get("format", 0) > FORMAT:
        raise GnasError(
            f"{path} has format {header['format']}, and this gnas reads formats up to {FORMAT}. "
            "Upgrade gnas to open it."
        )
