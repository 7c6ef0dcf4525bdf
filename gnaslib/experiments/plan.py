"""The paper's experiments as Jobs, for one config."""

from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from gnaslib.data.catalog import CATALOG, PROTOCOLS, SIXTY, lookup
from gnaslib.errors import GnasError
from gnaslib.experiments.baselines import baseline_options, baseline_settings
from gnaslib.experiments.config import load_config
from gnaslib.experiments.cost import baseline_run_seconds
from gnaslib.experiments.fits import FitPlan
from gnaslib.experiments.job import Job
from gnaslib.records import Json, Record

STRATEGIES = ("dqn_printed", "dqn_unbiased", "random")
# Other readings of the paper, as changes to a stage two.
READINGS: dict[str, Json] = {
    "ours": {},
    "mean": {"mean_output": True},
    "decay": {"recipe": {"linear_weight_decay": 5e-4}},
    "sixty": {"protocol": SIXTY},
}


class Plan:
    def __init__(self, preset: str, overrides: Json | None = None) -> None:
        self.preset, self.config = preset, load_config(preset, overrides)
        self.folder = Path("results", preset)
        self.source: str = self.config["search"]["source"]
        self.strategy = f"dqn_{self.config['search']['reward']}"  # the one behind the tables
        self.fits = FitPlan(self.config, self.statistics)

    def datasets(self, protocol: str | None = None) -> list[str]:
        """The chosen datasets, or those of one table, in the catalog's order."""
        chosen = (info for info in CATALOG.values() if info.name in self.config["datasets"])
        return [info.name for info in chosen if protocol in (None, *info.protocols)]

    @property
    def ablated(self) -> list[tuple[str, str]]:
        """The dataset and protocol of each ablation. Table 6's datasets have no search."""
        chosen = (name for name in self.datasets() if name in self.config["ablations"]["datasets"])
        pairs = ((name, lookup(name).protocols[0]) for name in chosen)
        return [(name, protocol) for name, protocol in pairs if protocol != "random"]

    @property
    def studies_source(self) -> bool:
        """Figures 4 and 5 and over-smoothing run on the source, if it is among the datasets."""
        return self.source in self.datasets()

    @cached_property
    def output_folder(self) -> Path:
        """For tables and figures. Another choice of datasets must not replace the preset's."""
        if set(self.datasets()) == set(load_config(self.preset)["datasets"]):
            return self.folder
        return self.folder / "subsets" / "+".join(self.datasets())

    def read(self, job: Job) -> Record:
        return Record.read(self.folder / job.path)

    def is_finished(self, job: Job) -> bool:
        return (self.folder / job.path).exists()

    def is_pending(self, job: Job) -> bool:
        """Whether the preset leaves it out for now, or something that it builds on."""
        labels = (needed.label for needed in job.lineage())
        return any(fnmatchcase(label, left) for label in labels for left in self.config["pending"])

    @cached_property
    def jobs(self) -> dict[str, Job]:
        """Every job by name, parents first."""
        return self.paper_jobs | self._with_parents(self.fits.jobs())

    @cached_property
    def paper_jobs(self) -> dict[str, Job]:
        """Those behind the target `all`."""
        wanted = [self.statistics(dataset) for dataset in self.datasets()]
        for protocol in PROTOCOLS:
            for dataset in self.datasets(protocol):
                wanted += [self.winner(dataset, protocol), self.baselines(dataset, protocol)]
        for pair in self.ablated:
            wanted += [self.winner(*pair, strategy) for strategy in STRATEGIES]
            wanted += [
                self.components(*pair),
                self.selection(*pair),
                *self.readings(*pair).values(),
            ]
        if self.studies_source:
            wanted += [self.depths(), self.smoothing()]
            wanted += [job for strategy in STRATEGIES for job in self.progressions(strategy)]
        return self._with_parents(wanted)

    def _with_parents(self, goals: list[Job]) -> dict[str, Job]:
        return {
            job.name: job for goal in goals for job in goal.lineage() if not self.is_pending(job)
        }

    def job(self, name: str) -> Job:
        if name not in self.jobs:
            raise GnasError(
                f"The preset '{self.preset}' has no job {name}: its settings have changed. "
                "Run the workflow again."
            )
        return self.jobs[name]

    def statistics(self, dataset: str) -> Job:
        return Job("datasets", dataset, dataset)

    def block_search(self) -> Job:
        """Stage one."""
        return self._block_search("blocks", self.strategy, self.config["search"]["blocks"], 0)

    def progressions(self, strategy: str) -> list[Job]:
        """Figure 5's searches. They are their own: stage one explores for as long as they last."""
        budget, seeds = self.config["figure5"]["candidates"], self.config["figure5"]["seeds"]
        return [
            self._block_search(f"progression{repeat}", strategy, budget, repeat)
            for repeat in range(1, seeds + 1)
        ]

    def architecture_search(self, dataset: str, protocol: str, strategy: str | None = None) -> Job:
        """Stage two. Table 6 has none of its own, and takes the source's from table 5."""
        if protocol == "random":
            dataset, protocol = self.source, "full"
        search = self.config["search"]
        settings = {key: search[key] for key in ("pool", "dropouts", "alphas")} | {
            "stage": 2,
            "budget": search["architectures_on"].get(dataset, search["architectures"]),
            "seed": self.config["seed"],
        }
        strategy, pool = strategy or self.strategy, self.block_search()
        return self._search("architectures", dataset, protocol, strategy, settings, pool=pool)

    def winner(self, dataset: str, protocol: str, strategy: str | None = None) -> Job:
        """The best architecture of a stage two, retrained."""
        search = self.architecture_search(dataset, protocol, strategy)
        label = f"winner_{search.settings['strategy']}"
        return self._retraining(label, "winner", dataset, protocol, self._runs(protocol), search)

    def components(self, dataset: str, protocol: str) -> Job:
        """The winner, retrained without each of its three devices against over-smoothing."""
        search = self.architecture_search(dataset, protocol)
        runs = _seeds(self.config["evaluation"]["runs"])
        return self._retraining("components", "components", dataset, protocol, runs, search)

    def selection(self, dataset: str, protocol: str) -> Job:
        """Candidates from across a search's ranks, retrained."""
        search, ablations = self.architecture_search(dataset, protocol), self.config["ablations"]
        runs, more = _seeds(ablations["runs"]), {"candidates": ablations["candidates"]}
        return self._retraining("selection", "selection", dataset, protocol, runs, search, more)

    def readings(self, dataset: str, protocol: str) -> dict[str, Job]:
        """For each of READINGS, the winner of a short random stage two."""
        search, winners = self.architecture_search(dataset, protocol, "random"), {}
        if not (budget := self.config["ablations"]["reading_candidates"]):
            return {}
        for name, changes in READINGS.items():
            if "protocol" in changes and protocol == "public":  # the paper names that split
                continue
            settings = search.settings | changes | {"budget": budget}
            settings["recipe"] = search.settings["recipe"] | changes.get("recipe", {})
            label = f"{dataset}-{protocol}-reading_{name}"
            short = Job("searches", label, dataset, settings, search.parents)
            more = {key: settings[key] for key in ("protocol", "recipe")}
            runs = _seeds(self.config["evaluation"]["runs"])
            label = f"reading_{name}_winner"
            winners[name] = self._retraining(label, "winner", dataset, protocol, runs, short, more)
        return winners

    def depths(self) -> Job:
        """Figure 4."""
        figure, search = self.config["figure4"], self.block_search()
        runs, more = _seeds(figure["runs"]), {"depths": figure["depths"]}
        return self._retraining("depths", "depths", self.source, "public", runs, search, more)

    def smoothing(self) -> Job:
        search = self.architecture_search(self.source, "public")
        runs = _seeds(self.config["ablations"]["runs"])
        # Without identity mapping, the search's decay would wipe out a plain GCN's weights.
        more = {"recipe_changes": {"GCN": {"graph_weight_decay": 5e-4}}}
        return self._retraining("smoothing", "smoothing", self.source, "public", runs, search, more)

    def baselines(self, dataset: str, protocol: str) -> Job:
        limits, methods = self.config["baselines"], {}
        for method, options in baseline_options(dataset, protocol, limits).items():
            minutes = max(baseline_run_seconds(dataset, option) for option in options) / 60
            slow = limits["slow_minutes"] is not None and minutes > limits["slow_minutes"]
            runs = self._runs(protocol, limits["slow_runs"] if slow else None)
            methods[method] = {"options": options, "runs": runs}
        settings = baseline_settings(methods) | {"seed": self.config["seed"]}
        return self._job("evaluations", "baselines", dataset, protocol, settings)

    def _runs(self, protocol: str, most: int | None = None) -> list[list[int]]:
        """The split and repeat of each run behind a table's cell."""
        runs, splits = (
            min(n, most or n) for n in map(self.config["evaluation"].get, ("runs", "splits"))
        )
        if protocol == "random":
            return [[split, 0] for split in range(runs)]
        return _seeds(runs) + [
            [split, 0] for split in range(1, splits if protocol == "full" else 1)
        ]

    def _block_search(self, label: str, strategy: str, budget: int, repeat: int) -> Job:
        settings = {key: self.config["model"][key] for key in ("dropout", "alpha")}
        settings |= {"stage": 1, "budget": budget, "seed": self.config["seed"], "repeat": repeat}
        return self._search(label, self.source, "public", strategy, settings)

    def _search(
        self, label: str, dataset: str, protocol: str, strategy: str, settings: Json, **parents: Job
    ) -> Job:
        settings = settings | {
            "strategy": strategy,
            "agent": None if strategy == "random" else self.config["agent"],
            "recipe": self.config["training"][protocol],
            **{key: self.config["model"][key] for key in ("hidden", "lambda")},
            **{key: self.config["search"][key] for key in ("lag", "early_stopping")},
        }
        return self._job("searches", f"{label}_{strategy}", dataset, protocol, settings, **parents)

    def _retraining(
        self,
        label: str,
        study: str,
        dataset: str,
        protocol: str,
        runs: list[list[int]],
        search: Job,
        more: Json | None = None,
    ) -> Job:
        recipe, seed = self.config["training"][protocol], self.config["seed"]
        settings = {"study": study, "seed": seed, "runs": runs, "recipe": recipe, **(more or {})}
        return self._job("evaluations", label, dataset, protocol, settings, search=search)

    def _job(
        self, folder: str, label: str, dataset: str, protocol: str, settings: Json, **parents: Job
    ) -> Job:
        device = self.config["device"]
        backend = self.config["backend"] if device == "cpu" else "pyg"
        settings = {"protocol": protocol, "device": device, "backend": backend, **settings}
        parents = {"data": self.statistics(dataset), **parents}
        return Job(folder, f"{dataset}-{protocol}-{label}", dataset, settings, parents)


def _seeds(count: int) -> list[list[int]]:
    """Runs on split 0, where the search ran."""
    return [[0, repeat] for repeat in range(count)]
