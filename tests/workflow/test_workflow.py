import os
import re
import shutil
import subprocess
import sys

import pytest

from gnaslib.experiments import artefacts
from gnaslib.experiments.plan import Plan
from gnaslib.files import ROOT
from tests.conftest import TINY, configure, snakemake

PLAN = Plan("demo", TINY)
OUT = PLAN.output_folder
TABLES, FIGURES, PAGES = (
    artefacts.available(PLAN, names)
    for names in (artefacts.TABLES, artefacts.FIGURES, artefacts.PAGES)
)
PLOTTING = {"table", "figure", "page", "all"}


def jobs(output):
    """How often each rule runs, from Snakemake's first table of them."""
    table = output.partition("Job stats:")[2].partition("\ntotal")[0]
    return {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", table, re.M)}


def records(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.jsonl")}


def test_every_artefact_is_built_and_a_second_run_does_nothing(tiny_run):
    assert set(artefacts.ARTEFACTS) - {*TABLES, *FIGURES, *PAGES} == {"readings", *artefacts.OF_FIT}
    expected = [f"tables/{name}.{suffix}" for name in TABLES for suffix in ("csv", "md", "tex")]
    expected += [f"figures/{name}.{suffix}" for name in FIGURES for suffix in ("pdf", "png")]
    for file in [*expected, *(f"{name}.md" for name in PAGES)]:
        assert (tiny_run / OUT / file).stat().st_size > 100
    assert "Nothing to be done" in snakemake(tiny_run, "all")


def test_records_say_where_they_came_from(finished):
    for job in (PLAN.block_search(), PLAN.depths()):
        header = PLAN.read(job).header
        assert header["settings"]["seed"] == 0 and header["data"] and header["seconds"] > 0
        assert {"source", "torch", "hardware"} <= set(header["origins"][0])
    assert not any(b"/" in content for content in records(finished).values()), "a path was stored"


def test_one_figure_is_one_job_without_torch_and_the_folder_implies_the_preset(
    finished, monkeypatch
):
    configure(finished, TINY | {"preset": "quick"})
    (figure := finished / OUT / "figures/figure4.pdf").rename(earlier := finished / "earlier.pdf")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    output = snakemake(finished, OUT / "figures/figure4.pdf")
    assert jobs(output) == {"figure": 1} and figure.read_bytes() == earlier.read_bytes()
    assert "matplotlib" in output and not re.search(r"\| +(torch|numba)$", output, re.M)
    assert not (finished / "resources").exists() and not (finished / "results/quick").exists()


def test_forcing_and_deleting_spare_finished_records(finished):
    before = records(finished)
    assert set(jobs(snakemake(finished, "all", "--forceall", "--dry-run"))) == PLOTTING
    assert jobs(snakemake(finished, OUT / "tables/table3.csv", "--forceall")) == {"table": 1}
    snakemake(finished, "all", "--delete-all-output")
    assert not (finished / OUT / "claims.md").exists() and records(finished) == before


def test_a_changed_setting_reruns_just_what_depends_on_it(finished):
    configure(finished, TINY | {"figure5": {"candidates": 5, "seeds": 2}})
    counts = jobs(snakemake(finished, "all", "--dry-run"))
    assert {rule: n for rule, n in counts.items() if rule not in PLOTTING} == {
        "prepare": 1,
        "search": 3,
    }


def test_changed_plot_code_only_replots_its_figure(finished, tmp_path):
    for folder in ("config", "gnaslib", "scripts", "workflow"):
        shutil.copytree(ROOT / folder, tmp_path / "copy" / folder)
    for path in [*(tmp_path / "copy").rglob("*"), finished / "config/config.yaml"]:
        os.utime(path, (1e9, 1e9))
    dry_run = ("all", "--dry-run", "--snakefile", tmp_path / "copy/workflow/Snakefile")
    assert jobs(snakemake(finished, *dry_run)) == {}
    (tmp_path / "copy/gnaslib/reporting/figures/figure4.py").touch()
    assert jobs(snakemake(finished, *dry_run)) == {"figure": 1, "all": 1}


def test_a_subset_never_writes_the_presets_own_tables(tmp_path):
    output = snakemake(tmp_path, "all", "--dry-run", "--config", "datasets=[Cora,texas]")
    assert "results/paper/subsets/Cora+texas/tables/table5.csv" in output
    assert not re.search(
        r"results/paper/(tables|figures|claims)|results/(demo|quick)|PubMed", output
    )


def test_the_cost_is_shown_and_a_missing_dataset_fails_before_any_search(tmp_path):
    configure(tmp_path, TINY | {"datasets": ["synthetic_homophilous", "texas"]})
    output = snakemake(tmp_path, "all", "--keep-going", "--until", "search", check=False)
    assert output.index("Core-hours") < output.index("Error: Cannot download")
    assert "Traceback" not in output and not list(tmp_path.glob("results/*/journals"))


@pytest.mark.parametrize(
    ("setting", "message"), [("presett=demo", "'presett'"), ("datasets=[Kora]", "'Kora'")]
)
def test_a_bad_setting_gets_one_message_and_writes_nothing(tmp_path, setting, message):
    output = snakemake(tmp_path, "all", "--config", setting, check=False)
    assert re.search(f"^Error: Unknown .*{message}", output, re.M) and "Traceback" not in output
    assert not (tmp_path / "results").exists()


def test_a_gpu_is_asked_for_only_on_cuda(tmp_path):
    dry_run = ("all", "--dry-run", "--config", "preset=demo")
    assert "gpu=" not in snakemake(tmp_path, *dry_run)
    output = snakemake(tmp_path, *dry_run, "device=cuda")
    assert output.count("gpu=1") == jobs(output)["search"] + jobs(output)["evaluate"]


def test_jobs_keep_the_users_python_path(tmp_path, monkeypatch):
    (site := tmp_path / "my site").mkdir()
    (site / "sitecustomize.py").write_text("import sys; print('started', *sys.argv)")
    monkeypatch.setenv("PYTHONPATH", str(site))
    configure(tmp_path, TINY)
    record = PLAN.folder / PLAN.statistics("synthetic_homophilous").path
    assert re.search("^started .*prepare.py", snakemake(tmp_path, record), re.M)


def test_the_report_is_one_offline_page(finished):
    snakemake(finished, "all", "--report", "report.html")
    page = (finished / "report.html").read_text()
    assert (
        all(name in page for name in [*TABLES, *FIGURES, *PAGES])
        and "Dirichlet energy by layer" in page
    )
    assert not re.search(r"<(script|link)[^>]*(src|href)=.https?:", page)


def test_the_workflow_passes_its_linters(tmp_path):
    assert "good condition" in snakemake(tmp_path, "--lint")
    subprocess.run([sys.executable, "-m", "snakefmt", "--check", ROOT / "workflow"], check=True)
