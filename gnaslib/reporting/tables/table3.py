import pandas as pd

from gnaslib.experiments.plan import Plan
from gnaslib.reporting.labels import is_synthetic, title
from gnaslib.reporting.quoted import quoted_counts
from gnaslib.reporting.table import Table

COUNTS = ("nodes", "edges", "features", "classes")
NOTES = {
    "Cora CiteSeer PubMed cornell_2021 texas wisconsin": (
        "We count each undirected edge once, without self-loops. For the citation and WebKB graphs "
        "the paper counts the raw links, before they are made unique."
    ),
    "cornell cornell_2021": (
        "Until July 2022 Cornell's features and labels were a copy of Texas's. Cornell (2021) is "
        "that version, which the paper's time had; Cornell is the corrected one."
    ),
    "Computers Photo": "As in the paper, Computers and Photo are their largest component.",
}


def build(plan: Plan) -> Table:
    rows = []
    for dataset in plan.datasets():
        job = plan.statistics(dataset)
        if plan.is_pending(job):
            continue
        statistics, paper = plan.read(job).entries[0], quoted_counts(dataset)
        ours = {"source": "measured", "dataset": title(dataset), "record": job.path}
        theirs = {"source": "paper (quoted)", "dataset": title(dataset)}
        for index, count in enumerate(COUNTS):
            name, value = count.capitalize(), statistics[count]
            rows.append({"quantity": name, **ours, "text": f"{value:,}", "value": value})
            quoted = {"text": f"{paper[index]:,}", "value": paper[index]} if paper else {}
            rows.append({"quantity": name, **theirs, "text": "not in the paper", **quoted})
        share = statistics["homophily"]
        rows.append(
            {"quantity": "Edges within a class", **ours, "text": f"{share:.0%}", "value": share}
        )
    notes = [note for names, note in NOTES.items() if set(names.split()) & set(plan.datasets())]
    if any(map(is_synthetic, plan.datasets())):
        notes.append("The synthetic graphs are generated from a seed.")
    return Table("Table 3. The datasets", pd.DataFrame(rows), ["quantity", "source"], notes)
