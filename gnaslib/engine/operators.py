"""Sparse products, attention and dropout for the hand-built baselines, on any device.

With torch's own, most of a baseline's epoch goes on drawing masks, on indexing edge by edge, and
on sorting each sparse matrix again to transpose it for the backward pass.
"""

from dataclasses import dataclass, replace
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric.utils import softmax

from gnaslib.engine.fused import csr


@dataclass(frozen=True, eq=False)
class SparseMatrix:
    """In CSR form. The CPU runs our kernels, and other devices torch's operators."""

    starts: Tensor
    columns: Tensor
    values: Tensor
    width: int
    dropped: bool = False  # so that many values are zero

    @classmethod
    def of(cls, matrix: Tensor) -> SparseMatrix:
        matrix = matrix.to_sparse_csr()
        indices = matrix.crow_indices().int(), matrix.col_indices().int()
        return cls(*indices, matrix.values(), matrix.shape[1])

    @property
    def compiled(self) -> bool:
        return self.values.is_cpu

    def with_values(self, values: Tensor) -> SparseMatrix:
        return replace(self, values=values)

    def __matmul__(self, x: Tensor) -> Tensor:
        if len(x) != self.width:  # the kernels check no bounds
            raise ValueError(f"A matrix of {self.width} columns cannot multiply {len(x)} rows.")
        if self.compiled:
            matrix = self._pruned() if self.dropped and not self.values.requires_grad else self
            return _Product.apply(matrix, matrix.values, x)
        # A weighted bag of embeddings is this very product, with a gradient for the values too.
        options: dict[str, Any] = {"per_sample_weights": self.values, "include_last_offset": True}
        return F.embedding_bag(self.columns, x, self.starts, mode="sum", **options)

    def attention(self, neighbour: Tensor, own: Tensor) -> SparseMatrix:
        """GAT's weights at these entries: each row's softmax of leaky_relu(neighbour + own)."""
        if self.compiled:
            return self.with_values(_Attention.apply(self, neighbour, own))
        rows = torch.repeat_interleave(self.starts.diff().long())
        scores = F.leaky_relu(neighbour[self.columns] + own[rows], float(csr.SLOPE))
        return self.with_values(softmax(scores, rows, num_nodes=len(own)))

    def _pruned(self) -> SparseMatrix:
        starts, columns, values = map(torch.empty_like, (self.starts, self.columns, self.values))
        self.run(csr.without_zeros(), self.values, starts, columns, values)
        return SparseMatrix(starts, columns[: starts[-1]], values[: starts[-1]], self.width)

    def run(self, kernel: csr.Kernel, *tensors: Tensor) -> None:
        arrays = (t.detach().contiguous().numpy() for t in (self.starts, self.columns, *tensors))
        # Numba checks a signed index for a count from the end, at every use.
        kernel(*(array.view("uint32") if array.dtype == "int32" else array for array in arrays))


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: SparseMatrix, values: Tensor, x: Tensor) -> Tensor:
        context.matrix = matrix
        context.save_for_backward(values, x)
        y = x.new_zeros(len(matrix.starts) - 1, x.shape[1])
        matrix.run(csr.product(x.shape[1], transposed=False), values, x, y)
        return y

    @staticmethod
    def backward(context: Any, *grads: Tensor) -> tuple[None, Tensor | None, Tensor]:
        matrix, (values, x), (grad,) = context.matrix, context.saved_tensors, grads
        x_grad = x.new_zeros(x.shape)
        matrix.run(csr.product(x.shape[1], transposed=True), values, grad, x_grad)
        if not values.requires_grad:
            return None, None, x_grad
        entries = torch.sparse_csr_tensor(
            matrix.starts, matrix.columns, values, (len(grad), len(x))
        )
        return None, torch.sparse.sampled_addmm(entries, grad, x.T, beta=0).values(), x_grad


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, matrix: SparseMatrix, neighbour: Tensor, own: Tensor) -> Tensor:
        powers, weights = torch.empty_like(matrix.values), torch.empty_like(matrix.values)
        totals = own.new_empty(len(own))
        matrix.run(csr.on_vectors(csr.shifted_scores), neighbour, own, powers)
        matrix.run(csr.on_vectors(csr.normalise), powers.exp_(), totals, weights)
        context.matrix = matrix
        context.save_for_backward(neighbour, own, powers, totals, weights)
        return weights

    @staticmethod
    def backward(context: Any, *grads: Tensor) -> tuple[None, Tensor, Tensor]:
        saved = context.saved_tensors
        neighbour_grad, own_grad = (scores.new_zeros(len(scores)) for scores in saved[:2])
        kernel = csr.on_vectors(csr.attention_backward)
        context.matrix.run(kernel, *saved, *grads, neighbour_grad, own_grad)
        return None, neighbour_grad, own_grad


def dropout[Matrix: (Tensor, SparseMatrix)](x: Matrix, rate: float, training: bool) -> Matrix:
    """The rate is exact to 2^-16: each random number of 64 bits decides four elements."""
    if not (training and rate):
        return x
    if isinstance(x, SparseMatrix):
        return replace(x, values=dropout(x.values, rate, training), dropped=True)
    bits = x.new_empty(x.numel() // 4 + 1, dtype=torch.int64).random_(-(2**63), None)
    draws = bits.view(torch.int16)[: x.numel()].view(x.shape).to(x.dtype)
    return x * draws.ge_((rate - 0.5) * 2**16).mul_(1 / (1 - rate))
