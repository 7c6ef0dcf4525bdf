"""What this process may use of its machine."""

import math
import os
from pathlib import Path

import psutil


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def available_mb() -> float:
    limit = Path("/sys/fs/cgroup/memory.max")  # a container's
    cap = limit.read_text().strip() if limit.exists() else "max"
    return min(psutil.virtual_memory().available, math.inf if cap == "max" else int(cap)) / 1e6
