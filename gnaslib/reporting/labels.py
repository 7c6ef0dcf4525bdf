"""How things are called in tables and figures, and what a preset's readers must be told."""

from gnaslib.data.catalog import lookup
from gnaslib.experiments.config import BASE_PRESET, load_config
from gnaslib.experiments.plan import Plan

KIND_TITLES = {
    "gcn": "GCNII",
    "gat": "GATII",
    "sage_mean": "SAGEII-Mean",
    "sage_max": "SAGEII-Max",
    "agnn": "AGNNII",
    "neighbours": "Neighbours",
    "high_pass": "High-pass",
    "incoming": "Incoming",
    "outgoing": "Outgoing",
}
STRATEGY_TITLES = {
    "dqn_printed": "DQN, reward as printed",
    "dqn_unbiased": "DQN, unbiased reward",
    "random": "Random search",
}
FIT_STRATEGY_TITLES = {
    "default": "gnas fit",
    "dqn": "The paper's DQN and space",
    "random": "Random search, wide space",
}
PROTOCOL_TITLES = {"public": "public split", "full": "split 0", "random": "random splits"}


def title(dataset: str) -> str:
    return lookup(dataset).title


def is_synthetic(dataset: str) -> bool:
    return lookup(dataset).reader == "synthetic"


def caveats(plan: Plan) -> list[str]:
    """Where this run saves on the paper's protocol."""
    search, limits = plan.config["search"], plan.config["baselines"]
    paper, notes = load_config(BASE_PRESET)["search"], []
    if any(map(is_synthetic, [plan.source, *plan.datasets()])):
        notes.append(
            "The synthetic graphs show the workflow at work, and say nothing of the paper."
        )
    if (search["blocks"], search["architectures"]) != (paper["blocks"], paper["architectures"]):
        notes.append(
            f"The searches took {search['blocks']:,} blocks and {search['architectures']:,} "
            f"architectures; the paper's took {paper['blocks']:,} and {paper['architectures']:,}."
        )
    for dataset, budget in search["architectures_on"].items():
        if dataset in plan.datasets():
            notes.append(f"The searches on {title(dataset)} took {budget:,} architectures.")
    caps = [
        f"{cap} {what}"
        for what, cap in (
            ("epochs", limits["max_epochs"]),
            ("layers", limits["max_layers"]),
            ("hidden units", limits["max_hidden"]),
        )
        if cap
    ]
    if caps:
        notes.append(
            f"Our baselines were cut to {', '.join(caps)}, so they fall short of their best."
        )
    if not limits["tune"]:
        notes.append("Baselines without published settings were not tuned.")
    if limits["slow_minutes"] is not None:
        notes.append(
            f"A baseline estimated at over {limits['slow_minutes']} minutes a run got "
            f"{limits['slow_runs']} runs, and at most as many splits."
        )
    if plan.config["pending"]:
        notes.append("The preset's `pending` lists the jobs that have not been run.")
    return notes
