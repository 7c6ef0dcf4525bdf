import click

from gnaslib.cli.rules import job_options, threads_option
from gnaslib.data.graph import Dataset
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.jobs.search import search


@click.command()
@threads_option
@job_options
def main(plan: Plan, job: Job, dataset: Dataset, threads: int) -> None:
    """Run or resume a search, and publish its log."""
    search(plan, job, dataset, threads)


if __name__ == "__main__":
    main()
