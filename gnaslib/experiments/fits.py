"""The jobs that measure `gnas fit`."""

from collections.abc import Callable

from gnaslib.data.catalog import HELD_BACK, SIXTY, lookup
from gnaslib.experiments.baselines import baseline_options, baseline_settings
from gnaslib.experiments.config import PORTFOLIO, read_yaml
from gnaslib.experiments.job import Job
from gnaslib.hashing import digest
from gnaslib.records import Json

FIT_VERSION = 1  # raise it when the space, the strategy or the selection changes
FIT_STRATEGIES = ("default", "dqn", "random")
RIVALS = ("MLP", "GCN", "APPNP", "GCNII")


def protocol_of(dataset: str) -> str:
    first = lookup(dataset).protocols[0]
    return SIXTY if first == "random" else first


class FitPlan:
    def __init__(self, config: Json, statistics: Callable[[str], Job]) -> None:
        self.config, self.statistics = config, statistics

    def jobs(self) -> list[Job]:
        return [*self.tests(), *self.studies(), *self.rivals()]

    def tests(self) -> list[Job]:
        return [self._fit("test", row, "", "default") for row in self.config["fits"]["tests"]]

    def studies(self) -> list[Job]:
        """They never see a test label."""
        return [
            self._fit(f"study_{strategy}", row, HELD_BACK, strategy)
            for row in self.config["fits"]["studies"]
            for strategy in FIT_STRATEGIES
        ]

    def rivals(self) -> list[Job]:
        """Baselines with their published settings, on the studies' splits."""
        jobs = []
        for row in self.config["fits"]["studies"]:
            dataset, runs = row["dataset"], [[split, 0] for split in range(row["runs"])]
            options = baseline_options(dataset, protocol_of(dataset), self.config["baselines"])
            methods = {name: {"options": options[name], "runs": runs} for name in RIVALS}
            settings = baseline_settings(methods)
            jobs.append(self._job("evaluations", "rivals", dataset, HELD_BACK, settings))
        return jobs

    def _fit(self, label: str, row: Json, suffix: str, strategy: str) -> Job:
        version = digest(FIT_VERSION, read_yaml(PORTFOLIO))
        settings = row | {"strategy": strategy, "version": version}
        return self._job("fits", label, row["dataset"], suffix, settings)

    def _job(self, folder: str, label: str, dataset: str, suffix: str, settings: Json) -> Job:
        shared = {"seed": self.config["seed"], "device": "cpu", "backend": "fused"}
        settings = {"protocol": protocol_of(dataset) + suffix, **shared, **settings}
        parents = {"data": self.statistics(dataset)}
        return Job(folder, f"{dataset}-fit-{label}", dataset, settings, parents)
