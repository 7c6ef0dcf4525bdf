"""The `gnas` command. Subcommands import what they need when they run, so help is instant."""

import click

from gnaslib import __version__
from gnaslib.cli.fit import fit, predict
from gnaslib.cli.train import replay, train
from gnaslib.cli.workflow import estimate, reproduce


@click.group(commands=[fit, predict, train, reproduce, estimate, replay])
@click.version_option(__version__, prog_name="gnas")
def main() -> None:
    """Graph neural architecture search."""
