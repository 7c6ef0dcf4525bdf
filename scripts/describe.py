from pathlib import Path

import click

from gnaslib.cli.rules import graph_option, job_option, logged, planned
from gnaslib.data.graph import Dataset
from gnaslib.experiments.plan import Plan
from gnaslib.jobs.datasets import describe


@click.command()
@job_option
@graph_option
@logged
@planned
def main(plan: Plan, job: str, graph: Path) -> None:
    """Record a dataset's statistics and content hash."""
    describe(plan, plan.job(job), Dataset.load(graph))


if __name__ == "__main__":
    main()
