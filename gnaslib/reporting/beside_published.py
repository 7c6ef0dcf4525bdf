"""A run's measured scores beside those that the project has published."""

import pandas as pd

from gnaslib.experiments.artefacts import PUBLISHED, available
from gnaslib.experiments.plan import Plan
from gnaslib.files import ROOT
from gnaslib.reporting.cells import KEY
from gnaslib.reporting.labels import caveats
from gnaslib.reporting.table import markdown_table
from gnaslib.reporting.tables import table4, table5, table6

TABLES = {"table4": table4.build, "table5": table5.build, "table6": table6.build}
KEYS = ["dataset", "method", "figure"]


def build(plan: Plan) -> str:
    parts = [f"# The preset `{plan.preset}` beside the published run", KEY, *caveats(plan)]
    for name in available(plan, TABLES):
        table = TABLES[name](plan)
        published = pd.read_csv(ROOT / "results" / PUBLISHED / "tables" / f"{name}.csv")
        ours, theirs = (cells[cells["source"] == "measured"] for cells in (table.cells, published))
        both = ours.merge(theirs, "left", KEYS, suffixes=("", "_published"))
        differences = both["mean"] - both["mean_published"]
        shown = both[KEYS].rename(columns=str.capitalize)
        shown["This run"], shown["Published"] = both["text"], both["text_published"].fillna("none")
        shown["Difference"] = differences.map("{:+.1f}".format).where(differences.notna(), "")
        parts += [f"## {table.title}", markdown_table(shown)]
    return "\n\n".join(parts) + "\n"
