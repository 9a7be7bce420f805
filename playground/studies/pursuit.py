"""Projection pursuit regression: f(x) = ȳ + Σ βₘ gₘ(ωₘᵀx), fitted stagewise with backfitting.

Each g is a penalised cubic spline whose smoothness is chosen by generalised cross-validation. Several
targets, or class indicators, share the g and differ in β, as in Friedman's SMART.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.interpolate import BSpline

from playground.network.halting import Halt

_INTERVALS = 16
_SMOOTHNESSES = np.geomspace(1e-3, 1e5, 17)
_FIRST_DIRECTIONS = 12
_MOST_ROWS = 5000
_FREEDOM_COST = 1.4
"""Each degree of freedom counts this much, which curbs the criterion's known habit of undersmoothing."""


class RidgeTerm(NamedTuple):
    direction: np.ndarray
    """ω: a unit vector over the standardised inputs."""
    spline: BSpline
    loadings: np.ndarray
    """β: a unit vector over the targets."""
    freedom: float

    @property
    def span(self) -> tuple[float, float]:
        """The range of the training rows' projections. Beyond it, g stays level."""
        return self.spline.t[3], self.spline.t[-4]

    def height(self, inputs: np.ndarray) -> np.ndarray:
        return self.spline((inputs @ self.direction).clip(*self.span))

    def term(self, inputs: np.ndarray) -> np.ndarray:
        return np.outer(self.height(inputs), self.loadings)


@dataclass(frozen=True, eq=False)
class Pursuit:
    centre: np.ndarray
    spread: np.ndarray
    mean: np.ndarray
    ridges: tuple[RidgeTerm, ...]
    classes: bool

    def predict(self, points: np.ndarray, halt: Halt | None = None) -> np.ndarray:
        inputs = (points - self.centre) / self.spread
        values = self.mean + sum(ridge.term(inputs) for ridge in self.ridges)
        if not self.classes:
            return values
        shares = values.clip(1e-9, 1)
        return shares / shares.sum(axis=1, keepdims=True)


def fit_pursuit(points: np.ndarray, targets: np.ndarray, classes: bool, most: int, halt: Halt) -> Pursuit:
    """Adds up to `most` terms, while each lowers the generalised cross-validation error by 2% or more."""
    stride = 1 + (len(points) - 1) // _MOST_ROWS
    points, targets = points[::stride], targets[::stride]
    centre, spread, mean = points.mean(axis=0), points.std(axis=0), targets.mean(axis=0)
    spread[np.ptp(points, axis=0) == 0] = 1
    inputs, wanted = (points - centre) / spread, targets - mean
    kept: list[RidgeTerm] = []
    lowest = np.inf
    while len(kept) < most:
        ridges = [*kept, _new_ridge(inputs, wanted - sum(ridge.term(inputs) for ridge in kept), halt)]
        for _ in range(4 if kept else 0):
            for place, ridge in enumerate(ridges):
                others = sum(other.term(inputs) for other in ridges if other is not ridge)
                ridges[place] = _turned(inputs, wanted - others, ridge.direction, halt)
        freedom = sum(ridge.freedom + inputs.shape[1] - 1 for ridge in ridges)
        error = _criterion(_misfit(inputs, wanted, *ridges), freedom, len(inputs))
        if kept and not error < 0.98 * lowest:
            break
        kept, lowest = ridges, error
    return Pursuit(centre, spread, mean, tuple(kept), classes)


def _criterion(squares: float, freedom: float, rows: int) -> float:
    return squares / max(1e-3, 1 - _FREEDOM_COST * freedom / rows) ** 2


def _misfit(inputs: np.ndarray, wanted: np.ndarray, *ridges: RidgeTerm) -> float:
    return float(((wanted - sum(ridge.term(inputs) for ridge in ridges)) ** 2).sum())


def _new_ridge(inputs: np.ndarray, wanted: np.ndarray, halt: Halt) -> RidgeTerm:
    """Fit a new ridge from the best of several directions, since turning finds only the nearest minimum."""
    angles = np.linspace(0, np.pi, _FIRST_DIRECTIONS, endpoint=False)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    if inputs.shape[1] != 2:
        directions = np.random.default_rng(0).normal(size=(_FIRST_DIRECTIONS, inputs.shape[1]))
    linear = [slope for slope in np.linalg.lstsq(inputs, wanted, rcond=1e-3)[0].T if slope.any()]
    tried = (_smoothed(inputs, wanted, direction) for direction in (*directions, *linear))
    return _turned(
        inputs, wanted, min(tried, key=lambda ridge: _misfit(inputs, wanted, ridge)).direction, halt
    )


def _turned(inputs: np.ndarray, wanted: np.ndarray, direction: np.ndarray, halt: Halt) -> RidgeTerm:
    """Alternates smoothing with a Gauss–Newton step in ω (ESL's equation 11.4), halved until it helps."""
    ridge = _smoothed(inputs, wanted, direction)
    misfit = _misfit(inputs, wanted, ridge)
    for _ in range(10 if inputs.shape[1] > 1 else 0):
        halt.check()
        slopes = ridge.spline(inputs @ ridge.direction, nu=1)[:, None] * inputs
        turn = np.linalg.lstsq(slopes, wanted @ ridge.loadings - ridge.height(inputs), rcond=1e-6)[0]
        for share in (1, 0.5, 0.25):
            turned = _smoothed(inputs, wanted, ridge.direction + share * turn)
            if (lower := _misfit(inputs, wanted, turned)) < 0.9995 * misfit:
                ridge, misfit = turned, lower
                break
        else:
            break
    return ridge


def _smoothed(inputs: np.ndarray, wanted: np.ndarray, direction: np.ndarray) -> RidgeTerm:
    """The best g and β along a direction."""
    direction = direction / (np.linalg.norm(direction) or 1)
    direction = direction * (np.sign(direction[np.abs(direction).argmax()]) or 1)
    along = inputs @ direction
    width = (np.ptp(along) or 1) * (1 + 2e-9) / _INTERVALS
    knots = along.min() + width * (np.arange(-3, _INTERVALS + 4) - 1e-9)
    basis = BSpline.design_matrix(along, knots, 3, extrapolate=True).toarray()
    bends = np.diff(np.eye(basis.shape[1]), 2, axis=0)
    gram, moments = basis.T @ basis, basis.T @ wanted
    inverses = np.linalg.inv(
        gram + _SMOOTHNESSES[:, None, None] * (bends.T @ bends) + 1e-9 * np.eye(len(gram))
    )
    fits, freedoms = inverses @ moments, np.einsum("sij,ji->s", inverses, gram)
    squares = (wanted**2).sum() + ((gram @ fits - 2 * moments) * fits).sum(axis=(1, 2))
    best = int(np.argmin([_criterion(*pair, len(along)) for pair in zip(squares, freedoms, strict=True)]))
    loadings = np.linalg.eigh(moments.T @ fits[best])[1][:, -1]
    loadings = loadings * (np.sign(loadings[-1]) or 1)
    return RidgeTerm(direction, BSpline(knots, fits[best] @ loadings, 3), loadings, float(freedoms[best]))
