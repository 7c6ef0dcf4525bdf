"""Sparse products and dropout for the hand-built baselines, on any device.

With torch's own, most of a baseline's epoch goes on drawing masks, and on sorting each sparse
matrix again to transpose it for the backward pass.
"""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar

import torch
import torch.nn.functional as F
from torch import Tensor


class Pattern(NamedTuple):
    """Where a matrix has entries, in CSR form."""

    starts: Tensor
    columns: Tensor

    def times(self, values: Tensor, x: Tensor) -> Tensor:
        # A weighted bag of embeddings is this very product, and faster than torch.sparse.mm.
        return F.embedding_bag(
            self.columns,
            x.detach().contiguous(),
            self.starts,
            mode="sum",
            per_sample_weights=values.detach(),
            include_last_offset=True,
        )


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    values: Tensor
    pattern: Pattern
    transposed: Pattern
    transposed_order: Tensor  # of the values

    @classmethod
    def of(cls, matrix: Tensor) -> "SparseMatrix":
        matrix = matrix.to_sparse_csr()
        starts, columns = matrix.crow_indices().long(), matrix.col_indices().long()
        order = columns.argsort(stable=True)
        heights = columns.bincount(minlength=matrix.shape[1])
        rows = torch.repeat_interleave(starts.diff())
        transposed = Pattern(F.pad(heights.cumsum(0), (1, 0)), rows[order])
        return cls(matrix.values(), Pattern(starts, columns), transposed, order)

    def with_values(self, values: Tensor) -> "SparseMatrix":
        return replace(self, values=values)

    def __matmul__(self, x: Tensor) -> Tensor:
        return _Product.apply(self, self.values, x)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: SparseMatrix, values: Tensor, x: Tensor) -> Tensor:
        context.matrix = matrix
        context.save_for_backward(values, x)
        return matrix.pattern.times(values, x)

    @staticmethod
    def backward(context: Any, *grads: Tensor) -> tuple[None, Tensor | None, Tensor]:
        matrix, (values, x), (grad,) = context.matrix, context.saved_tensors, grads
        x_grad = matrix.transposed.times(values.index_select(0, matrix.transposed_order), grad)
        if not values.requires_grad:
            return None, None, x_grad
        starts, columns = matrix.pattern
        entries = torch.sparse_csr_tensor(starts, columns, values, (len(grad), len(x)))
        return None, torch.sparse.sampled_addmm(entries, grad, x.T, beta=0).values(), x_grad


Matrix = TypeVar("Matrix", Tensor, SparseMatrix)


def dropout(x: Matrix, rate: float, training: bool) -> Matrix:
    """The rate is exact to 2^-16: each random number of 64 bits decides four elements."""
    if not (training and rate):
        return x
    if isinstance(x, SparseMatrix):
        return x.with_values(dropout(x.values, rate, training))
    bits = x.new_empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    draws = bits.view(torch.int16)[: x.numel()].view(x.shape).to(x.dtype)
    return x * draws.ge_((rate - 0.5) * 2**16).mul_(1 / (1 - rate))
