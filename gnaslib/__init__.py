"""Graph neural architecture search. `fit` and `load` import torch on first use, and not before."""

import warnings
from importlib import import_module
from typing import Any

__version__ = "0.1.0"
__all__ = ["Model", "fit", "load"]

# Importing PyG gives this, over two classes that we never use.
warnings.filterwarnings("ignore", "`torch.jit.script` is not supported", FutureWarning)


def __getattr__(name: str) -> Any:
    if name in __all__:
        return getattr(import_module("gnaslib.fitting.api"), name)
    raise AttributeError(f"module 'gnaslib' has no attribute '{name}'")
