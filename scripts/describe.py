import click

from gnaslib.cli.rules import job_options
from gnaslib.data.graph import Dataset
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.jobs.datasets import describe


@click.command()
@job_options
def main(plan: Plan, job: Job, dataset: Dataset) -> None:
    """Record a dataset's statistics and content hash."""
    describe(plan, job, dataset)


if __name__ == "__main__":
    main()
