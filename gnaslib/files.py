"""Where things live, and how files appear whole or not at all."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from gnaslib.errors import GnasError

PACKAGE = Path(__file__).resolve().parent
# Holds config/, scripts/ and workflow/: a folder of the installed package, or the checkout.
ROOT = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parent


def cache_folder() -> Path:
    """Downloads and compiled kernels go here."""
    return Path(os.environ.get("GNAS_CACHE") or user_cache_path("gnas"))


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that replaces `path` only if the block succeeds."""
    scratch = path.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise write_error(path, error) from error


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def write_error(path: Path, error: OSError) -> GnasError:
    return GnasError(
        f"Cannot write {path}: {error.strerror or error}. "
        "Free some space or fix the permissions, then run the same command again."
    )
