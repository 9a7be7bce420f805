"""The losses of one row, for outputs f and targets y. Training runs `kernels/sweep.py` and `backward.py`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

LossName = Literal["cross_entropy", "squared", "absolute"]
_TINY = 1e-300

Pairwise = Callable[[np.ndarray, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Loss:
    label: str
    terms: Callable[[np.ndarray, np.ndarray, str], np.ndarray]
    """From f, y and the output function to each output's part of the loss."""
    slope: Pairwise | None
    """∂loss/∂f. Cross-entropy has none here, since its slope along the sums T is simply f − y."""
    best_constant: Callable[[np.ndarray], np.ndarray]
    """The f of least loss among those that ignore the inputs, from the rows of y."""
    torch: str
    """The terms in an exported script, from the sums t, the outputs z[-1] and the targets y."""
    smooth: bool = True
    """Whether it has curvature, and no kink."""
    likelihood: Literal["classes", "normal"] | None = None
    """The model whose negative log likelihood it is, up to a factor, if a sampler can use that."""

    @property
    def needs_probabilities(self) -> bool:
        return self.likelihood == "classes"


def _cross_entropy(f: np.ndarray, y: np.ndarray, output_function: str) -> np.ndarray:
    terms = -y * np.log(f.clip(_TINY))
    return terms if output_function == "softmax" else terms - (1 - y) * np.log((1 - f).clip(_TINY))


LOSSES: dict[str, Loss] = {
    "cross_entropy": Loss(
        "Cross-entropy",
        _cross_entropy,
        None,
        lambda y: y.mean(axis=0),
        'F.{entropy}(t, y, reduction="none")',
        likelihood="classes",
    ),
    "squared": Loss(
        "Squared",
        lambda f, y, _: (f - y) ** 2,
        lambda f, y: 2 * (f - y),
        lambda y: y.mean(axis=0),
        "(z[-1] - y) ** 2",
        likelihood="normal",
    ),
    "absolute": Loss(
        "Absolute",
        lambda f, y, _: np.abs(f - y),
        lambda f, y: np.sign(f - y),
        lambda y: np.median(y, axis=0),
        "(z[-1] - y).abs()",
        smooth=False,
    ),
}
