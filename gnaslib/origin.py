"""Where a result came from: the code, the libraries and the hardware. No path or host name."""

import platform
from importlib.metadata import version
from pathlib import Path

import gnaslib
from gnaslib.files import PACKAGE
from gnaslib.hashing import digest
from gnaslib.records import Json

LIBRARIES = ("torch", "torch-geometric", "numba", "numpy", "scipy")
COMPUTING_PACKAGES = (
    "data",
    "space",
    "engine",
    "training",
    "search",
    "experiments",
    "fitting",
    "jobs",
)


def origin(device: str = "cpu") -> Json:
    files = sorted(file for name in COMPUTING_PACKAGES for file in (PACKAGE / name).rglob("*.py"))
    return {
        "gnas": gnaslib.__version__,
        "source": digest([file.read_text(encoding="utf-8") for file in files]),
        "python": platform.python_version(),
        **{library: version(library) for library in LIBRARIES},
        "hardware": hardware(device),
    }


def hardware(device: str = "cpu") -> str:
    if device == "cuda":
        import torch

        return torch.cuda.get_device_name()
    from llvmlite import binding

    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return f"{names[0] if names else platform.machine()} ({binding.get_host_cpu_name()})"
