"""The kernel cache, with a small stand-in for the kernels that compiles at once."""

import os
import subprocess
import sys

import pytest

from gnaslib.files import ROOT

ENTRY = """
from gnaslib.engine.fused.simd import fetch_add
from helper import amount

def entry(address):
    fetch_add(address, amount())
"""
HELPER = "import numba\n\n@numba.njit\ndef amount():\n    return {}\n"
USER = """
import numpy as np
from entry import entry
from gnaslib.engine.fused.cache import compile_cached

counter, compiled = np.zeros(1, np.int64), compile_cached(entry)
compiled(counter.ctypes.data)
print(counter[0], "loaded" if compiled.stats.cache_hits else "compiled")
"""


@pytest.fixture
def start(tmp_path):
    (tmp_path / "entry.py").write_text(ENTRY)
    (tmp_path / "helper.py").write_text(HELPER.format(1))

    def start(**variables):
        environment = os.environ | {"GNAS_CACHE": str(tmp_path / "cache")} | variables
        command = [sys.executable, "-B", "-c", USER]
        return subprocess.Popen(
            command, cwd=tmp_path, env=environment, text=True, stdout=subprocess.PIPE
        )

    return start


def output(process):
    return process.communicate()[0].strip()


def test_jobs_that_start_together_compile_once_and_write_only_to_the_cache(start, tmp_path):
    outputs = sorted(map(output, [start() for _ in range(4)]))
    assert outputs == ["1 compiled", "1 loaded", "1 loaded", "1 loaded"]
    assert {path.name for path in tmp_path.iterdir()} == {"entry.py", "helper.py", "cache"}


def test_editing_a_helper_leaves_no_stale_kernel(start, tmp_path):
    assert output(start()) == "1 compiled"
    (tmp_path / "helper.py").write_text(HELPER.format(2))
    assert output(start()) == "2 compiled"


def test_each_cpu_type_gets_its_own_kernels(start, tmp_path):
    assert output(start()) == output(start(NUMBA_CPU_NAME="generic")) == "1 compiled"
    assert len(list((tmp_path / "cache" / "kernels").iterdir())) == 2


def test_an_unwritable_cache_only_costs_a_compilation(start, tmp_path):
    assert output(start(GNAS_CACHE=str(tmp_path / "entry.py" / "cache"))) == "1 compiled"


def test_the_kernels_are_right_on_a_cpu_without_wide_vectors():
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "tests/engine/test_parity.py",
        "-k",
        "many_chunks",
    ]
    done = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"NUMBA_CPU_NAME": "generic"}, capture_output=True
    )
    assert done.returncode == 0, done.stdout  # which it is not if no test matches
