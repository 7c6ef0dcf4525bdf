"""The pieces of a fit, each on a case with a known answer."""

from random import Random

import numpy as np
import pytest
import torch
from scipy import sparse
from scipy.special import softmax

from gnaslib.data.catalog import lookup
from gnaslib.data.graph import row_normalised
from gnaslib.data.synthetic import generate
from gnaslib.experiments.config import PORTFOLIO, read_yaml
from gnaslib.fitting.candidates import Candidate
from gnaslib.fitting.folds import folds_of
from gnaslib.fitting.portfolio import portfolio, situation
from gnaslib.fitting.scaling import Scaler
from gnaslib.fitting.selection import MOST_MEMBERS, greedy_shares
from gnaslib.fitting.wide import WideSpace
from gnaslib.training.objectives import Consistent
from gnaslib.training.smooth import SMOOTH_METRICS, calibrated

SPACE, RNG = WideSpace(lookup("Cora"), directed=True), np.random.default_rng(0)


def task(labels=None, **options):
    dataset = generate(1000, 4000, 60, 3, **options)
    split = dataset.split("full")
    return dataset.task(split._replace(train=split.train[:labels]))


def test_any_code_survives_its_settings_and_its_stored_form():
    for seed in range(200):
        code = SPACE.sample(Random(seed))
        candidate = SPACE.candidate(code)
        assert SPACE.code(SPACE.settings(code)) == code
        assert Candidate.from_json(candidate.to_json()) == candidate


def test_the_portfolio_follows_the_training_labels():
    tasks = [task(60), task(homophily=0.9), task(homophily=0.2)]
    assert [*map(situation, tasks)] == ["few_labels", "homophily", "heterophily"]
    chosen = [portfolio(SPACE, situation(each)) for each in tasks]
    assert all([*names][:2] == ["MLP", "GCN"] for names in chosen)
    assert set().union(*chosen) == set(read_yaml(PORTFOLIO)["models"])


def test_each_labelled_node_validates_one_fold_and_trains_the_others():
    whole = task()
    labelled = sorted(zip(*np.hstack([whole.train, whole.val]), strict=True))
    folds = folds_of(whole, 0)
    assert sorted(zip(*np.hstack([fold.val for fold in folds]), strict=True)) == labelled
    for fold in folds:
        assert sorted(zip(*np.hstack([fold.train, fold.val]), strict=True)) == labelled
    assert np.ptp([np.bincount(fold.val.labels) for fold in folds], axis=0).max() <= 1


@pytest.mark.parametrize("scale", [0.01, 1, 50])
def test_calibration_finds_the_true_probabilities_at_any_scale(scale):
    logits = 2 * RNG.normal(size=(5000, 4))
    labels = RNG.multinomial(1, softmax(logits, 1)).argmax(1)
    assert calibrated(scale * logits, labels)[0] * scale == pytest.approx(1, abs=0.08)


@pytest.mark.parametrize("score", SMOOTH_METRICS.values())
def test_a_smooth_score_tells_apart_models_of_equal_accuracy(score):
    labels, gaps = np.array([0, 1] * 10), np.linspace(0.5, 3, 20)

    def wrong_on(nodes):
        return np.eye(2)[labels] * np.where(np.isin(range(20), nodes), -gaps, gaps)[:, None]

    assert score(wrong_on([0, 1]), labels) > score(wrong_on([18, 19]), labels)
    assert np.isfinite(score(np.zeros((20, 2)), labels))


def test_an_ensemble_takes_models_that_err_apart_and_leaves_out_a_bad_one():
    labels = RNG.integers(2, size=2000)
    noisy = [softmax(2 * np.eye(2)[labels] + 2 * RNG.normal(size=(2000, 2)), 1) for _ in range(9)]
    shares = greedy_shares([1 - noisy[0], *noisy], labels)
    assert shares[0] == 0 and np.count_nonzero(shares) == MOST_MEMBERS
    assert shares.sum() == pytest.approx(1)


def test_the_consistency_loss_pulls_unlabelled_nodes_towards_their_likeliest_class():
    few, logits = task(60), torch.tensor(RNG.normal(size=(1000, 3)), requires_grad=True)
    objective, unlabelled = Consistent(few, 1.0), np.setdiff1d(range(1000), few.train.rows)

    def pull():
        loss = objective.loss(logits.__getitem__, torch.tensor(few.train.labels))
        return -torch.autograd.grad(loss, logits)[0][unlabelled]

    assert not pull().any()
    with torch.no_grad():
        assert torch.equal(objective.evaluate(logits.__getitem__), logits[few.val.rows])
    assert torch.equal(pull().argmax(1), logits[unlabelled].argmax(1))


def test_a_bag_of_words_scales_alike_whether_or_not_it_came_normalised():
    words = sparse.csr_array((RNG.random((300, 150)) < np.linspace(0.05, 0.8, 150)).astype("f"))
    raw, normalised = (Scaler.fit(x).apply_sparse(x) for x in (words, row_normalised(words)))
    np.testing.assert_allclose(raw.toarray(), normalised.toarray(), atol=1e-6)
