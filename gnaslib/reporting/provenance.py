"""What each record cost, and the code, data and hardware behind it."""

import pandas as pd

from gnaslib.experiments.plan import Plan
from gnaslib.records import Json
from gnaslib.reporting.table import markdown_table


def build(plan: Plan) -> str:
    origins: list[Json] = []
    rows, seconds = [], 0.0
    for job in plan.paper_jobs.values():
        header = plan.read(job).header
        origins += [origin for origin in header["origins"] if origin not in origins]
        seconds += header.get("seconds", 0)
        rows.append(
            {
                "Record": f"`{job.path}`",
                "Entries": header["entries"],
                "Core-minutes": f"{header.get('seconds', 0) / 60:.1f}",
                "Data hash": header["data"],
                "Origin": ", ".join(str(origins.index(origin) + 1) for origin in header["origins"]),
            }
        )
    numbered = pd.DataFrame([{"Origin": n, **origin} for n, origin in enumerate(origins, 1)])
    summary = (
        f"{len(rows)} records, with {seconds / 3600:.2f} core-hours of training. "
        "The first line of each holds all its settings and its seed. "
        "`source` is a hash of the code that computed it."
    )
    parts = ["# Provenance", summary, markdown_table(numbered), markdown_table(pd.DataFrame(rows))]
    return "\n\n".join(parts) + "\n"
