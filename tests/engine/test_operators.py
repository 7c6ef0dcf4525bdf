import pytest
import torch

from gnaslib.engine.operators import SparseMatrix, dropout


@pytest.mark.parametrize("density", [0, 0.2, 1])
def test_a_sparse_product_and_its_gradients_are_the_dense_ones(density):
    torch.manual_seed(0)
    present = torch.rand(12, 7) < density
    present[-1], present[:, -1] = False, False  # neither side's size shows in the entries
    dense = (torch.randn(12, 7) * present).requires_grad_()
    x, grad = torch.randn(5, 7).T.requires_grad_(), torch.randn(5, 12).T
    values = dense.detach()[present].requires_grad_()

    ours = SparseMatrix.of(present.float()).with_values(values) @ x
    dense_grad, x_grad = torch.autograd.grad(dense @ x, (dense, x), grad)

    torch.testing.assert_close(ours, dense @ x)
    torch.testing.assert_close(
        torch.autograd.grad(ours, (values, x), grad), (dense_grad[present], x_grad)
    )


@pytest.mark.parametrize("rate", [0.1, 0.5, 0.75])
def test_dropout_drops_its_share_of_each_column_independently(rate):
    torch.manual_seed(0)
    result = dropout(torch.ones(40_000, 8), rate, True)
    assert result.unique().tolist() == pytest.approx([0, 1 / (1 - rate)])
    assert (result == 0).float().mean(0).tolist() == pytest.approx([rate] * 8, abs=0.01)
    torch.testing.assert_close(result.T.corrcoef(), torch.eye(8), atol=0.02, rtol=0)


def test_dropout_follows_torchs_seed_and_rests_in_evaluation():
    matrix = SparseMatrix.of(torch.ones(9, 7))
    torch.manual_seed(0)
    first, second = (dropout(matrix, 0.5, True).values for _ in range(2))
    torch.manual_seed(0)
    assert dropout(matrix, 0.5, True).values.equal(first)
    assert not first.equal(second)
    assert dropout(matrix, 0.5, False).values.eq(1).all()
