"""The options that the workflow's scripts share."""

import functools
import json
import logging
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gnaslib.data.graph import Dataset
from gnaslib.experiments.plan import Plan

FILE = click.Path(dir_okay=False, path_type=Path)
Command = Callable[..., None]

threads_option = click.option("--threads", default=1, type=click.IntRange(min=1))


def logged(command: Command) -> Command:
    """Add --log. Messages and errors go both there and to the terminal."""

    @click.option("--log", type=FILE)
    @functools.wraps(command)
    def run(log: Path | None, **options: Any) -> None:
        logger = logging.getLogger("gnas")
        logger.setLevel(logging.INFO)
        logger.propagate = False
        logger.addHandler(
            logging.FileHandler(log, encoding="utf-8") if log else logging.NullHandler()
        )
        terminal = logging.StreamHandler()  # a terminal has the progress bar instead
        terminal.addFilter(lambda line: line.levelno < logging.ERROR and not sys.stderr.isatty())
        logger.addHandler(terminal)
        try:
            command(**options)
        except Exception as error:
            logger.error("Error: %s", error, exc_info=not isinstance(error, click.ClickException))
            raise

    return run


def planned(command: Command) -> Command:
    """Add --preset and --overrides, and pass the command their Plan."""

    @click.option("--preset", required=True)
    @click.option("--overrides", default="{}", help="Settings over the preset's, as JSON.")
    @functools.wraps(command)
    def run(preset: str, overrides: str, **options: Any) -> None:
        command(plan=Plan(preset, json.loads(overrides)), **options)

    return run


def job_options(command: Command) -> Command:
    """Add all that names a job, and pass the command its Plan, the Job and the Dataset."""

    @click.option("--job", required=True, help="The result's name, without .jsonl.")
    @click.option("--graph", required=True, type=FILE, help="Made by prepare.py.")
    @logged
    @planned
    @functools.wraps(command)
    def run(plan: Plan, job: str, graph: Path, **options: Any) -> None:
        command(plan=plan, job=plan.job(job), dataset=Dataset.load(graph), **options)

    return run
