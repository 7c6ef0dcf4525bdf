import json
import os
import shutil
import subprocess
import sys
import time

import pytest

from gnaslib.files import ROOT, cache_folder

# The demo, cut down until a job is little more than its imports.
TINY = {
    "datasets": ["synthetic_homophilous"],
    "search": {"blocks": 8, "architectures": 6, "lag": 3},
    "training": {protocol: {"epochs": 6} for protocol in ("public", "full", "random")},
    "evaluation": {"runs": 2, "splits": 2},
    "baselines": {"max_epochs": 3},
    "figure4": {"depths": [4, 8], "runs": 2},
    "figure5": {"candidates": 5, "seeds": 1},
    "ablations": {"datasets": ["synthetic_homophilous"], "candidates": 3, "runs": 1},
}


@pytest.fixture(scope="session", autouse=True)
def sealed_off(tmp_path_factory):
    """No test sees the user's datasets or the network. Only compiled kernels are shared."""
    kernels, cache = cache_folder() / "kernels", tmp_path_factory.mktemp("cache")
    kernels.mkdir(parents=True, exist_ok=True)
    (cache / "kernels").symlink_to(kernels)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("GNAS_DATA", raising=False)
        patch.setenv("GNAS_CACHE", str(cache))
        patch.setenv("GNAS_MIRROR", (cache / "no-mirror").as_uri())
        yield


def snakemake_command(*arguments):
    snakefile = ROOT / "workflow" / "Snakefile"
    return [sys.executable, "-m", "snakemake", "--snakefile", snakefile, *map(str, arguments)]


def snakemake(folder, *arguments, check=True, cores=2):
    """Run the workflow in `folder`, and return all that it printed."""
    command = snakemake_command("--cores", cores, *arguments)
    done = subprocess.run(
        command, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    assert (done.returncode == 0) == check, done.stdout
    return done.stdout


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def configure(folder, settings):
    (folder / "config").mkdir(parents=True, exist_ok=True)
    (folder / "config" / "config.yaml").write_text(json.dumps({"preset": "demo", **settings}))


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    """The whole workflow, run once on two cores. Tests that change it take `finished`."""
    folder = tmp_path_factory.mktemp("a run")
    configure(folder, TINY)
    snakemake(folder, "all")
    return folder


@pytest.fixture
def finished(tiny_run, tmp_path, monkeypatch):
    """The run as a fresh clone has it: records, but no graphs, journals or Snakemake metadata."""
    clone = tmp_path / "clone"
    ignored = shutil.ignore_patterns(".snakemake", "resources", "journals", "logs")
    shutil.copytree(tiny_run, clone, ignore=ignored, copy_function=shutil.copy)
    for index, record in enumerate(clone.rglob("*.jsonl")):
        os.utime(record, (1e9 - index, 1e9 - index))  # a clone's file times are arbitrary
    monkeypatch.chdir(clone)
    return clone


@pytest.fixture
def ticking_clock(monkeypatch):
    """Moves on whenever it is read, which training does once an epoch."""
    now = [1000.0]

    def tick():
        now[0] += 0.05
        return now[0]

    monkeypatch.setattr(time, "time", tick)
    return now


@pytest.fixture
def short_trainings(monkeypatch):
    """The candidates of a fit get an eighth of their epochs."""
    from gnaslib.fitting.wide import WideSpace, candidate_of

    def short(space, code):
        settings = space.settings(code)
        return candidate_of(settings | {"epochs": settings["epochs"] // 8})

    monkeypatch.setattr(WideSpace, "candidate", short)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a costly fixture go to one worker, so that it is made once."""
    for item in items:
        for name in {"tiny_run", "uninterrupted"} & set(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(name))
