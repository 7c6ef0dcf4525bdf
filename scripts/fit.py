import click

from gnaslib.cli.rules import job_options, threads_option
from gnaslib.jobs.fits import measure_fit

main = click.command(help="Run `gnas fit` on each split, and publish the scores.")(
    threads_option(job_options(measure_fit))
)

if __name__ == "__main__":
    main()
