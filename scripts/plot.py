from importlib import import_module

import click

from gnaslib.cli.rules import logged, planned
from gnaslib.experiments.artefacts import FIGURES
from gnaslib.experiments.plan import Plan
from gnaslib.reporting.style import save


@click.command()
@click.argument("name", type=click.Choice(FIGURES))
@logged
@planned
def main(plan: Plan, name: str) -> None:
    """Draw a figure as PDF and PNG."""
    draw = import_module(f"gnaslib.reporting.figures.{name}").draw
    save(lambda: draw(plan), plan.output_folder / "figures" / name)


if __name__ == "__main__":
    main()
