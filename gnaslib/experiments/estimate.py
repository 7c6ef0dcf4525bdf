"""Tell the user what a plan will cost before it starts."""

from tabulate import tabulate

from gnaslib.experiments.cost import estimate
from gnaslib.experiments.job import Job


def estimate_table(pending: list[Job], threads: int) -> str:
    if not pending:
        return "Every search and evaluation is finished."
    rows = []
    for dataset in [*sorted({job.dataset for job in pending}), None]:
        costs = [estimate(job) for job in pending if dataset in (job.dataset, None)]
        hours = sum(cost.core_seconds for cost in costs) / 3600
        gigabytes = max(cost.memory_mb(threads) for cost in costs) / 1000
        rows.append((dataset or "All", len(costs), hours, gigabytes))
    headers = ("Dataset", "Jobs left", "Core-hours", f"Peak GB, {threads}-core job")
    table = tabulate(rows, headers, floatfmt=("", "", ".2f", ".1f"))
    return f"Estimate, within a factor of about two:\n{table}"
