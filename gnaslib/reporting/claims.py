"""The paper's claims, each against our evidence."""

import math
from collections.abc import Callable, Sequence

import pandas as pd

from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import ranking
from gnaslib.experiments.studies import BEST_BLOCK, WINNER
from gnaslib.reporting.depths import depth_scores
from gnaslib.reporting.labels import (
    KIND_TITLES,
    PROTOCOL_TITLES,
    STRATEGY_TITLES,
    caveats,
    is_synthetic,
    title,
)
from gnaslib.reporting.quoted import quote, quoted_methods
from gnaslib.reporting.scores import Score, clean_score, models_in, score
from gnaslib.reporting.table import markdown_table
from gnaslib.reporting.verdicts import FAILS, HOLDS, RULE, UNDECIDED, UNKNOWN, Claim, Evidence

CITATION, WEBKB = ("Cora", "CiteSeer", "PubMed"), ("cornell_2021", "texas", "wisconsin")
TRANSFER = ("CS", "Physics", "Computers", "Photo")
CLOSE = -1.0  # points: how far behind still counts as level
Rivals = Callable[[Plan, str, str], dict[str, Score]]


def trained_baselines(plan: Plan, dataset: str, protocol: str) -> dict[str, Score]:
    if plan.is_pending(job := plan.baselines(dataset, protocol)):
        # Quotes can refute a claim meanwhile, but table 5's are ten-split means and not split 0.
        stand_ins = [] if protocol == "full" else quoted_methods(protocol)
        rivals = [method for method in stand_ins if method in job.settings["methods"]]
        return {"baselines": UNKNOWN} | _quotes(dataset, protocol, rivals)
    record = plan.read(job)
    return {method: clean_score(record, method) for method in models_in(record)}


def _quotes(dataset: str, protocol: str, methods: list[str]) -> dict[str, Score]:
    means = {method: quote(protocol, method, dataset).mean for method in methods}
    return {f"{method} (quoted)": Score(mean, 0) for method, mean in means.items() if mean}


def all_methods(plan: Plan, dataset: str, protocol: str) -> dict[str, Score]:
    """Our baselines, and the paper's figures for those that we do not train."""
    trained = trained_baselines(plan, dataset, protocol)
    others = [method for method in quoted_methods(protocol) if method not in (*trained, WINNER)]
    return trained | _quotes(dataset, protocol, others)


def reported(plan: Plan, dataset: str, protocol: str) -> dict[str, Score]:
    return _quotes(dataset, protocol, [WINNER])


def against(
    plan: Plan, rivals: Rivals, protocol: str, datasets: Sequence[str]
) -> list[list[Evidence]]:
    """A row for each dataset. A run on synthetic graphs alone lets them stand in."""
    if all(map(is_synthetic, plan.datasets())):
        datasets = plan.datasets(protocol)
    rows = []
    for dataset in datasets:
        where, evidence = f"{title(dataset)}, {PROTOCOL_TITLES[protocol]}", []
        if dataset in plan.datasets(protocol) and not plan.is_pending(
            plan.winner(dataset, protocol)
        ):
            ours = clean_score(plan.read(plan.winner(dataset, protocol)), WINNER)
            for name, theirs in rivals(plan, dataset, protocol).items():
                evidence.append(Evidence(where, str(ours), f"{name}: {theirs}", ours - theirs))
            evidence = evidence or [Evidence(where, str(ours), "not in the paper")]
        rows.append(evidence or [Evidence(where)])
    return rows


def diversity(plan: Plan) -> list[Evidence]:
    if not plan.studies_source or plan.is_pending(plan.depths()):
        return [Evidence(title(plan.source))]
    deepest = {family: max(scores.items()) for family, scores in depth_scores(plan).items()}
    depth, ours = deepest.pop(BEST_BLOCK)
    where = f"{title(plan.source)}, {depth} layers"
    return [
        Evidence(where, str(ours), f"{layers} {KIND_TITLES[kind]} layers: {theirs}", ours - theirs)
        for kind, (layers, theirs) in deepest.items()
    ]


def dqn_against_random(plan: Plan, strategy: str) -> list[Evidence]:
    searches = [*plan.progressions(strategy), *plan.progressions("random")]
    if not plan.studies_source or any(map(plan.is_pending, searches)):
        return [Evidence(title(plan.source))]
    ours, theirs = (
        [ranking(plan.read(job))[0]["reward"] for job in plan.progressions(name)]
        for name in (strategy, "random")
    )
    paired = score([dqn - random for dqn, random in zip(ours, theirs, strict=True)])
    where = f"{title(plan.source)}, best validation of {plan.config['figure5']['candidates']}"
    return [Evidence(where, str(score(ours)), f"random search: {score(theirs)}", paired)]


def claims(plan: Plan) -> list[Claim]:
    transferred = [dataset for dataset in CITATION if dataset != plan.source]
    best_on = (
        plan.datasets("public") if all(map(is_synthetic, plan.datasets())) else ["Cora", "PubMed"]
    )
    tables = {"public": CITATION, "full": CITATION + WEBKB, "random": TRANSFER}
    return [
        *(
            Claim(
                f"Best on {title(dataset)}",
                "With the public split, DeepGNAS beats every other method (section 4.2).",
                0,
                against(plan, all_methods, "public", [dataset]),
            )
            for dataset in best_on
        ),
        Claim(
            "Best in full supervision",
            "DeepGNAS beats the baselines on all six datasets of table 5 (section 4.3).",
            0,
            against(plan, trained_baselines, "full", tables["full"]),
        ),
        Claim(
            "Gains of 14 points on WebKB",
            "DeepGNAS leads every baseline by over 14 points on each web graph (section 4.3).",
            14,
            against(plan, trained_baselines, "full", WEBKB),
        ),
        Claim(
            "Blocks transfer",
            "Blocks found on one graph give competitive models on others (section 4.2). We read "
            "that as within one point of every baseline.",
            CLOSE,
            against(plan, trained_baselines, "public", transferred)
            + against(plan, trained_baselines, "full", [*transferred, *WEBKB]),
        ),
        Claim(
            "Architectures transfer",
            "With no new search, one architecture is best on four other graphs (section 4.4).",
            0,
            against(plan, trained_baselines, "random", TRANSFER),
        ),
        Claim(
            "Diversity helps at depth",
            "The best block beats chains of any one layer kind in deep models (section 4.5).",
            0,
            [diversity(plan)],
        ),
        *(
            Claim(
                f"{STRATEGY_TITLES[strategy]}, beats random search",
                "The agent finds better blocks than random search on one budget (section 4.5). "
                "Both start from the same random candidates, so the difference is paired by seed.",
                0,
                [dqn_against_random(plan, strategy)],
            )
            for strategy in ("dqn_printed", "dqn_unbiased")
        ),
        Claim(
            "The reported accuracies reproduce",
            "Our test scores come within a point of the paper's for DeepGNAS (tables 4 to 6).",
            CLOSE,
            [row for pair in tables.items() for row in against(plan, reported, *pair)],
        ),
    ]


def build(plan: Plan) -> str:
    audited = claims(plan)
    summary = pd.DataFrame(
        [(claim.title, claim.verdict()) for claim in audited], columns=["Claim", "Verdict"]
    )
    parts = [f"# The paper's claims, on the preset `{plan.preset}`", *caveats(plan)]
    parts += [markdown_table(summary), f"## The rule\n\n{RULE.strip()}", *map(_section, audited)]
    return "\n\n".join(parts) + "\n"


def _section(claim: Claim) -> str:
    readings = {HOLDS: "supports", FAILS: "contradicts", UNDECIDED: "open"}
    rows = [
        {
            "Where": row.where,
            "Ours": row.ours,
            "Against": row.rival,
            "Difference": "" if math.isnan(row.difference.mean) else str(row.difference),
            "Reading": readings[row.verdict(claim.threshold)],
        }
        for row in claim.rows()
    ]
    heading = f"## {claim.title}: {claim.verdict()}"
    statement = f"{claim.statement} Threshold: {claim.threshold:g}."
    return "\n\n".join([heading, statement, markdown_table(pd.DataFrame(rows))])
