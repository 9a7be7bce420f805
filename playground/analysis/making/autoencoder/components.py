"""Principal components as a rival to an autoencoder: the best flat code of the same size."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from playground.data.recent import Recent
from playground.data.scaling import Scaling

if TYPE_CHECKING:
    from playground.training.setup import Setup

_MOST_VALUES = 20_000_000
"""The most values to fit the components to. If there are more, evenly spaced training rows are taken."""
_MOST_EXACT = 1200
"""The components are found by a randomised method if there are more rows and more columns than this."""
_fitted: Recent[Components] = Recent(4)


@dataclass(frozen=True, eq=False)
class Components:
    """Principal components of the targets as the loss sees them, so scaled if `data.scale_targets` is on."""

    scaling: Scaling
    mean: np.ndarray
    basis: np.ndarray
    """(components, columns), orthonormal."""

    def scores(self, points: np.ndarray) -> np.ndarray:
        return (self.scaling.targets(points) - self.mean) @ self.basis.T

    def decode(self, scores: np.ndarray) -> np.ndarray:
        return self.scaling.unscale_targets(self.mean + scores @ self.basis)

    def reconstruct(self, points: np.ndarray) -> np.ndarray:
        return self.decode(self.scores(points))


def principal_components(setup: Setup, count: int) -> Components:
    """The first `count` principal components of the training rows that have arrived.

    There are fewer if there are fewer rows or columns than that.
    """
    dataset, scaling, rows = setup.problem.dataset, setup.scaling, setup.rows

    def fit() -> Components:
        some = rows[:: 1 + len(rows) * dataset.points.shape[1] // _MOST_VALUES]
        values = scaling.targets(dataset.points[some])
        mean = values.mean(axis=0)
        return Components(scaling, mean, _directions(values - mean, min(count, *values.shape)))

    units = (scaling.target_centre.tobytes(), scaling.target_spread.tobytes())
    return _fitted.get((dataset, units, rows.tobytes(), count), fit)


def _directions(centred: np.ndarray, count: int) -> np.ndarray:
    if min(centred.shape) > _MOST_EXACT:
        from sklearn.utils.extmath import randomized_svd

        return randomized_svd(centred, count, random_state=0)[2]
    if len(centred) < centred.shape[1]:
        return np.linalg.svd(centred, full_matrices=False)[2][:count]
    return np.linalg.eigh(centred.T @ centred)[1].T[::-1][:count]


def squared_error(scaling: Scaling, points: np.ndarray, reconstructions: np.ndarray) -> float:
    """The mean over rows and columns, in the units of the loss."""
    with np.errstate(all="ignore"):
        return float(np.mean(((reconstructions - points) / scaling.target_spread) ** 2))
