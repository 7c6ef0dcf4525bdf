import copy
import json
import re
import shlex
import time
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from torch_geometric.data import Data

import gnaslib
from gnaslib.data.synthetic import generate
from gnaslib.errors import GnasError
from gnaslib.files import ROOT
from gnaslib.fitting import budget, searching, trials
from gnaslib.fitting.portfolio import portfolio
from gnaslib.fitting.wide import WideSpace
from gnaslib.training.metrics import METRICS
from tests.cli.test_cli import gnas

DATASET = generate(200, 600, 60, 3, homophily=0.85, topicality=0.1)
RNG = np.random.default_rng(0)
CLASSES = np.array(["=cmd()", "<b>NA</b>", "-1"])
NODES = pd.DataFrame(
    {
        "id": [f"{n:03}" for n in range(200)],
        "size": np.exp(3 * RNG.normal(size=200)),
        "hint": np.where(RNG.random(200) < 0.1, np.nan, DATASET.labels + RNG.normal(size=200)),
        "colour": RNG.choice(["red", "blue", ""], 200),
        "label": np.where(np.arange(200) < 190, CLASSES[DATASET.labels], ""),
        "part": RNG.choice(["train", "val", "test"], 200),
    }
)
EDGES = pd.DataFrame(NODES["id"].to_numpy()[DATASET.graph.edges.T], columns=["source", "target"])
FILES = ("--nodes", "nodes.csv", "--edges", "edges.csv")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, short_trainings):
    monkeypatch.chdir(tmp_path)
    NODES.to_csv("nodes.csv", index=False)
    EDGES.to_csv("edges.csv", index=False)


def fit(*options, out="run", limit=("--trials", 4)):
    return gnas(
        "fit",
        *FILES,
        "--label",
        "label",
        "--split",
        "part",
        "--cores",
        1,
        "--out",
        out,
        *limit,
        *options,
    )


def predictions(path="run/predictions.csv"):
    return pd.read_csv(path, dtype={"id": str, "predicted": str}, keep_default_na=False)


def summary(folder="run"):
    return json.loads(Path(folder, "model.json").read_text())["summary"]


def data(**changes):
    x = np.hstack([DATASET.graph.features.toarray(), NODES[["size", "hint"]]]).astype(np.float32)
    y = np.where(np.arange(200) < 190, 10 * DATASET.labels, -1)
    given = {
        "x": torch.tensor(x),
        "edge_index": torch.tensor(DATASET.graph.edges),
        "y": torch.tensor(y),
    }
    return Data(**given | changes, num_nodes=200)


def test_fit_predicts_every_node_and_users_text_stays_text():
    assert fit().exit_code == 0
    table, scores = predictions(), summary()["test"]["scores"]
    assert list(table.columns[:3]) == ["id", "predicted", "confidence"]
    assert table["id"].tolist() == NODES["id"].tolist()
    assert set(table["predicted"]) == {"'=cmd()", "<b>NA</b>", "-1"}
    tested = (NODES["part"] == "test") & (NODES["label"] != "")
    right = (table["predicted"].str.lstrip("'") == NODES["label"])[tested].mean()
    assert scores["Chosen model"]["accuracy"] == pytest.approx(right)
    assert right > scores["MLP"]["accuracy"] + 0.1 and "GCN" in scores
    page = Path("run/report.html").read_text()
    assert "&lt;b&gt;NA" in page and "<b>NA" not in page and "distinct edges" in page
    assert not re.search(r"(src|href)=.(?!data:)\w", page)


def test_predict_repeats_fit_and_takes_a_grown_reordered_graph():
    fit()
    gnas("predict", "run", *FILES, "--out", "again.csv")
    assert Path("again.csv").read_bytes() == Path("run/predictions.csv").read_bytes()

    new = pd.DataFrame(
        {"id": ["new", "newer"], "size": [1, 2], "hint": [0, 2], "colour": ["green", "red"]}
    )
    grown = pd.concat([NODES.drop(columns=["label", "part"]), new])
    grown.iloc[::-1, ::-1].rename(columns=str.upper).to_csv("nodes.csv", index=False)
    Path("edges.csv").write_text(Path("edges.csv").read_text() + "new,newer\n")
    gnas("predict", "run", *FILES, "--out", "grown.csv")
    after = predictions("grown.csv").iloc[::-1].reset_index(drop=True)
    assert len(after) == 202
    pd.testing.assert_frame_equal(after[:200], predictions(), atol=2e-4)

    grown.drop(columns="hint").to_csv("nodes.csv", index=False)
    assert "no feature column 'hint'" in gnas("predict", "run", *FILES, "--out", "x.csv").stderr
    assert "is an input" in gnas("predict", "run", *FILES, "--out", "nodes.csv").stderr


def test_neither_the_test_labels_nor_the_cores_change_the_predictions():
    fit(limit=("--trials", 9))
    scrambled, test = NODES.copy(), NODES["part"] == "test"
    scrambled.loc[test, "label"] = RNG.choice([*CLASSES, "unseen"], test.sum())
    scrambled.to_csv("nodes.csv", index=False)
    fit("--cores", 2, out="other", limit=("--trials", 9))
    assert Path("other/predictions.csv").read_bytes() == Path("run/predictions.csv").read_bytes()
    assert summary("other")["test"] != summary()["test"]


@pytest.mark.parametrize("after", [2, 7])
def test_ctrl_c_leaves_the_best_so_far_and_the_same_command_resumes(monkeypatch, after):
    fit(out="whole")
    calls, record = [], searching.Search.record

    def interrupting(search, entry):
        record(search, entry)
        calls.append((entry["stage"], entry["step"]))
        if len(calls) == after:
            raise KeyboardInterrupt

    monkeypatch.setattr(searching.Search, "record", interrupting)
    assert fit().exit_code != 0
    assert len(predictions()) == 200 and summary()["test"] is None
    assert fit().exit_code == 0 and len(calls) == len(set(calls))
    assert Path("whole/predictions.csv").read_bytes() == Path("run/predictions.csv").read_bytes()


def test_a_finished_run_is_replaced_only_on_request():
    fit()
    before = {path: path.read_bytes() for path in Path("run").glob("*.*")}
    assert fit().exit_code == 0
    assert "holds a run with other settings" in fit("--seed", 1).stderr
    assert "no label column" in fit("--label", "typo", "--overwrite").stderr
    assert {path: path.read_bytes() for path in before} == before
    assert fit("--seed", 1, "--overwrite").exit_code == 0
    assert Path("run/model.safetensors").read_bytes() != before[Path("run/model.safetensors")]

    Path("report.html").write_text("mine")
    assert "no gnas run wrote" in fit(out=".").stderr and Path("report.html").read_text() == "mine"


def test_a_time_limit_is_kept_and_used(ticking_clock):
    assert fit(limit=("--time", "30s")).exit_code == 0
    assert 1024 < ticking_clock[0] < 1030 and summary()["trials"] > 3
    assert "No model was trained" in fit(out="short", limit=("--time", "1s")).stderr


def test_candidates_shrink_to_the_time():
    plan = budget.Budget(DATASET.task(DATASET.split("full")), 600, time.time(), 1, False)
    plan.begin(0)
    space = WideSpace(plan.shape, directed=False)
    deep = space.candidate(portfolio(space, "few_labels")["Deep GCNII"])
    assert plan.sized(deep) == deep
    plan.observe(deep, epoch_seconds=20)
    assert (
        plan.sized(deep).program.depth == 4 and plan.sized(deep).recipe.epochs < deep.recipe.epochs
    )


def test_a_graph_too_large_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(budget, "available_mb", lambda: 0.01)
    assert re.search(r"Reading nodes.csv, edges.csv needs about [\d.]+ GB", fit().stderr)
    assert not Path("run").exists()


@pytest.mark.parametrize("limit", [("--trials", 3), ("--time", "30s")])
@pytest.mark.parametrize(
    ("strategy", "stages"), [("dqn", {"block", "architecture"}), ("random", {"random"})]
)
def test_the_other_strategies_run_their_stages(ticking_clock, strategy, stages, limit):
    fit("--strategy", strategy, "--metric", "macro-f1", limit=limit)
    names = pd.read_csv("run/leaderboard.csv")["name"]
    assert {name.split()[0] for name in names} == {"MLP", "GCN", *stages}


def test_the_ensemble_and_the_single_model_are_what_the_report_scored():
    fit(limit=("--trials", 10))
    board, scores = pd.read_csv("run/leaderboard.csv"), summary()["test"]["scores"]
    assert board["share"].sum() == pytest.approx(1, abs=1e-3)
    assert set(board["retrained_runs"]) == {0, 5} and summary()["folded"]
    assert not board["share"][board["retrained_runs"] == 0].any()
    gnas("predict", "run", *FILES, "--single", "--out", "single.csv")
    single, tested = predictions("single.csv"), (NODES["part"] == "test") & (NODES["label"] != "")
    right = (single["predicted"].str.lstrip("'") == NODES["label"])[tested].mean()
    assert scores["Best single model"]["accuracy"] == pytest.approx(right)
    assert not single["confidence"].equals(predictions()["confidence"])
    assert "training and validation labels" in Path("run/report.html").read_text()


@pytest.mark.parametrize("keep", [False, True])
def test_validation_labels_train_only_the_ensemble_and_only_by_default(monkeypatch, keep):
    trained_on, train = [], trials.train_program

    def watched(program, task, *others):
        trained_on.append(set(NODES["part"][task.train.rows]))
        return train(program, task, *others)

    monkeypatch.setattr(trials, "train_program", watched)
    fit(*["--keep-validation"] * keep, limit=("--trials", 2))
    assert trained_on == [{"train"}] * 2 + [{"train"} if keep else {"train", "val"}] * 5
    assert summary()["folded"] != keep


def test_direction_is_used_only_where_the_edges_show_one_or_the_user_says_so():
    def run(out, edges, *options):
        edges.to_csv("edges.csv", index=False)
        fit(*options, out=out, limit=("--trials", 6))
        return "Directed SAGE" in Path(out, "leaderboard.csv").read_text()

    once = pd.DataFrame(np.sort(EDGES, axis=1), columns=EDGES.columns).drop_duplicates()
    back = once.rename(columns={"source": "target", "target": "source"})
    assert not run("once", once) and not run("twice", pd.concat([back, once]))
    assert Path("once/predictions.csv").read_bytes() == Path("twice/predictions.csv").read_bytes()
    assert run("some", pd.concat([once, back[:100]])) and run("told", once, "--directed")
    assert not run("denied", pd.concat([once, back[:100]]), "--undirected")


def test_a_lost_file_is_written_again_from_the_same_models():
    fit()
    (path := Path("run/predictions.csv")).rename("before.csv")
    assert fit().exit_code == 0 and path.read_bytes() == Path("before.csv").read_bytes()


@pytest.mark.parametrize("changes", [{}, {"x": None}], ids=["features", "none"])
def test_the_python_api_saves_loads_and_exports(changes, monkeypatch):
    graph, state = data(**changes), torch.get_rng_state()
    monkeypatch.setattr(torch.cuda, "manual_seed_all", lambda _: pytest.fail("GPUs are reseeded"))
    model = gnaslib.fit(graph, trials=5, metric="roc-auc")
    assert torch.equal(state, torch.get_rng_state())
    assert (model.predict(graph) == torch.tensor(10 * DATASET.labels)).float().mean() > 0.8
    model.save("saved")
    assert torch.equal(gnaslib.load("saved").predict_proba(graph), model.predict_proba(graph))

    module, x = model.module(), model.inputs(graph)
    torch.testing.assert_close(module(x, graph.edge_index).softmax(1), model.predict_proba(graph))
    assert not torch.equal(
        module(x, graph.edge_index), copy.deepcopy(module)(x, graph.edge_index[:, :9])
    )
    module.train()(x, graph.edge_index).sum().backward()
    assert all(parameter.grad is not None for parameter in module.parameters())


def test_a_damaged_or_newer_model_is_refused():
    gnaslib.fit(data(), trials=1).save("saved")
    good = json.loads((path := Path("saved/model.json")).read_text())
    for change, message in (
        ({"format": 2}, "Upgrade gnas"),
        ({"tensors": "0"}, "damaged"),
        ({"networks": [network | {"hidden": 500} for network in good["networks"]]}, "do not fit"),
    ):
        path.write_text(json.dumps(good | change))
        with pytest.raises(GnasError, match=message):
            gnaslib.load("saved")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"edge_index": torch.tensor([[0], [200]])}, "node numbers from 0 to 199"),
        ({"y": torch.rand(200)}, "whole class number"),
        ({"y": None}, "has no y"),
        ({"x": torch.full((200, 2), torch.inf)}, "infinite value in column 0"),
        ({"train_mask": torch.ones(200), "test_mask": torch.ones(200)}, "in two of"),
    ],
)
def test_bad_data_is_refused(changes, message):
    with pytest.raises(GnasError, match=message):
        gnaslib.fit(data(**changes), trials=1)


def test_metrics_on_a_case_worked_by_hand():
    logits, labels = (
        np.array([[0, -2], [0, 1], [0, 1], [0, 3], [0, -1.0]]),
        np.array([0, 0, 1, 1, 1]),
    )
    scores = {name: measure(logits, labels) for name, measure in METRICS.items()}
    assert scores == pytest.approx(
        {"accuracy": 3 / 5, "macro-f1": (1 / 2 + 2 / 3) / 2, "roc-auc": 4.5 / 6}
    )


def write_stand_ins():
    """Small files in the shapes of the published graphs that the docs name."""
    numbered, links = NODES.assign(id=range(200))[:190], pd.DataFrame(DATASET.graph.edges.T)
    links = links[links.max(axis=1) < 190]
    NODES.rename(columns={"label": "churn"}).drop(columns="part").to_csv("nodes.csv", index=False)
    numbered[["id", "size", "label"]].to_csv("cora.content", sep="\t", index=False, header=False)
    links.to_csv("cora.cites", sep="\t", index=False, header=False)
    numbered.assign(
        new_id=numbered["id"], id=numbered["id"] + 999, mature=numbered["hint"] > 1
    ).to_csv("ENGB_target.csv", index=False)
    for name, label in (("facebook_target.csv", "page_type"), ("karateclub_target.csv", "target")):
        numbered[["id", "label"]].rename(columns={"label": label}).to_csv(name, index=False)
    for name in ("ENGB", "facebook"):
        links.to_csv(f"{name}_edges.csv", index=False, header=["from", "to"])
        Path(f"{name}.json").write_text(json.dumps({n: list(range(n % 5)) for n in range(190)}))
    Path("karateclub_features.csv").write_text("node_id,feature_id,value\n0,1,1.0\n1,2,1.0\n")
    books = nx.Graph(links.to_numpy().tolist())
    nx.set_node_attributes(books, dict(numbered["label"]), "value")
    nx.write_gml(books, "polbooks.gml")


def test_the_docs_examples_run():
    write_stand_ins()
    page = (ROOT / "docs/fit.md").read_text().replace("\\\n", "")
    commands = re.findall(r"^gnas (.*)", page, re.M)
    assert len(commands) >= 7
    for command in commands:
        quick = re.sub(r" --time \S+", "", command) + " --trials 1 --cores 1" * command.startswith(
            "fit"
        )
        result = gnas(*shlex.split(quick.replace("Cora", "synthetic_homophilous")))
        assert result.exit_code == 0, (command, result.stderr)
    (example,) = re.findall(r"```python\n(.*?)```", page, re.S)
    exec(example.replace('time="2m"', "trials=2"), variables := {})
    assert variables["logits"].shape == (34, 4)
