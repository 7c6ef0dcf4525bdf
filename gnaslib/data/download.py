"""Find a dataset's raw files, and download those that are missing."""

import os
from http.client import HTTPException
from pathlib import Path
from urllib.request import urlopen

from gnaslib.data.catalog import DatasetInfo
from gnaslib.errors import GnasError
from gnaslib.files import atomic, cache_folder

UPSTREAM = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 30


def local_files(info: DatasetInfo) -> dict[str, Path]:
    """Where each raw file is (in GNAS_DATA, else in the cache) or will be downloaded to."""
    folders = [cache_folder() / "datasets" / info.name]
    if root := os.environ.get("GNAS_DATA"):
        if not Path(root).is_dir():
            raise GnasError(f"GNAS_DATA is '{root}', which is not a folder. Correct or unset it.")
        # PyG names a folder as its caller spelled the dataset, so ignore case.
        folders[:0] = sorted(p for p in Path(root).iterdir() if p.name.lower() == info.name.lower())
    return {
        file: next((path for f in folders if (path := f / file).is_file()), folders[-1] / file)
        for file in info.files
    }


def raw_files(info: DatasetInfo, files: list[str]) -> dict[str, Path]:
    """The named files of a dataset, each present and not cut short."""
    paths = {file: path for file, path in local_files(info).items() if file in files}
    for file, path in paths.items():
        if not path.is_file():
            _download(info, file, path)
        elif not _looks_whole(path.name, path.read_bytes()):
            raise GnasError(
                f"{path} is truncated or damaged. "
                "Replace it, or delete it so that it is downloaded again."
            )
    return paths


def _download(info: DatasetInfo, file: str, path: Path) -> None:
    url = f"{os.environ.get('GNAS_MIRROR') or UPSTREAM}/{info.files[file]}"
    try:
        with urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content = response.read()
        if not _looks_whole(path.name, content):
            raise ValueError("the reply is not the whole file")
    except (OSError, HTTPException, ValueError) as error:
        raise GnasError(
            f"Cannot download {url}: {error}. Check the network and try again, "
            f"or set GNAS_DATA to a folder that holds {info.name}/{file}."
        ) from error
    with atomic(path) as scratch:
        scratch.write_bytes(content)


def _looks_whole(name: str, content: bytes) -> bool:
    """Does the file end as its format ends? Checksums would refuse faithful repacked copies."""
    if name.endswith(".npz"):
        return b"PK\x05\x06" in content[-22:-18]  # a zip's closing record
    if name.endswith((".txt", ".index")):
        return content.endswith(b"\n") and content.rstrip()[-1:].isdigit()
    return content.endswith(b".")  # a pickle's STOP
