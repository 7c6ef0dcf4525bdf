import click

from gnaslib.cli.rules import job_options, threads_option
from gnaslib.data.graph import Dataset
from gnaslib.experiments.job import Job
from gnaslib.experiments.plan import Plan
from gnaslib.jobs.evaluate import evaluate


@click.command()
@threads_option
@job_options
def main(plan: Plan, job: Job, dataset: Dataset, threads: int) -> None:
    """Train and test a study's models, run by run, and publish the record."""
    evaluate(plan, job, dataset, threads)


if __name__ == "__main__":
    main()
