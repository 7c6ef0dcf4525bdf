"""Run the benchmarks, and print each as a Markdown table. Keep the machine idle meanwhile."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
import torch
from tabulate import tabulate

from benchmarks import accuracy, epochs, fit, gpu, interfaces, lookup, memory, stopping
from gnaslib.origin import origin
from gnaslib.records import Json


@click.command()
@click.argument("names", nargs=-1)
@click.option(
    "--yardstick",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A plain PyG script to time as well; see docs/performance.md.",
)
def main(names: tuple[str, ...], yardstick: Path | None) -> None:
    """Run the benchmarks NAMES, or all of them."""
    sections: dict[str, Callable[[], Iterator[Json]]] = {
        "graphs": partial(epochs.graphs, yardstick),
        "breadth": epochs.breadth,
        "stopping": stopping.savings,
        "utilisation": stopping.utilisation,
        "workers": interfaces.workers,
        "threads": epochs.threads,
        "memory": partial(memory.memory, yardstick),
        "commands": interfaces.commands,
        "fit": fit.fits,
        "lookup": lookup.lookups,
        "maxima": accuracy.maxima,
    }
    if torch.cuda.is_available():
        sections["gpu"] = gpu.gpu
    if unknown := set(names) - set(sections):
        raise click.UsageError(f"No benchmark '{min(unknown)}'. Use any of: {', '.join(sections)}.")
    click.echo(", ".join(f"{key} {value}" for key, value in origin().items()))
    for name in names or sections:
        rows = [{key: _shown(value) for key, value in row.items()} for row in sections[name]()]
        click.echo(f"\n## {name}\n\n{tabulate(rows, 'keys', 'github', disable_numparse=True)}")


def _shown(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


if __name__ == "__main__":
    main()
