"""The losses that are the negative log likelihood of a distribution, whose parameters the outputs are."""

from dataclasses import dataclass

import numpy as np

from playground.network.losses.loss import Curvature, Loss
from playground.network.mixtures import Mixture, mixture_outputs

_TINY = 1e-300
_LEAST_RATE = _LEAST_DEVIATION = 1e-6


@dataclass(frozen=True)
class CrossEntropy(Loss):
    name, label, title = "cross_entropy", "Cross-entropy", "cross-entropy"
    meaning = "−ln of the probability that the true class is given."
    task = "classes"
    functions = ("sigmoid", "softmax")
    along_sums, likelihood = True, "exact"
    torch = 'F.{entropy}(t, y, reduction="none")'

    def terms(self, f: np.ndarray, y: np.ndarray, function: str) -> np.ndarray:
        terms = -y * np.log(f.clip(_TINY))
        return terms if function == "softmax" else terms - (1 - y) * np.log((1 - f).clip(_TINY))

    def slope(self, f: np.ndarray, y: np.ndarray) -> np.ndarray:
        return f - y

    def curvature(self, f: np.ndarray, y: np.ndarray, kind: Curvature) -> np.ndarray:
        return np.ones_like(f)

    def best_constant(self, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        return np.average(y, axis=0, weights=weights)


@dataclass(frozen=True)
class Poisson(Loss):
    name, label, title = "poisson", "Poisson", "the Poisson loss"
    meaning = "exp(T) − yT, for counts. The prediction exp(T) is never negative."
    task = "regression"
    functions = ("identity",)
    decoding, likelihood, can_be_negative = "rate", "exact", True
    torch = "t.exp() - y * t"

    def terms(self, f: np.ndarray, y: np.ndarray, function: str) -> np.ndarray:
        return np.exp(f) - y * f

    def slope(self, f: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.exp(f) - y

    def curvature(self, f: np.ndarray, y: np.ndarray, kind: Curvature) -> np.ndarray:
        return np.exp(f)

    def best_constant(self, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        return np.log(np.average(y, axis=0, weights=weights).clip(_LEAST_RATE))

    def above_floor(self, loss: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Half the mean deviance."""
        return loss - self.terms(np.log(y.clip(_TINY)), y, "identity").sum(axis=1).mean()

    def objection(self, y: np.ndarray, names: tuple[str, ...]) -> str | None:
        lowest = y.min(axis=0)
        if lowest.min() >= 0:
            return None
        return (
            f"The Poisson loss is for counts, which cannot be negative, and {names[lowest.argmin()]} "
            f"goes down to {lowest.min():.4g}. Use another loss."
        )


@dataclass(frozen=True)
class Normal(Loss):
    name, label, title = "normal", "Normal", "the normal loss"
    meaning = "The outputs are the mean and the spread of a normal, or of several. The loss is −ln density."
    task = "regression"
    functions = ("identity",)
    decoding, likelihood, can_be_negative = "mixture", "exact", True

    components: int = 1

    def terms(self, f: np.ndarray, y: np.ndarray, function: str) -> np.ndarray:
        return -Mixture.of(f).log_density(y[..., 0])[..., None]

    def slope(self, f: np.ndarray, y: np.ndarray) -> np.ndarray:
        mixture = Mixture.of(f)
        shares = mixture.responsibilities(y[:, 0])
        own = shares[:, :, None] * self._own_slopes(mixture, y)
        own[:, :, 2] += mixture.weights
        return own.reshape(len(f), -1)[:, : f.shape[1]]

    def curvature(self, f: np.ndarray, y: np.ndarray, kind: Curvature) -> np.ndarray:
        """But for the Hessian, it is the information that a row would give if its component were known.

        Gauss–Newton shares the row out by the responsibilities, and the information by the weights.
        """
        mixture, (rows, outputs) = Mixture.of(f), f.shape
        weights, inverse, z = mixture.weights, 1 / mixture.deviations, mixture.standardised(y[:, 0])
        shares = weights if kind == "information" else mixture.responsibilities(y[:, 0])
        blocks = np.zeros((*z.shape, 3, 3))
        blocks[..., 0, 0], blocks[..., 1, 1] = inverse**2, 2
        if kind == "hessian":
            own = self._own_slopes(mixture, y)
            blocks[..., 0, 1] = blocks[..., 1, 0] = 2 * z * inverse
            blocks[..., 1, 1] = 2 * z * z
            blocks -= own[..., :, None] * own[..., None, :]
        identity = np.eye(z.shape[1])
        matrix = np.einsum("rk,rkab,kl->rkalb", shares, blocks, identity)
        matrix[:, :, 2, :, 2] += weights[:, :, None] * (identity - weights[:, None, :])
        if kind == "hessian":
            matrix += np.einsum("rk,rka,rl,rlb->rkalb", shares, own, shares, own, optimize=True)
        return matrix.reshape(rows, 3 * z.shape[1], -1)[:, :outputs, :outputs]

    @staticmethod
    def _own_slopes(mixture: Mixture, y: np.ndarray) -> np.ndarray:
        """Of each component's −ln(eᵃ·density), along its μ, ln σ and a."""
        z = mixture.standardised(y[:, 0])
        return np.stack([-z / mixture.deviations, 1 - z * z, np.full_like(z, -1)], axis=-1)

    def best_constant(self, y: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
        """One normal, however many components there are."""
        component = [y.mean(), np.log(max(y.std(), _LEAST_DEVIATION)), 0]
        return np.tile(component, self.components)[: mixture_outputs(self.components)]

    def ties(self, outputs: int) -> bool:
        return True

    def above_floor(self, loss: np.ndarray, y: np.ndarray) -> np.ndarray:
        """The variance of the one normal that would have this loss, like a mean squared error."""
        return np.exp(2 * np.minimum(loss, 300) - 1) / (2 * np.pi)

    def objection(self, y: np.ndarray, names: tuple[str, ...]) -> str | None:
        if len(names) > 1:
            return f"The normal loss is for one target, and these data have {len(names)}. Use another loss."
        return None
