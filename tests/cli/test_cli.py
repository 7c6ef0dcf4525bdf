import json
import subprocess
import sys

import pytest
import torch
from click.testing import CliRunner

from gnaslib.cli import main
from gnaslib.experiments.plan import Plan
from tests.conftest import TINY

TRAIN = ["train", "--dataset", "Synthetic_Homophilous", "--block", "gat:elu:-1,gcn:relu:0"]


def gnas(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_train_prints_one_object_that_depends_on_the_seed_alone():
    def scores(*options):
        return json.loads(gnas(*TRAIN, "--epochs", 60, "--json", *options).stdout) | {"seconds": 0}

    first = scores()
    assert 0.7 < first["val_accuracy"] <= 1 and 0.7 < first["test_accuracy"] <= 1
    assert first == scores("--threads", 2) != scores("--seed", 1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--dataset", "Kora"], "Unknown dataset 'Kora'"),
        (["--block", "gcn:relu:3"], "prefix '3'"),
        (["--dropout", "1"], "--dropout"),
        (["--alpha", "nan"], "--alpha"),
        (["--dataset", "Cora"], "Cannot download"),
        pytest.param(
            ["--device", "cuda"],
            "finds no GPU",
            marks=pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU"),
        ),
    ],
)
def test_bad_input_gets_one_message(options, message):
    result = gnas(*TRAIN, *options)
    assert result.exit_code != 0 and message in result.stderr and not result.stdout


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "gnaslib.cli", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "reproduce" in done.stdout and "click" in done.stderr
    assert not any(name in done.stderr for name in ("numpy", "torch", "snakemake"))


def test_estimate_counts_only_what_is_left(finished):
    assert "is finished" in gnas("estimate").stdout
    assert "Core-hours" in gnas("estimate", "--preset", "paper").stdout


def test_replay_confirms_a_log_and_exposes_a_false_one(finished):
    plan = Plan("demo", TINY)
    log = plan.folder / plan.architecture_search(plan.source, "full").path
    best = json.loads(gnas("replay", log).stdout)
    assert best["logged"] == best["replayed"] and gnas("replay", log, "--step", 2).exit_code == 0
    log.write_text(
        log.read_text().replace(f'"reward":{best["logged"]["reward"]}', '"reward":0.999')
    )
    assert "The scores differ" in gnas("replay", log).stderr
