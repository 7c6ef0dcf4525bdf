"""The committed records, which later versions must still find and open."""

import re
import shutil

import pytest

from gnaslib.experiments.config import PORTFOLIO, read_yaml
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import ranking
from gnaslib.files import ROOT
from gnaslib.reporting.claims import against, trained_baselines
from gnaslib.reporting.verdicts import Claim
from tests.conftest import snakemake
from tests.workflow.test_workflow import PLOTTING, jobs


def test_every_published_record_is_one_that_the_preset_asks_for(monkeypatch):
    monkeypatch.chdir(ROOT)
    plan = Plan("published")
    paths = {path for path in plan.folder.glob("*/*.jsonl") if path.parent.name != "journals"}
    assert paths and paths == {plan.folder / job.path for job in plan.jobs.values()}
    assert all(plan.read(job).header["name"] == job.name for job in plan.jobs.values())


def test_the_records_alone_rebuild_the_published_tables_byte_for_byte(tmp_path):
    def texts(folder):
        paths = (path for path in folder.rglob("*") if path.suffix in (".csv", ".md", ".tex"))
        return {path.relative_to(folder): path.read_bytes() for path in paths}

    published, clone = ROOT / "results/published", tmp_path / "results/published"
    for name in ("datasets", "searches", "evaluations", "fits"):
        shutil.copytree(published / name, clone / name)
    output = snakemake(tmp_path, "all", "fits", "--config", "preset=published")
    assert set(jobs(output)) == {*PLOTTING, "fits"} and not (tmp_path / "resources").exists()
    assert texts(clone) == texts(published)
    figures = [
        {path.name for path in (folder / "figures").iterdir()} for folder in (clone, published)
    ]
    assert figures[0] == figures[1]


def test_the_portfolio_holds_the_published_pool(monkeypatch):
    monkeypatch.chdir(ROOT)
    plan, models = Plan("published"), read_yaml(PORTFOLIO)["models"]
    pool = [trial["code"] for trial in ranking(plan.read(plan.block_search()))[:3]]
    assert [models[f"Published block {name}"]["block"] for name in "ABC"] == pool


def test_quotes_can_refute_a_claim_whose_baselines_are_pending_but_never_uphold_it(monkeypatch):
    monkeypatch.chdir(ROOT)
    plan = Plan("published", {"pending": ["*-baselines"]})

    def verdict(protocol, threshold):
        evidence = against(plan, trained_baselines, protocol, ["Cora"])
        return Claim("", "", threshold, evidence).verdict()

    assert verdict("public", 50) == "does not hold"
    assert verdict("public", -50) == verdict("full", 50) == "undecided"


@pytest.mark.parametrize("page", ["README.md", "docs/reproduction.md", "docs/search.md"])
def test_each_interval_in_the_docs_is_a_published_one(page):
    interval = re.compile(r"-?\d+\.\d ± \d+\.\d")
    published = "".join(path.read_text() for path in (ROOT / "results/published").rglob("*.md"))
    sections = re.split(r"^#+ ", (ROOT / page).read_text(), flags=re.MULTILINE)
    stated = {x for text in sections if "make bench" not in text for x in interval.findall(text)}
    assert stated and stated <= set(interval.findall(published))
