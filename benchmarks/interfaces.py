"""Whole commands, as users run them: `gnas` and Snakemake."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.cases import random_blocks
from gnaslib.experiments.plan import Plan
from gnaslib.records import Json, Record
from gnaslib.space.codes import format_block

SEARCH_CANDIDATES = 100


def gnas(*arguments: str, folder: str | None = None, **variables: str) -> float:
    """The seconds that a command takes."""
    environment = os.environ | variables
    if "GNAS_DATA" in environment:
        environment["GNAS_DATA"] = str(Path(environment["GNAS_DATA"]).resolve())
    command, start = [sys.executable, "-m", "gnaslib.cli", *arguments], time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - start


def commands() -> Iterator[Json]:
    def row(title: str, seconds: float) -> Json:
        return {"Command": title, "Seconds": seconds}

    train = ("train", "--block", format_block(random_blocks(1)[0]), "--dataset")
    yield row("`gnas --help`", min(gnas("--help") for _ in range(3)))
    with tempfile.TemporaryDirectory() as cache:
        short = (*train, "synthetic_homophilous", "--epochs", "1")
        yield row("`gnas train`, one epoch, compiling the kernels", gnas(*short, GNAS_CACHE=cache))
        yield row("The same again, with the kernels cached", gnas(*short, GNAS_CACHE=cache))
    for dataset in ("Texas", "Cora"):
        yield row(f"`gnas train` on {dataset}, 400 epochs", gnas(*train, dataset))
    yield row("`gnas train` on Physics, 40 epochs", gnas(*train, "Physics", "--epochs", "40"))
    with tempfile.TemporaryDirectory() as folder:
        demo = ("reproduce", "--preset", "demo", "--cores", "2")
        yield row("Snakemake: a dry run of `paper`", gnas("reproduce", "--dry-run", folder=folder))
        yield row("Snakemake: the demo, on 2 cores", gnas(*demo, folder=folder))
        figure = "results/demo/figures/figure4.pdf"
        Path(folder, figure).unlink()
        yield row(
            "Snakemake: one figure from finished records", gnas("reproduce", figure, folder=folder)
        )


def block_search(cores: int, device: str = "cpu") -> tuple[float, list[Json]]:
    """The seconds and trials of a stage one on Cora through Snakemake, start-up included."""
    plan = Plan("paper", {"search": {"blocks": SEARCH_CANDIDATES}, "device": device})
    log, statistics = (
        str(plan.folder / job.path) for job in (plan.block_search(), plan.statistics("Cora"))
    )
    config = ("--config", f"search={{blocks: {SEARCH_CANDIDATES}}}", f"device={device}")
    with tempfile.TemporaryDirectory() as folder:
        gnas("reproduce", statistics, folder=folder)
        seconds = gnas("reproduce", "--cores", str(cores), log, *config, folder=folder)
        return seconds, [trial | {"seconds": 0} for trial in Record.read(Path(folder, log)).entries]


def workers() -> Iterator[Json]:
    runs = {cores: block_search(cores) for cores in (1, 2)}
    for cores, (seconds, trials) in runs.items():
        yield {
            "Workers": cores,
            "Seconds": seconds,
            "Speed-up": runs[1][0] / seconds,
            "Same log": trials == runs[1][1],
        }
