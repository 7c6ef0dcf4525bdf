import re
import shutil
import subprocess

import pandas as pd
import pytest

from gnaslib.experiments.artefacts import TABLES as ALL_TABLES
from gnaslib.experiments.artefacts import available, records_of
from gnaslib.experiments.plan import Plan
from gnaslib.records import Record
from gnaslib.reporting import beside_published, claims
from gnaslib.reporting.quoted import Quote, quote
from gnaslib.reporting.scores import Score, on_first_split, score
from gnaslib.reporting.tables import table4
from gnaslib.reporting.verdicts import Claim, Evidence
from tests.conftest import TINY

PLAN, NAME = Plan("demo", TINY), "synthetic_homophilous"
TABLES = available(PLAN, ALL_TABLES)


def set_test_accuracy(job, value):
    record = PLAN.read(job)
    runs = [run | {"test_accuracy": value, "test_nodes": 1000} for run in record.entries]
    Record(record.header, runs).write(PLAN.folder / job.path)


@pytest.mark.parametrize(
    ("ours", "verdict"), [(0.9, "holds"), (0.7, "does not hold"), (0.8, "undecided")]
)
def test_a_cell_and_a_verdict_follow_the_result_file(finished, ours, verdict):
    set_test_accuracy(PLAN.baselines(NAME, "public"), 0.8)
    set_test_accuracy(PLAN.winner(NAME, "public"), ours)
    cell = table4.build(PLAN).cells.query("method == 'DeepGNAS' and figure == 'test'").iloc[0]
    assert cell["text"].startswith(f"{100 * ours:.1f} ± 0.0")
    assert f"## Best on Synthetic homophilous: {verdict}\n" in claims.build(PLAN)


def test_every_measured_cell_names_its_record_and_no_quoted_one_does(finished):
    for name in TABLES:
        cells = pd.read_csv(PLAN.output_folder / "tables" / f"{name}.csv")
        measured = cells["source"] == "measured"
        assert all((PLAN.folder / path).exists() for path in cells["record"][measured])
        assert cells["record"][~measured].isna().all() and cells["text"].notna().all()
        assert cells["dataset"].str.startswith("Synthetic").all()


def test_a_pending_job_leaves_a_gap_and_no_verdict(finished):
    set_test_accuracy(PLAN.baselines(NAME, "public"), 0.8)
    set_test_accuracy(PLAN.winner(NAME, "public"), 1.0)
    assert "Best on Synthetic homophilous: holds" in claims.build(PLAN)
    plan = Plan("demo", TINY | {"pending": ["*-public-baselines", "*-full-architectures*"]})
    assert "Best on Synthetic homophilous: undecided" in claims.build(plan)
    assert set(table4.build(plan).cells.query("source == 'measured'")["method"]) == {"DeepGNAS"}
    assert plan.is_pending(plan.winner(NAME, "random")) and records_of(plan, "figure3") is None
    assert plan.winner(NAME, "full").name not in plan.jobs


def test_a_run_is_set_beside_the_published_one(finished, monkeypatch):
    set_test_accuracy(PLAN.winner(NAME, "public"), 0.8)
    table4.build(PLAN).write(stem := PLAN.output_folder / "tables/table4")
    shutil.copytree(stem.parent, "results/published/tables")
    set_test_accuracy(PLAN.winner(NAME, "public"), 0.825)
    monkeypatch.setattr(beside_published, "ROOT", finished)
    assert re.search(
        r"DeepGNAS +\| test +\| 82.5 .*\| 80.0 .*\| \+2.5", beside_published.build(PLAN)
    )


def test_intervals():
    assert score([0.80, 0.82, 0.84]).interval == pytest.approx(4.303 * 2 / 3**0.5, abs=0.01)
    runs = [{"split": 0, "test_accuracy": 34 / 37, "test_nodes": 37}] * 10
    assert on_first_split(runs).interval == pytest.approx(10.0, abs=0.1)
    assert on_first_split([run | {"test_nodes": 1000} for run in runs]).interval < 1e-9
    assert str(score([0.5])) == "50.0"


def test_a_claim_needs_all_its_evidence_and_falls_to_any():
    ahead, behind, close = (Evidence("x", difference=Score(mean, 1)) for mean in (2, -2, 0.5))
    for rows, verdict in (
        ([[ahead], [ahead]], "holds"),
        ([[ahead, close]], "undecided"),
        ([[ahead], [Evidence("not run")]], "undecided"),
        ([[ahead], [close, behind]], "does not hold"),
        ([], "undecided"),
    ):
        assert Claim("", "", 0, rows).verdict() == verdict
    assert Claim("", "", 14, [[ahead]]).verdict() == "does not hold"


def test_quoted_cells_say_why_they_are_empty():
    assert quote("public", "DeepGNAS", "Cora") == Quote("85.6 (28)", 85.6, 28)
    assert quote("random", "GAT", "CS").mean == 95.5
    assert quote("random", "GraphNAS", "CS") == Quote("lost from our copy")
    assert (
        quote("full", "DeepGNAS", "cornell")
        == quote("full", "SNAG", "texas")
        == Quote("not in the paper")
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_latex_tables_compile(finished):
    inputs = "".join(f"\\input{{{name}.tex}}" for name in TABLES)
    preamble = "\\documentclass{article}\\usepackage{booktabs,graphicx}"
    document = f"{preamble}\\begin{{document}}{inputs}\\end{{document}}"
    (folder := PLAN.output_folder / "tables").joinpath("all.tex").write_text(document)
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=folder, capture_output=True
    )
    assert done.returncode == 0 and b"Overfull" not in done.stdout, done.stdout
