from importlib import import_module

import click

from gnaslib.cli.rules import logged, planned
from gnaslib.experiments.artefacts import TABLES
from gnaslib.experiments.plan import Plan


@click.command()
@click.argument("name", type=click.Choice(TABLES))
@logged
@planned
def main(plan: Plan, name: str) -> None:
    """Write a table as CSV, Markdown, LaTeX and HTML."""
    table = import_module(f"gnaslib.reporting.tables.{name}").build(plan)
    table.write(plan.output_folder / "tables" / name)


if __name__ == "__main__":
    main()
