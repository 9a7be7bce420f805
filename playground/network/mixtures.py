"""Mixtures of normal distributions, as the outputs of a network give them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

MOST_COMPONENTS = 10
_HALF_LOG_TWO_PI = np.log(2 * np.pi) / 2
_BISECTIONS = 40


def mixture_outputs(components: int) -> int:
    """The number of outputs of a mixture.

    Each component has μ, ln σ and a, where softmax(a) are the weights. One alone has no a.
    """
    return 3 * components if components > 1 else 2


def log_sum_exp(x: np.ndarray, axis: int = -1) -> np.ndarray:
    return np.logaddexp.reduce(x, axis=axis, keepdims=True)


@dataclass(frozen=True, eq=False)
class Mixture:
    """A mixture for each of some points. The components lie along the last axis of each array.

    Its methods take a value y for each point, and broadcast: y of the shape (m, 1) gives (m, points).
    """

    means: np.ndarray
    log_deviations: np.ndarray
    log_weights: np.ndarray

    @classmethod
    def of(cls, outputs: np.ndarray) -> Self:
        logits = outputs[..., 2::3] if outputs.shape[-1] > 2 else np.zeros_like(outputs[..., :1])
        return cls(outputs[..., 0::3], outputs[..., 1::3], logits - log_sum_exp(logits))

    def as_outputs(self) -> np.ndarray:
        parts = np.stack([self.means, self.log_deviations, self.log_weights], axis=-1)
        return parts.reshape(*self.means.shape[:-1], 3 * self.means.shape[-1])

    def scaled(self, centre: float, spread: float) -> Self:
        """The distribution of centre + spread·y."""
        return type(self)(
            centre + spread * self.means, self.log_deviations + np.log(spread), self.log_weights
        )

    @property
    def weights(self) -> np.ndarray:
        return np.exp(self.log_weights)

    @property
    @np.errstate(over="ignore")
    def deviations(self) -> np.ndarray:
        return np.exp(self.log_deviations)

    @property
    def mean(self) -> np.ndarray:
        return (self.weights * self.means).sum(axis=-1)

    @property
    @np.errstate(over="ignore", invalid="ignore")
    def deviation(self) -> np.ndarray:
        squares = self.deviations**2 + (self.means - self.mean[..., None]) ** 2
        return np.sqrt((self.weights * squares).sum(axis=-1))

    def standardised(self, y: np.ndarray) -> np.ndarray:
        """(y − μ)/σ for each component."""
        return (y[..., None] - self.means) / self.deviations

    def _log_parts(self, y: np.ndarray) -> np.ndarray:
        return self.log_weights - self.log_deviations - self.standardised(y) ** 2 / 2 - _HALF_LOG_TWO_PI

    def log_density(self, y: np.ndarray) -> np.ndarray:
        return log_sum_exp(self._log_parts(y))[..., 0]

    def density(self, y: np.ndarray) -> np.ndarray:
        return np.exp(self._log_parts(y)).sum(axis=-1)

    def responsibilities(self, y: np.ndarray) -> np.ndarray:
        """The probability of each component, given y."""
        parts = self._log_parts(y)
        return np.exp(parts - log_sum_exp(parts))

    def below(self, y: np.ndarray) -> np.ndarray:
        """The probability of a value below y."""
        from scipy.special import ndtr

        return (self.weights * ndtr(self.standardised(y))).sum(axis=-1)

    def quantile(self, share: float) -> np.ndarray:
        """The value with this probability below it. It lies among the components' own quantiles."""
        from scipy.special import ndtri

        own = self.means + ndtri(share) * self.deviations
        low, high = own.min(axis=-1), own.max(axis=-1)
        for _ in range(_BISECTIONS if own.shape[-1] > 1 else 0):
            middle = (low + high) / 2
            is_above = self.below(middle) > share
            low, high = np.where(is_above, low, middle), np.where(is_above, middle, high)
        return (low + high) / 2

    def sample(self, rng: np.random.Generator) -> np.ndarray:
        """Draw one value from each point's mixture."""
        shape = self.means.shape[:-1]
        chosen = (self.weights.cumsum(axis=-1)[..., :-1] < rng.random((*shape, 1))).sum(
            axis=-1, keepdims=True
        )
        draws = self.means + self.deviations * rng.normal(size=(*shape, 1))
        return np.take_along_axis(draws, chosen, axis=-1)[..., 0]
