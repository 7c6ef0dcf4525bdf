"""Commands that train one model."""

import json
import math
from pathlib import Path
from typing import Any

import click

from gnaslib.errors import GnasError

COUNT = click.IntRange(min=1)


class Number(click.FloatRange):
    """click's range lets NaN through."""

    def convert(
        self, value: Any, param: click.Parameter | None, ctx: click.Context | None
    ) -> float:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


@click.command(context_settings={"show_default": True})
@click.option("--dataset", required=True, help="A name such as Cora, in any letter case.")
@click.option("--block", required=True, help="Layers as in gat:elu:-1,gcn:relu:1.")
@click.option("--epochs", default=400, type=COUNT)
@click.option("--dropout", default=0.3, type=Number(0, 1, max_open=True))
@click.option("--alpha", default=0.3, type=Number(0, 1), help="The share of the initial residual.")
@click.option("--linear-weight-decay", default=4e-5, type=Number(min=0))
@click.option("--hidden", default=32, type=COUNT)
@click.option("--seed", default=0, type=click.IntRange(0, 2**63 - 1))
@click.option("--threads", default=1, type=COUNT, help="For the fused back end.")
@click.option("--device", default="cpu", type=click.Choice(["cpu", "cuda"]))
@click.option("--backend", default="fused", type=click.Choice(["fused", "pyg"]), help="On the CPU.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def train(
    dataset: str,
    block: str,
    epochs: int,
    dropout: float,
    alpha: float,
    linear_weight_decay: float,
    hidden: int,
    seed: int,
    threads: int,
    device: str,
    backend: str,
    as_json: bool,
) -> None:
    """Train a block's standard architecture on a dataset's first split."""
    from gnaslib.data.catalog import lookup
    from gnaslib.space.codes import parse_block, standard_architecture
    from gnaslib.space.program import lower
    from gnaslib.space.recipe import Recipe

    info = lookup(dataset)
    program = lower(standard_architecture(parse_block(block), dropout, alpha), hidden)
    recipe = Recipe(epochs, linear_weight_decay=linear_weight_decay)

    # Only now, so that a mistyped name or code is refused at once.
    from gnaslib.data.readers import load_dataset
    from gnaslib.engine.model import Runtime
    from gnaslib.training.final import Run, train_and_test

    runtime, protocol = Runtime(device, backend, threads), info.protocols[0]
    runtime.check()
    run = Run(program, recipe, protocol, split=0, seed=seed)
    result = train_and_test(load_dataset(info.name, [protocol]), runtime, run)
    if "failed" in result:
        raise GnasError(f"Training diverged at epoch {result['epochs']}. Try a lower dropout.")
    if as_json:
        click.echo(json.dumps({"dataset": info.name, **result}))
    else:
        click.echo(
            f"{info.title}, {program.depth} layers: validation {result['val_accuracy']:.1%}, "
            f"test {result['test_accuracy']:.1%}, at epoch {result['best_epoch']} of {epochs} "
            f"({result['seconds']:.1f} core-seconds)"
        )


@click.command()
@click.argument("log", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--step", type=int, help="The candidate's step in the log.  [default: the best]")
def replay(log: Path, step: int | None) -> None:
    """Train a candidate of a search LOG again, and compare the scores."""
    from gnaslib.jobs.replay import replay

    result = replay(log, step)
    click.echo(json.dumps(result))
    if result["logged"] != result["replayed"]:
        raise GnasError(
            "The scores differ. They agree only on the same code, libraries, data and CPU type."
        )
