from pathlib import Path

import click

from gnaslib.cli.rules import graph_option, job_option, logged, planned, threads_option
from gnaslib.data.graph import Dataset
from gnaslib.experiments.plan import Plan
from gnaslib.jobs.evaluate import evaluate


@click.command()
@job_option
@graph_option
@threads_option
@logged
@planned
def main(plan: Plan, job: str, graph: Path, threads: int) -> None:
    """Train and test a study's models, run by run, and publish the record."""
    evaluate(plan, plan.job(job), Dataset.load(graph), threads)


if __name__ == "__main__":
    main()
