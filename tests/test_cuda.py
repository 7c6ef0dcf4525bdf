"""The CUDA path against the CPU's, from one layer up to the workflow. Skipped without a GPU."""

import json

import numpy as np
import pytest
import torch
from torch_geometric.data import Data

import gnaslib
from gnaslib.data.synthetic import generate
from gnaslib.engine.model import Runtime, build_model, initial_weights
from gnaslib.engine.pyg import PygModel
from gnaslib.experiments.plan import Plan
from gnaslib.search.trial import Candidate, run_trial
from gnaslib.space.baselines import CHAINS, Baseline
from gnaslib.space.codes import ALL_KINDS, standard_architecture
from gnaslib.space.program import Extras, lower
from gnaslib.space.recipe import Recipe
from gnaslib.training.baselines import build_baseline
from gnaslib.training.final import Run, train_and_test
from gnaslib.training.loop import train, train_program
from tests.cli.test_cli import gnas
from tests.conftest import TINY, configure, snakemake
from tests.engine.test_parity import (
    EVERY_KIND,
    awkward_graph,
    mismatches,
    outputs_and_gradients,
    stack_of,
)
from tests.training.test_training import BASELINES, DATASET, PROGRAM, TASK

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
CUDA = Runtime("cuda")
BUSY = generate(5000, 60_000, 200, 3)  # enough work for a GPU's threads to race


def baseline(method, **changes):
    return Baseline(**BASELINES[method][0]["model"] | changes).lowered()


@pytest.mark.parametrize("kind", ALL_KINDS)
@pytest.mark.parametrize("extras", [Extras(), Extras("own", True, True, True)])
@pytest.mark.parametrize("graph", [awkward_graph(1, 90), BUSY.graph], ids=["dense", "sparse"])
def test_each_kind_of_layer_matches_the_cpu(kind, extras, graph):
    program, rows = stack_of(kind, extras), np.arange(0, 90, 7)
    torch.manual_seed(0)
    weights = initial_weights(program, graph.features.shape[1], 4)
    exact = PygModel(program, graph, {name: w.double() for name, w in weights.items()}, "cpu")
    found = outputs_and_gradients(PygModel(program, graph, weights, "cuda"), rows)
    assert mismatches(found, outputs_and_gradients(exact, rows)) == []


@pytest.mark.parametrize(
    "method",
    [name for name, options in BASELINES.items() if options[0]["model"]["model"] not in CHAINS],
)
def test_each_baseline_matches_the_cpu(method):
    results = []
    for device in ("cuda", "cpu"):
        torch.manual_seed(0)
        model = build_baseline(baseline(method), TASK.graph, 3, device)
        results.append(outputs_and_gradients(model, TASK.val.rows))
    assert mismatches(*results) == []


@pytest.mark.parametrize("method", BASELINES)
def test_every_baseline_learns(method):
    recipe = Recipe(**BASELINES[method][0]["recipe"] | {"epochs": 50, "learning_rate": 0.03})
    run = Run(baseline(method, dropout=0.2), recipe, "full", 0, 0)
    assert train_and_test(DATASET, CUDA, run)["test_accuracy"] > 0.75


def test_training_without_dropout_ends_at_the_fused_engines_weights():
    program, recipe = (
        lower(standard_architecture(EVERY_KIND, 0, 0.3, 2)),
        Recipe(5, keep_best="loss"),
    )
    models = (train_program(program, TASK, recipe, runtime, 0)[0] for runtime in (CUDA, Runtime()))
    weights = (model.named_weights() for model in models)
    torch.testing.assert_close(*weights, atol=1e-3, rtol=0, check_device=False)


@pytest.mark.parametrize(
    "model",
    [*(stack_of(kind) for kind in ALL_KINDS), *map(baseline, BASELINES)],
    ids=[*ALL_KINDS, *(f"baseline-{method}" for method in BASELINES)],
)
def test_a_seed_gives_the_same_weights_every_time(model):
    def trained():
        torch.manual_seed(0)
        if isinstance(model, Baseline):
            built = build_baseline(model, BUSY.graph, 3, "cuda")
        else:
            built = build_model(model, BUSY.graph, 3, CUDA)
        train(built, BUSY.task(BUSY.split("full")), Recipe(epochs=8, keep_best="loss"))
        return list(built.parameters())

    assert all(map(torch.equal, trained(), trained(), strict=True))


def test_a_diverging_candidate_is_recorded_as_failed():
    candidate = Candidate(PROGRAM, Recipe(epochs=20, learning_rate=1e20), seed=0, bar=None)
    assert run_trial(TASK, CUDA, candidate)["failed"] == "diverged"


def test_a_fitted_model_runs_on_the_gpu_and_leaves_its_generator_alone(short_trainings):
    graph = Data(
        x=torch.tensor(DATASET.graph.features.toarray()),
        edge_index=torch.tensor(DATASET.graph.edges),
        y=torch.tensor(DATASET.labels),
    ).cuda()
    state = torch.cuda.get_rng_state()
    model = gnaslib.fit(graph, trials=5)
    assert torch.equal(state, torch.cuda.get_rng_state())
    module, x = model.module().cuda(), model.inputs(graph).cuda()
    found = module(x, graph.edge_index).softmax(1)
    torch.testing.assert_close(found, model.predict_proba(graph), check_device=False)
    module.train()(x, graph.edge_index).sum().backward()
    assert all(parameter.grad.isfinite().all() for parameter in module.parameters())


def test_the_workflow_runs_and_its_candidates_replay(tmp_path):
    settings = TINY | {"device": "cuda", "threads": 2}
    configure(tmp_path, settings)
    snakemake(tmp_path, "all", cores="all")
    plan = Plan("demo", settings)
    log = tmp_path / plan.folder / plan.block_search().path
    assert torch.cuda.get_device_name() in log.read_text()
    replayed = json.loads(gnas("replay", log).output)
    assert replayed["replayed"] == replayed["logged"] and replayed["same_hardware"]
