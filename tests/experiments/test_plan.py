import tomllib
from pathlib import Path

import pytest

from gnaslib.errors import GnasError
from gnaslib.experiments.artefacts import ARTEFACTS
from gnaslib.experiments.config import load_config, preset_names, read_yaml
from gnaslib.experiments.cost import estimate
from gnaslib.experiments.plan import Plan
from gnaslib.files import ROOT

PAPER = Plan("paper")


def changed(**overrides):
    jobs = Plan("paper", overrides).paper_jobs
    return {job.label for name, job in jobs.items() if name not in PAPER.jobs}


def labelled(*words):
    return {
        job.label for job in PAPER.paper_jobs.values() if any(word in job.label for word in words)
    }


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"datsets": ["Cora"]}, "Unknown config key 'datsets'. Did you mean 'datasets'"),
        ({"search": {"zzz": 1}}, "Unknown config key 'search.zzz'. Use one of: source"),
        ({"datasets": ["Kora"]}, "Unknown dataset 'Kora'. Use one of: Cora"),
        ({"datasets": "Cora"}, "datasets is wrong"),
        ({"datasets": []}, "datasets is wrong"),
        ({"search": {"lag": 0}}, "search.lag is wrong"),
        ({"search": {"blocks": "many"}}, "search.blocks is wrong"),
        ({"model": {"alpha": "nan"}}, "model.alpha is wrong"),
        ({"search": {"source": "texas"}}, "no public split"),
    ],
)
def test_a_bad_setting_is_named(overrides, message):
    with pytest.raises(GnasError, match=message):
        load_config("paper", overrides)


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(GnasError, match="demo, literal, paper, published, quick"):
        Plan("fast")


def test_equal_settings_give_equal_names_however_they_are_written():
    written = {
        "search": {"blocks": "1500", "early_stopping": "true", "source": "cora"},
        "agent": {"gamma": 1},
    }
    assert (
        changed(**written, threads=3, training={"full": {"linear_weight_decay": "4e-5"}}) == set()
    )
    assert changed(datasets=["TEXAS", "cora"]) == set()


def test_a_setting_renames_just_the_results_that_depend_on_it():
    assert changed(figure4={"runs": 4}) == {"Cora-public-depths"}
    assert changed(figure5={"candidates": 10}) == labelled("progression")
    assert changed(baselines={"max_epochs": 5}) == labelled("baselines")
    assert changed(training={"random": {"epochs": 5}}) == labelled("random-winner")
    assert changed(search={"architectures_on": {"pubmed": 5}}) == labelled("PubMed-") - labelled(
        "baselines"
    )
    untouched = labelled("baselines") | set(PAPER.datasets())
    assert changed(search={"lag": 1}) == labelled("") - untouched
    assert changed(search={"blocks": 10}) == labelled("") - untouched - labelled("progression")


def test_literal_is_paper_without_early_stopping():
    assert (
        Plan("literal").jobs.keys()
        == Plan("paper", {"search": {"early_stopping": False}}).jobs.keys()
    )


def test_a_subset_has_a_folder_of_its_own_for_tables():
    assert PAPER.output_folder == Path("results/paper")
    assert Plan("paper", {"datasets": ["texas", "cora"]}).output_folder == Path(
        "results/paper/subsets/Cora+texas"
    )


@pytest.mark.parametrize("preset", preset_names())
def test_every_preset_plans_what_its_artefacts_read(preset):
    plan = Plan(preset, {"pending": [], "ablations": {"reading_candidates": 5}})
    missing = [name for name, needs in ARTEFACTS.items() if needs(plan) is None]
    assert missing == {"quick": ["table6"], "published": ["beside_published"]}.get(preset, [])
    read = [job for needs in ARTEFACTS.values() for job in needs(plan) or []]
    assert {needed.name for job in read for needed in job.lineage()} == set(plan.jobs)


def test_estimates_grow_with_the_dataset_and_the_workers():
    small, large = (
        estimate(PAPER.architecture_search(name, "full")) for name in ("texas", "PubMed")
    )
    assert large.core_seconds > 10 * small.core_seconds
    assert large.memory_mb(8) > small.memory_mb(8) > 4 * small.memory_mb(1)


def test_published_gives_only_slow_baselines_fewer_runs():
    methods = Plan("published").baselines("PubMed", "public").settings["methods"]
    assert (len(methods["GCN"]["runs"]), len(methods["GCNII†"]["runs"])) == (10, 3)


def test_every_dependency_is_pinned_and_in_the_jobs_environment():
    def names(requirements):
        return {line.split("[")[0].split(">")[0].split("=")[0].lower() for line in requirements}

    needed = names(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    assert needed <= names((ROOT / "requirements.txt").read_text().splitlines())
    for_jobs = names(read_yaml(ROOT / "workflow/envs/gnas.yaml")["dependencies"][-1]["pip"])
    assert for_jobs == {name for name in needed if not name.startswith("snakemake")}
