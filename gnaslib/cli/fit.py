"""Commands for a user's own graph."""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from gnaslib.errors import GnasError

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
GRAPH_OPTIONS = [
    click.option(
        "--nodes", "--graph", type=FILE, help="A table of nodes, or a GML or GraphML file."
    ),
    click.option("--edges", type=FILE, help="A table with the two ends of each edge."),
    click.option(
        "--features", type=FILE, help="Sparse features: node,feature,value rows or JSON lists."
    ),
    click.option("--dataset", help="A named dataset, such as Cora, in place of files."),
    click.option("--id", "id_column", help="The id column.  [default: id, else the first]"),
    click.option("--edge-columns", nargs=2, help="The two columns of --edges that hold ids."),
    click.option("--drop-unknown", is_flag=True, help="Drop edges and features of unlisted nodes."),
]


def graph_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(GRAPH_OPTIONS):
        command = option(command)
    return command


def _files(dataset: str | None, options: dict[str, Any], written: list[Path]) -> Any:
    """The user's files, checked before any is read; None for a named dataset."""
    if bool(dataset) == bool(options["nodes"]) or (dataset and any(options.values())):
        raise click.UsageError("Give either --nodes (with --edges for a table) or --dataset.")
    if dataset:
        return None
    from gnaslib.data.user.graph import Files
    from gnaslib.fitting.budget import require_memory_for

    files = Files(**options)
    for path in files.paths:
        if any(target.exists() and target.samefile(path) for target in written):
            raise GnasError(f"{path} is an input, and would be overwritten. Choose another --out.")
    require_memory_for(files.paths)
    return files


@click.command()
@graph_options
@click.option("--label", help="The column to predict: its name, its number, or -1 for the last.")
@click.option(
    "--split", help="A column of train, val, test or nothing.  [default: 60/20/20 by class]"
)
@click.option("--ignore", multiple=True, help="A column that is no feature. May be repeated.")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--time", "duration", help="As in 90s or 10m, loading included.  [default: 5m]")
@click.option("--trials", type=click.IntRange(min=1), help="Candidates to try, in place of --time.")
@click.option(
    "--strategy",
    default="default",
    type=click.Choice(["default", "dqn", "random"]),
    help="dqn is the paper's search, in the paper's space.",
)
@click.option(
    "--metric",
    default="accuracy",
    type=click.Choice(["accuracy", "macro-f1", "roc-auc"]),
    show_default=True,
)
@click.option(
    "--directed/--undirected",
    default=None,
    help="Whether models may use the edges' direction.  [default: if only some go both ways]",
)
@click.option(
    "--keep-validation", is_flag=True, help="Train no model on validation labels, as papers do."
)
@click.option("--seed", default=0, show_default=True)
@click.option("--cores", type=click.IntRange(min=1), help="[default: all]")
@click.option("--overwrite", is_flag=True, help="Replace a run that is in --out.")
def fit(
    dataset: str | None,
    label: str | None,
    split: str | None,
    ignore: tuple[str, ...],
    out: Path,
    duration: str | None,
    trials: int | None,
    strategy: str,
    metric: str,
    directed: bool | None,
    keep_validation: bool,
    seed: int,
    cores: int | None,
    overwrite: bool,
    **options: Any,
) -> None:
    """Search for a model of your graph, and predict every node's label."""
    start = time.time()
    if bool(dataset) == bool(label) or (dataset and (split or ignore)):
        raise click.UsageError(
            "Give --label with --nodes. A --dataset has its own labels and split."
        )
    from gnaslib.data.user.graph import read_graph
    from gnaslib.fitting import outputs
    from gnaslib.fitting.assessment import SINGLE
    from gnaslib.fitting.budget import parse_duration
    from gnaslib.fitting.pyg_data import from_dataset
    from gnaslib.fitting.run import Fit
    from gnaslib.fitting.settings import Settings

    seconds = None if duration is None else parse_duration(duration)
    settings = Settings(
        seconds, trials, strategy, metric, seed, directed, keep_validation
    ).checked()
    files = _files(dataset, options, [out / name for name in outputs.FILES])
    logging.basicConfig(format="%(message)s")
    logging.getLogger("gnas").setLevel(logging.INFO)
    graph = from_dataset(dataset) if dataset else read_graph(files, label, split, ignore)
    summary = Fit(graph, settings).run(out, start, cores, True, overwrite).summary

    chosen = f"Chose {summary['name']}, of {summary['trials']} tried"
    click.echo(f"{chosen}: validation {metric} {summary['validation']:.1%}.")
    for model, score in (summary["test"] or {"scores": {}})["scores"].items():
        low, high = score["interval"]
        interval = f"95% interval {low:.1%} to {high:.1%}"
        click.echo(f"{model:<{len(SINGLE)}}  test {metric} {score[metric]:.1%} ({interval})")
    click.echo(f"See {out / outputs.PREDICTIONS} and {out / outputs.REPORT}.")


@click.command()
@click.argument("run", type=click.Path(exists=True, file_okay=False, path_type=Path))
@graph_options
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path))
@click.option("--single", is_flag=True, help="Use the best single model, and not the ensemble.")
def predict(run: Path, dataset: str | None, out: Path, single: bool, **options: Any) -> None:
    """Predict with the model in RUN, on the same graph or on one that has grown."""
    from gnaslib.fitting.predicting import predict_files

    predict_files(run, dataset, _files(dataset, options, [out]), out, single)
    click.echo(f"Wrote {out}.")
