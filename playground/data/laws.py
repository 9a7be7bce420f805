"""The true distributions of generated data, against which a fit can be judged."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))


@dataclass(frozen=True, eq=False, kw_only=True)
class Law:
    stretch: float = 1.0
    shift: float = 0.0

    def _unstretched(self, points: np.ndarray) -> np.ndarray:
        plain = np.array(points, dtype=np.float64)
        plain[:, 0] = (plain[:, 0] - self.shift) / self.stretch
        return plain


@dataclass(frozen=True, eq=False)
class RegressionLaw(Law):
    """The true distribution of a regression's targets.

    It holds no lambda, since it is pickled with saved rows for the lesson editor's preview.
    """

    function: Callable[[np.ndarray], np.ndarray]
    scatter: Callable[[np.ndarray], np.ndarray]
    """The variance of a target about `function`, without outliers."""
    offsets: Callable[[np.ndarray], np.ndarray] | None = None
    """How far each branch lies above `function`, as (n, branches), if the targets lie along several."""

    def mean(self, points: np.ndarray) -> np.ndarray:
        """The targets without noise or outliers, as an (n, 1) array."""
        return self.function(self._unstretched(points))[:, None]

    def variance(self, points: np.ndarray) -> np.ndarray:
        """The variance of the targets without outliers, as an (n, 1) array."""
        return self.scatter(self._unstretched(points))[:, None]

    def branches(self, points: np.ndarray) -> np.ndarray:
        """The curves along which the targets lie, as (n, branches). Most data have only their mean."""
        return self.mean(points) + (self.offsets(self._unstretched(points)) if self.offsets else 0)


class ClassLaw(Law, ABC):
    @abstractmethod
    def probabilities(self, points: np.ndarray) -> np.ndarray:
        """P(class | x), as an (n, classes) array."""

    @property
    @abstractmethod
    def bayes_error(self) -> float:
        """E[1 − max P(class | X)], the error that no classifier can beat."""


@dataclass(frozen=True, eq=False)
class NormalMixture(ClassLaw):
    """Equally likely classes, each an even mixture of normals with one covariance LLᵀ."""

    centres: np.ndarray
    """(classes, components, 2)."""
    root: np.ndarray
    """The matrix L, a square root of the covariance."""

    def probabilities(self, points: np.ndarray) -> np.ndarray:
        return self._posterior(self._whiten(self._unstretched(points)))

    @cached_property
    def bayes_error(self) -> float:
        place, offsets = np.arange(40_000), even_normal_points(40_000)
        centres = self._whiten(self.centres.reshape(-1, 2))
        return float(1 - self._posterior(centres[place % len(centres)] + offsets).max(axis=1).mean())

    def _whiten(self, points: np.ndarray) -> np.ndarray:
        return points @ np.linalg.inv(self.root).T

    def _posterior(self, white: np.ndarray) -> np.ndarray:
        centres = self._whiten(self.centres.reshape(-1, 2))
        density = np.empty((len(white), len(self.centres)))
        for start in range(0, len(white), 1024):
            exponent = white[start : start + 1024] @ centres.T - (centres**2).sum(axis=1) / 2
            exponent -= exponent.max(axis=1, keepdims=True)
            density[start : start + 1024] = np.exp(exponent).reshape(-1, *self.centres.shape[:2]).sum(axis=2)
        return density / density.sum(axis=1, keepdims=True)


@dataclass(frozen=True, eq=False)
class Squares(ClassLaw):
    """X is uniform on [−1, 1]², and takes the colour of the square that X + noise falls in."""

    squares: int
    noise: float

    def colour(self, points: np.ndarray) -> np.ndarray:
        return self._stripe(points).sum(axis=1) % 2

    def probabilities(self, points: np.ndarray) -> np.ndarray:
        across, up = self._chance_of_odd_stripe(self._unstretched(points)).T
        odd = across * (1 - up) + up * (1 - across)
        return np.column_stack([1 - odd, odd])

    @cached_property
    def bayes_error(self) -> float:
        odd = self._chance_of_odd_stripe((np.arange(20_000) + 0.5) / 10_000 - 1)
        wrong = float(np.minimum(odd, 1 - odd).mean())
        # Mistaking both stripes gives the right colour again.
        return 2 * wrong * (1 - wrong)

    def _stripe(self, values: np.ndarray) -> np.ndarray:
        return np.clip(np.floor((values + 1) * self.squares / 2), 0, self.squares - 1).astype(np.int64)

    def _chance_of_odd_stripe(self, values: np.ndarray) -> np.ndarray:
        if not self.noise:
            return self._stripe(values) % 2.0
        from scipy.special import ndtr

        edges = np.linspace(-1, 1, self.squares + 1)[1:-1]
        return ndtr((values[..., None] - edges) / self.noise) @ (-1.0) ** np.arange(len(edges))


def even_normal_points(count: int) -> np.ndarray:
    """Points that cover the plane's standard normal distribution far more evenly than random draws do."""
    place = np.arange(count)
    return np.sqrt(-2 * np.log((place + 0.5) / count))[:, None] * on_circle(place * GOLDEN_ANGLE)


def on_circle(angle: np.ndarray) -> np.ndarray:
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)
