from pathlib import Path

import click

from gnaslib.cli.rules import FILE, logged
from gnaslib.data.readers import load_dataset


@click.command()
@click.option("--dataset", required=True)
@click.option("--out", required=True, type=FILE)
@logged
def prepare(dataset: str, out: Path) -> None:
    """Find or download a dataset, check it, and store it in the form that jobs load."""
    load_dataset(dataset).save(out)


if __name__ == "__main__":
    prepare()
