"""The committed records, which later versions must still find and open."""

from gnaslib.experiments.config import read_yaml
from gnaslib.experiments.plan import Plan
from gnaslib.experiments.searches import ranking
from gnaslib.files import ROOT
from gnaslib.fitting.candidates import PORTFOLIO


def test_every_published_record_is_one_that_the_preset_asks_for(monkeypatch):
    monkeypatch.chdir(ROOT)
    plan = Plan("published")
    paths = {path for path in plan.folder.glob("*/*.jsonl") if path.parent.name != "journals"}
    finished = [job for job in plan.jobs.values() if plan.is_finished(job)]
    assert paths and paths == {plan.folder / job.path for job in finished}
    assert all(plan.read(job).header["name"] == job.name for job in finished)


def test_the_portfolio_holds_the_published_pool(monkeypatch):
    monkeypatch.chdir(ROOT)
    plan, models = Plan("published"), read_yaml(PORTFOLIO)["models"]
    pool = [trial["code"] for trial in ranking(plan.read(plan.block_search()))[:3]]
    assert [models[f"Published block {name}"]["block"] for name in "ABC"] == pool
