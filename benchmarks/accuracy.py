"""Do our baselines reach their published accuracy on Cora's public split?"""

from collections.abc import Iterator
from functools import partial

from gnaslib.data.readers import load_dataset
from gnaslib.engine.model import Runtime
from gnaslib.experiments.plan import Plan
from gnaslib.jobs.evaluate import baseline_runs
from gnaslib.records import Json
from gnaslib.reporting.quoted import quote
from gnaslib.reporting.scores import score
from gnaslib.search.workers import start_workers
from gnaslib.training.final import train_and_test


def baselines() -> Iterator[Json]:
    """The very runs that table 4 has for these methods."""
    settings = Plan("paper").baselines("Cora", "public").settings
    with start_workers(partial(train_and_test, load_dataset("Cora"), Runtime()), 2) as workers:
        for method in ("GCN", "GAT", "APPNP", "GCNII"):
            runs = baseline_runs(settings, method, 0, settings["methods"][method]["runs"])
            for ticket, (_, run) in enumerate(runs):
                workers.submit(ticket, run)
            measured = score([workers.next_finished()[1]["test_accuracy"] for _ in runs])
            published = quote("public", method, "Cora").mean
            yield {
                "Method": method,
                "Published (quoted)": published,
                "Our test mean": str(measured),
            }
