from importlib import import_module

import click

from gnaslib.cli.rules import logged, planned
from gnaslib.experiments.artefacts import PAGES
from gnaslib.experiments.plan import Plan
from gnaslib.reporting.table import write_page


@click.command()
@click.argument("name", type=click.Choice(PAGES))
@logged
@planned
def main(plan: Plan, name: str) -> None:
    """Write the audit of the claims, or the records' provenance, as Markdown and HTML."""
    write_page(plan.output_folder / name, import_module(f"gnaslib.reporting.{name}").build(plan))


if __name__ == "__main__":
    main()
