import pytest
import torch

from gnaslib.engine.operators import SparseMatrix, dropout


@pytest.fixture(params=["kernels", "torch"])
def each_path(request, monkeypatch):
    """The second is what a GPU runs."""
    monkeypatch.setattr(SparseMatrix, "compiled", request.param == "kernels")


@pytest.mark.parametrize("density", [0, 0.2, 1])
def test_a_sparse_product_and_its_gradients_are_the_dense_ones(each_path, density):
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


@pytest.mark.parametrize("width", [1, 5, 64])
def test_a_product_after_dropout_counts_exactly_the_entries_kept(each_path, width):
    torch.manual_seed(0)
    present = torch.rand(30, 9) < 0.3
    matrix = dropout(SparseMatrix.of(present.float()), 0.5, True)
    dense = torch.zeros(30, 9).masked_scatter(present, matrix.values)
    x, grad = torch.randn(9, width, requires_grad=True), torch.randn(30, width)

    torch.testing.assert_close(matrix @ x, dense @ x)
    torch.testing.assert_close(torch.autograd.grad(matrix @ x, x, grad)[0], dense.T @ grad)


def test_a_product_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match="7 columns cannot multiply 6 rows"):
        SparseMatrix.of(torch.ones(9, 7)) @ torch.ones(6, 5)


@pytest.mark.parametrize("scale", [1, 200])  # the second overflows a careless softmax
def test_attention_and_its_gradients_are_a_masked_softmax(each_path, scale):
    torch.manual_seed(0)
    present = (torch.rand(12, 12) < 0.3) | torch.eye(12, dtype=torch.bool)
    neighbour, own = scores = [(torch.randn(12) * scale).requires_grad_() for _ in range(2)]
    dense = torch.nn.functional.leaky_relu(neighbour + own[:, None], 0.2)
    expected = dense.masked_fill(~present, -torch.inf).softmax(1)[present]

    ours = SparseMatrix.of(present.float()).attention(neighbour, own).values

    grad = torch.randn_like(expected)
    torch.testing.assert_close(ours, expected)
    torch.testing.assert_close(*(torch.autograd.grad(y, scores, grad) for y in (ours, expected)))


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
