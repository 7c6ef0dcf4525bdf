import numpy as np
import pytest
import torch

from gnaslib.data.synthetic import generate
from gnaslib.engine.model import Runtime, build_model
from gnaslib.space.codes import chain, standard_architecture
from gnaslib.space.program import lower
from tests.engine.masks import mask_rows

ROWS = 20_000
NOISE = 5 / np.sqrt(ROWS * 32)  # five standard errors of a correlation


def correlation(a, b):
    return abs(np.corrcoef(a.ravel(), b.ravel())[0, 1])


@pytest.mark.parametrize("rate", [0.0, 0.05, 0.3, 0.45, 0.6, 0.95])
def test_masks_have_the_rate_and_keep_the_mean(rate):
    mask = mask_rows(3, rate, 7, ROWS)
    assert (mask == 0).mean() == pytest.approx(rate, abs=NOISE / 2)
    assert (mask == 0).mean(axis=0) == pytest.approx(rate, abs=2.5 / np.sqrt(ROWS))
    assert mask[mask != 0] == pytest.approx(1 / (1 - rate))


@pytest.mark.parametrize("seed", [0, 1, 2**61])
def test_masks_are_independent_across_layers_epochs_rows_and_columns(seed):
    mask = mask_rows(3, 0.5, seed, ROWS)
    for site, epoch in ((4, 0), (3, 1), (4, 1), (2, 1), (3, 2), (35, 0)):
        assert correlation(mask, mask_rows(site, 0.5, seed + epoch, ROWS)) < NOISE
    for shift in (1, 2, 3, 16, 64, 2048):
        assert correlation(mask[shift:], mask[:-shift]) < NOISE
    between_columns = np.corrcoef(mask.T) - np.eye(32)
    assert abs(between_columns).max() < 5 / np.sqrt(ROWS)


def test_each_training_pass_draws_new_masks_and_evaluation_none():
    program, rows = lower(standard_architecture(chain("gcn"), 0.5, 0.1)), np.arange(50)
    model = build_model(program, generate(100, 200, 20, 2).graph, 2, Runtime())
    assert not torch.equal(model(rows), model(rows))
    assert torch.equal(model.eval()(rows), model(rows))
