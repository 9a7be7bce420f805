"""Solving with a symmetric matrix, in blocks so that a pause need not wait for a large one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from playground.network.halting import Halt

_BLOCK = 96


@dataclass(frozen=True)
class Cholesky:
    """The Cholesky factorisation A + shift·I = L·Lᵀ."""

    lower: np.ndarray
    """L, below its diagonal blocks."""
    blocks: list[tuple[int, int, np.ndarray]]
    """The start, the end and the inverse of each diagonal block. NumPy has no triangular solver."""

    @classmethod
    def of(cls, matrix: np.ndarray, shift: float, halt: Halt) -> Self | None:
        """Factorise the shifted matrix. Returns None unless it is positive definite."""
        lower, blocks = np.zeros(matrix.shape), []
        for start in range(0, len(matrix), _BLOCK):
            halt.check()
            end = min(start + _BLOCK, len(matrix))
            panel = matrix[start:, start:end] - lower[start:, :start] @ lower[start:end, :start].T
            try:
                corner = np.linalg.cholesky(panel[: end - start] + shift * np.eye(end - start))
                # An upper triangle is inverted without exchanging rows, so by plain substitution.
                inverse = np.linalg.inv(corner.T).T
            except np.linalg.LinAlgError:
                return None
            lower[end:, start:end] = panel[end - start :] @ inverse.T
            blocks.append((start, end, inverse))
        return cls(lower, blocks)

    def solve(self, vector: np.ndarray) -> np.ndarray:
        """(A + shift·I)⁻¹·vector."""
        x = vector.copy()
        for start, end, inverse in self.blocks:
            x[start:end] = inverse @ (x[start:end] - self.lower[start:end, :start] @ x[:start])
        for start, end, inverse in reversed(self.blocks):
            x[start:end] = (x[start:end] - x[end:] @ self.lower[end:, start:end]) @ inverse
        return x


def steadied(matrix: np.ndarray) -> np.ndarray:
    """The matrix with its diagonal raised by little more than rounding.

    Some moves change nothing, such as adding a constant to all the sums under softmax. They make a matrix
    singular, and without this rounding would decide whether it counts as positive definite.
    """
    diagonal = np.abs(matrix.diagonal())
    return matrix + np.diag(1e-11 * np.where(diagonal > 0, diagonal, diagonal.max()))
