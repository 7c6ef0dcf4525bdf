import copy
from dataclasses import replace

import pytest
import torch

from benchmarks import stopping as replayed
from gnaslib.data.synthetic import generate
from gnaslib.engine.model import Runtime, build_model
from gnaslib.experiments.baselines import baseline_options
from gnaslib.experiments.config import load_config
from gnaslib.search.trial import Candidate, run_trial
from gnaslib.space.baselines import Baseline
from gnaslib.space.codes import chain, parse_block, standard_architecture
from gnaslib.space.program import lower
from gnaslib.space.recipe import Recipe
from gnaslib.training.adam import Adam
from gnaslib.training.energy import dirichlet_energies
from gnaslib.training.final import Run, train_and_test
from gnaslib.training.loop import accuracy, train

DATASET = generate(700, 1800, 60, 3, topicality=0.4)
TASK = DATASET.task(DATASET.split("full"))
PROGRAM = lower(standard_architecture(parse_block("gat:elu:-1,gcn:relu:0"), 0.3, 0.3, copies=2))
BASELINES = baseline_options("Cora", "public", load_config("demo")["baselines"])


def test_adam_is_torchs():
    ours = torch.nn.Linear(5, 3)
    theirs, x = copy.deepcopy(ours), torch.randn(9, 5)
    optimiser = Adam(0.03, ([ours.weight], 0.1), ([], 1.0), ([ours.bias], 0.0))
    groups = [{"params": [theirs.weight], "weight_decay": 0.1}, {"params": [theirs.bias]}]
    reference = torch.optim.Adam(groups, lr=0.03)
    for _ in range(20):
        optimiser.minimise(ours(x).square().mean())
        reference.zero_grad()
        theirs(x).square().mean().backward()
        reference.step()
    torch.testing.assert_close(ours.state_dict(), theirs.state_dict())


def test_both_back_ends_train_to_the_same_weights_without_dropout():
    program = lower(standard_architecture(parse_block("gat:elu:-1,agnn:tanh:0"), 0, 0.3, 2), 20)
    weights = []
    for backend in ("fused", "pyg"):
        torch.manual_seed(0)
        model = build_model(program, TASK.graph, 3, Runtime(backend=backend))
        train(model, TASK, Recipe(epochs=5, keep_best="loss"))
        weights.append(model.named_weights())
    torch.testing.assert_close(*weights, atol=1e-4, rtol=0)


def test_the_model_keeps_its_best_epoch_and_patience_counts_from_it():
    torch.manual_seed(0)
    model = build_model(PROGRAM, TASK.graph, 3, Runtime())
    outcome = train(model, TASK, Recipe(patience=7))
    assert outcome.epochs == outcome.best_epoch + 7
    assert accuracy(model, TASK.val) == outcome.val_score > 0.8


@pytest.mark.parametrize("method", BASELINES)
def test_every_baseline_learns(method):
    option = BASELINES[method][0]
    model = Baseline(**option["model"] | {"dropout": 0.2}).lowered()
    recipe = Recipe(**option["recipe"] | {"epochs": 50, "learning_rate": 0.03})
    assert (
        train_and_test(DATASET, Runtime(), Run(model, recipe, "full", 0, 0))["test_accuracy"] > 0.75
    )


@pytest.mark.parametrize("backend", ["fused", "pyg"])
def test_a_diverging_candidate_is_recorded_as_failed(backend):
    candidate = Candidate(PROGRAM, Recipe(epochs=20, learning_rate=1e20), seed=0, bar=None)
    result = run_trial(TASK, Runtime(backend=backend), candidate)
    assert (result["failed"], result["reward"]) == ("diverged", 0)


def test_early_stopping_needs_enough_validation_nodes():
    candidate = Candidate(PROGRAM, Recipe(epochs=150), seed=0, bar=1.0)
    few = replace(TASK, val=DATASET.labelled(TASK.val.rows[:100]))
    assert run_trial(TASK, Runtime(), candidate)["epochs"] < 150
    assert run_trial(few, Runtime(), candidate)["epochs"] == 150
    assert run_trial(TASK, Runtime(), candidate._replace(bar=None))["epochs"] == 150


def test_the_rule_saves_epochs_and_keeps_the_best_of_the_held_out_curves():
    rows = {row["Candidates"]: row for row in replayed.savings()}
    for stage, saving in (("one", 4.5), ("two", 2.5)):
        row = rows[f"Stage {stage}, held-out half"]
        assert row["Fewer epochs"] >= saving
        assert row["Best five kept"] in ("4 of 5", "5 of 5")
        assert row["Slow chains kept"] == "6 of 6"


def test_energy_falls_without_the_initial_residual_and_settles_with_it():
    def last_energy(alpha):
        torch.manual_seed(0)
        program = lower(standard_architecture(chain("gcn"), 0.3, alpha, copies=16))
        weights = build_model(program, TASK.graph, 3, Runtime()).named_weights()
        return dirichlet_energies(program, TASK.graph, weights)[-1][1]

    assert last_energy(0.0) < last_energy(0.3) / 50
