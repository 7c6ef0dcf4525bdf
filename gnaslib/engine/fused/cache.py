"""Compile the kernels once, and share them safely between processes and machines.

Numba's own cache looks only at the file that holds a function, so it misses edits to the
helpers that the function calls, and two processes that write it at once can mix up its index.
"""

import inspect
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from llvmlite import binding

from gnaslib.engine.fused.linear import CPU_FEATURES
from gnaslib.files import cache_folder
from gnaslib.hashing import digest
from gnaslib.space import codes
from gnaslib.space.program import SEPARATE


def kernel_folder(function: Callable[..., None]) -> Path:
    """Named by everything that the machine code depends on."""
    files = sorted(Path(inspect.getfile(function)).parent.glob("*.py"))
    sources = [file.read_text(encoding="utf-8") for file in files]
    cpu = numba.config.CPU_NAME or binding.get_host_cpu_name(), CPU_FEATURES
    name = digest(sources, codes.ALL_KINDS, codes.ACTIVATIONS, SEPARATE, cpu, numba.__version__)
    return cache_folder() / "kernels" / name


def compile_cached(function: Callable[..., None], *arguments: Any) -> Callable[..., None]:
    """Compile, or load, a function for arguments of these Numba types: by default, integers."""
    signature = numba.void(*arguments or [numba.int64] * function.__code__.co_argcount)
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    folder, earlier = kernel_folder(function), numba.config.CACHE_DIR
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / "lock"):
            numba.config.CACHE_DIR = str(folder)
            return numba.njit(signature, cache=True, **options)(function)
    except OSError as error:
        logging.warning("Cannot keep compiled kernels (%s). Set GNAS_CACHE to keep them.", error)
        return numba.njit(signature, **options)(function)
    finally:
        numba.config.CACHE_DIR = earlier
