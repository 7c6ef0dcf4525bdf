"""Commands over the Snakemake workflow."""

import os
import sys
from pathlib import Path

import click

USER_CONFIG = Path("config/config.yaml")
preset_option = click.option(
    "--preset", help="demo, quick, paper, literal or published.  [default: the config's, or paper]"
)


@click.command(context_settings={"ignore_unknown_options": True})
@preset_option
@click.option("--cores", type=click.IntRange(min=1), help="[default: all]")
@click.argument("snakemake_arguments", nargs=-1, type=click.UNPROCESSED)
def reproduce(preset: str | None, cores: int | None, snakemake_arguments: tuple[str, ...]) -> None:
    """Run the workflow, into results/ in this folder. Other arguments go to Snakemake."""
    from gnaslib.files import ROOT

    arguments = list(snakemake_arguments)
    if preset:  # Snakemake keeps only the last --config, so join the user's
        flags = [index for index, word in enumerate(arguments) if word in ("--config", "-C")]
        position = flags[-1] + 1 if flags else len(arguments)
        arguments[position:position] = ["--config"] * (not flags) + [f"preset={preset}"]
    snakefile = ROOT / "workflow" / "Snakefile"
    command = ["-m", "snakemake", "--cores", str(cores or "all"), "--snakefile", str(snakefile)]
    os.execv(sys.executable, [sys.executable, *command, *arguments])


@click.command()
@preset_option
@click.option("--cores", default=8, type=click.IntRange(min=1), show_default=True)
def estimate(preset: str | None, cores: int) -> None:
    """Show the core-hours and memory that the workflow still needs."""
    from gnaslib.experiments.config import BASE_PRESET, read_yaml
    from gnaslib.experiments.estimate import estimate_table
    from gnaslib.experiments.plan import Plan

    overrides = (read_yaml(USER_CONFIG.resolve()) if USER_CONFIG.exists() else None) or {}
    plan = Plan(preset or overrides.get("preset", BASE_PRESET), overrides)
    pending = [job for job in plan.paper_jobs.values() if not plan.is_finished(job)]
    click.echo(estimate_table(pending, min(cores, plan.config["threads"])))
