"""Bring a matrix's columns to comparable sizes, and keep sparse ones sparse."""

import numpy as np
import torch
import torch.nn.functional as F
from scipy import sparse
from torch import Tensor, nn

WORD_COLUMNS = 50  # from this many sparse columns on, they are a bag of words
SKEWED = 3.0
FARTHEST = 10.0  # standard deviations


class Scaler(nn.Module):
    """Dense columns are standardised, after a logarithm if they have a long tail.

    The others are brought within ±1, and a bag of words gets unit length in each row.
    """

    dense: Tensor
    others: Tensor
    logged: Tensor
    centre: Tensor
    spread: Tensor
    largest: Tensor

    def __init__(self, tensors: dict[str, Tensor]) -> None:
        super().__init__()
        for name in ("dense", "others", "logged", "centre", "spread", "largest"):
            self.register_buffer(name, tensors[name])

    @classmethod
    def fit(cls, x: sparse.csr_array) -> Scaler:
        def per_column(entries: np.ndarray) -> np.ndarray:
            return np.bincount(x.indices[entries], minlength=x.shape[1])

        filled, gaps = per_column(x.data != 0), per_column(np.isnan(x.data))
        binary, is_sparse = per_column(x.data == 1) == filled, filled < x.shape[0] / 2
        # A common word in a bag whose rows are normalised already.
        shares = (per_column((x.data > 0) & (x.data <= 1)) == filled) & (filled < x.shape[0])
        is_word = (is_sparse | shares) & (is_sparse.sum() >= WORD_COLUMNS)
        is_dense = (gaps > 0) | ~(binary | is_word)
        dense, others = np.flatnonzero(is_dense), np.flatnonzero(~is_dense)

        values = torch.from_numpy(x[:, dense].toarray())
        centre, spread = _moments(values)
        logged = ((values - centre) / spread).pow(3).nanmean(0).abs() > SKEWED
        centre, spread = _moments(_logarithm(values, logged))
        largest = np.ones(len(others), np.float32)
        rest = x[:, others]
        np.maximum.at(largest, rest.indices, abs(rest.data))
        arrays = {"dense": dense, "others": others, "largest": largest}
        tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
        return cls(tensors | {"logged": logged, "centre": centre, "spread": spread})

    def forward(self, x: Tensor) -> Tensor:
        x = x.to_dense().to(self.centre.dtype)
        others = x[:, self.others] / self.largest
        if len(self.others) >= WORD_COLUMNS:
            others = F.normalize(others, dim=1)
        return torch.cat([self._standardised(x[:, self.dense]), others], dim=1)

    def apply_sparse(self, x: sparse.csr_array) -> sparse.csr_array:
        """`forward`, for a matrix that may be too wide to be dense."""
        dense = self._standardised(torch.from_numpy(x[:, self.dense.numpy()].toarray()))
        others = x[:, self.others.numpy()]
        others.eliminate_zeros()
        others.data = np.nan_to_num(others.data) / self.largest.numpy()[others.indices]
        if len(self.others) >= WORD_COLUMNS:
            lengths = np.sqrt(others.power(2).sum(axis=1)).clip(min=1e-12)
            others.data /= np.repeat(lengths, np.diff(others.indptr))
        return sparse.hstack(
            [sparse.csr_array(dense.numpy()), others], "csr", np.float32
        ).sorted_indices()

    def _standardised(self, values: Tensor) -> Tensor:
        scores = (_logarithm(values, self.logged) - self.centre) / self.spread
        return scores.nan_to_num().clamp(-FARTHEST, FARTHEST)


def _logarithm(values: Tensor, columns: Tensor) -> Tensor:
    return (
        torch.where(columns, values.sign() * values.abs().log1p(), values)
        if columns.any()
        else values
    )


def _moments(values: Tensor) -> tuple[Tensor, Tensor]:
    exact = values.double()
    centre = exact.nanmean(0).nan_to_num()
    spread = (exact - centre).square_().nanmean(0).sqrt().float()
    return centre.float(), torch.where(spread > 0, spread, 1)
