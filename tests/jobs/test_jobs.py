import shutil
from dataclasses import replace

import numpy as np
import pytest

from gnaslib.data.readers import load_dataset
from gnaslib.errors import GnasError
from gnaslib.experiments.plan import STRATEGIES, Plan
from gnaslib.jobs import evaluate as evaluating
from gnaslib.jobs import journalled
from gnaslib.jobs import search as searching
from gnaslib.jobs.datasets import describe
from gnaslib.jobs.evaluate import evaluate
from gnaslib.jobs.fits import measure_fit
from gnaslib.jobs.search import search
from gnaslib.reporting.tables import fit_ablations, fit_scores, readings
from gnaslib.search.trial import run_trial
from tests.conftest import TINY

NAME = "synthetic_homophilous"
DATASET = load_dataset(NAME)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def carry_out(plan, goal, dataset=DATASET, threads=1):
    """Run a job and its ancestors, and return its entries without their times."""
    for job in goal.lineage():
        if job.folder == "datasets" and not plan.is_finished(job):
            describe(plan, job, dataset)
        elif not plan.is_finished(job):
            {"searches": search, "evaluations": evaluate, "fits": measure_fit}[job.folder](
                plan, job, dataset, threads
            )
    return [entry | {"seconds": 0} for entry in plan.read(goal).entries]


def test_scrambling_the_test_labels_changes_no_choice():
    plan = Plan(
        "demo", TINY | {"baselines": {"tune": True, "max_epochs": 2}, "evaluation": {"runs": 1}}
    )
    goals = plan.block_search(), plan.architecture_search(NAME, "public")
    goals += plan.winner(NAME, "public"), plan.baselines(NAME, "public")
    labels, test = DATASET.labels.copy(), DATASET.split("public").test
    labels[test] = np.random.default_rng(0).permutation(labels[test])

    honest = [entry for goal in goals for entry in carry_out(plan, goal)]
    shutil.rmtree(plan.folder)
    scrambled = [
        entry for goal in goals for entry in carry_out(plan, goal, replace(DATASET, labels=labels))
    ]

    def column(entries, key):
        return [entry.pop(key, None) for entry in entries]

    assert column(honest, "test_accuracy") != column(scrambled, "test_accuracy")
    assert column(honest, "key") != column(scrambled, "key")  # it hashes the data
    assert honest == scrambled


def test_a_search_goes_on_past_candidates_that_diverge():
    plan = Plan(
        "demo",
        TINY
        | {"search": {"blocks": 20}, "training": {"public": {"learning_rate": 3000, "epochs": 6}}},
    )
    trials = carry_out(plan, plan.block_search())
    assert len(trials) == 20 and 0 < sum("failed" in trial for trial in trials) < 20


def test_changed_data_is_never_mixed_with_stored_results():
    plan = Plan("demo", TINY)
    carry_out(plan, plan.block_search())
    other = replace(DATASET, labels=DATASET.labels[::-1])
    with pytest.raises(GnasError, match="files differ from those behind"):
        carry_out(plan, plan.architecture_search(NAME, "public"), other)


def test_more_runs_train_only_the_new_ones(monkeypatch):
    plan, more = Plan("demo", TINY), Plan("demo", TINY | {"evaluation": {"runs": 3}})
    before, trained, train = (
        carry_out(plan, plan.winner(NAME, "public")),
        [],
        evaluating.train_and_test,
    )
    monkeypatch.setattr(
        evaluating, "train_and_test", lambda *call: trained.append(call) or train(*call)
    )
    after = carry_out(more, more.winner(NAME, "public"))
    assert (after[:2], len(after), len(trained)) == (before, 3, 1)


@pytest.mark.parametrize("order", [STRATEGIES, STRATEGIES[::-1]])
def test_a_search_borrows_its_random_opening_and_ends_as_it_would_alone(monkeypatch, order):
    plan, trained, train = Plan("demo", TINY | {"figure5": {"candidates": 10}}), [], run_trial
    jobs = [plan.progressions(strategy)[0] for strategy in order]
    monkeypatch.setattr(searching, "run_trial", lambda *call: trained.append(call) or train(*call))
    alone = []
    for job in jobs:
        alone.append(carry_out(plan, job))
        shutil.rmtree(plan.folder)
    trainings_alone = len(trained)
    carry_out(plan, plan.block_search())  # another seed, which must lend nothing
    trained.clear()
    assert [carry_out(plan, job) for job in jobs] == alone
    assert len(trained) == trainings_alone - 2 * 4


def test_cores_become_threads_when_memory_is_short(monkeypatch):
    job = Plan("paper").architecture_search("PubMed", "full")
    each = journalled.estimate(job).worker_mb
    for megabytes, workers, threads in ((1e6, 8, 1), (2.5 * each, 2, 4), (1, 1, 8)):
        monkeypatch.setattr(journalled, "available_mb", lambda megabytes=megabytes: megabytes)
        count, runtime = journalled.share_threads(job, 8, trainings=32)
        assert (count, runtime.threads) == (workers, threads)


def test_both_stages_and_an_evaluation_run_on_the_pyg_back_end():
    plan = Plan("demo", TINY | {"backend": "pyg"})
    assert [run["model"] for run in carry_out(plan, plan.smoothing())] == [
        "GCN",
        "GCNII",
        "DeepGNAS",
    ]


def test_one_core_in_this_process_gives_the_tables_of_two_in_others(tiny_run):
    from gnaslib.reporting.tables import ablations, table4, table5, table6

    plan = Plan("demo", TINY)
    for job in plan.paper_jobs.values():
        carry_out(plan, job)
    for table in (table4, table5, table6, ablations):
        stem = plan.output_folder / "tables" / table.__name__.rsplit(".")[-1]
        table.build(plan).write(stem)
        assert (
            stem.with_suffix(".csv").read_bytes()
            == (tiny_run / stem).with_suffix(".csv").read_bytes()
        )


def test_each_other_reading_changes_what_is_trained():
    plan = Plan("demo", TINY | {"ablations": TINY["ablations"] | {"reading_candidates": 4}})
    runs = {name: carry_out(plan, job) for name, job in plan.readings(NAME, "full").items()}
    assert len({entries[0]["key"] for entries in runs.values()}) == 4
    for job in plan.readings(NAME, "public").values():
        carry_out(plan, job)
    assert readings.build(plan).cells["source"].value_counts()["measured"] == 6


def test_fit_is_measured_and_its_studies_see_no_test_label(ticking_clock, short_trainings):
    rows = [{"dataset": NAME, "runs": 1, "seconds": 15}]
    plan = Plan("demo", TINY | {"fits": {"tests": rows, "studies": rows}})
    labels, test = DATASET.labels.copy(), DATASET.split("public").test
    labels[test] = (labels[test] + 1) % 4
    for job in plan.fits.jobs():
        carry_out(plan, job, replace(DATASET, labels=labels))
    tested = fit_scores.build(plan).cells.set_index("model")["mean"]
    held_back = fit_ablations.build(plan).cells.query("figure.str.startswith('ensemble')")["mean"]
    assert tested["Ensemble"] < 25 and len(held_back) == 4 and held_back.min() > 50
