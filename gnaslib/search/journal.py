"""An append-only file of work in progress that survives any interruption."""

import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from gnaslib.errors import GnasError
from gnaslib.files import write_error
from gnaslib.records import FORMAT, Json, check_format, encode


class Journal:
    """A header, then entries. Each writer first adds a line with its `origin`."""

    def __init__(self, path: Path, header: Json, origin: Json) -> None:
        self.path = path
        lines = self._read()
        if not lines:
            self._write({"format": FORMAT, **header})
        elif changed := [key for key, value in header.items() if lines[0].get(key) != value]:
            raise GnasError(
                f"{path} was begun with other {' and '.join(changed)}. "
                "Restore what changed, or delete the journal to start again."
            )
        self.entries = [line for line in lines[1:] if "origin" not in line]
        self.origins = [line["origin"] for line in lines[1:] if "origin" in line]
        self._origin = origin

    def append(self, entry: Json, origin: Json | None = None) -> None:
        """`origin` is given for an entry that another writer computed."""
        origin = origin or self._origin
        if origin not in self.origins:
            self._write({"origin": origin})
            self.origins.append(origin)
        self._write(entry)
        self.entries.append(entry)

    def _write(self, line: Json) -> None:
        try:
            with self.path.open("ab") as file:
                file.write(f"{encode(line | {'crc': _checksum(line)})}\n".encode())
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise write_error(self.path, error) from error

    def _read(self) -> list[Json]:
        content = self.path.read_bytes() if self.path.exists() else b""
        *whole, torn = content.split(b"\n")
        lines = []
        for number, text in enumerate(whole, 1):
            try:
                lines.append(dict(json.loads(text)))
                check_format(self.path, lines[0])
                if lines[-1].pop("crc", None) != _checksum(lines[-1]):
                    raise ValueError("wrong checksum")
            except (ValueError, TypeError) as error:
                raise GnasError(
                    f"{self.path} is damaged at line {number}. "
                    "Delete that line (or the file, for line 1) and its work is done again."
                ) from error
        if torn:  # the writer was stopped in the middle of it
            os.truncate(self.path, len(content) - len(torn))
        return lines


def _checksum(line: Json) -> int:
    return zlib.crc32(encode(line).encode())


@contextmanager
def writer_lock(path: Path) -> Iterator[None]:
    """Be the only writer of `path`. The lock ends with the process, however that ends."""
    lock = FileLock(path.with_name(f".{path.stem}.lock"), blocking=False)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise GnasError(
            f"Another process is writing {path}. Wait for it to finish, or stop it."
        ) from error
    except OSError as error:
        raise write_error(path, error) from error
    try:
        yield
    finally:
        lock.release()


@contextmanager
def open_journal(path: Path, header: Json, origin: Json) -> Iterator[Journal]:
    """Resume or begin a journal, as its only writer."""
    with writer_lock(path):
        yield Journal(path, header, origin)
