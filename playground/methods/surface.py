"""The objective as full-batch methods see it, and the search along a line across it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from playground.network.activations import Activation
from playground.network.unit_activations import by_unit

if TYPE_CHECKING:
    from playground.network.objective import Objective

SUFFICIENT = 1e-4
"""Armijo's constant: the share of the promised fall that a step must deliver."""
_ROUNDING = 4e-16
_MOST_TRIALS = 50
_MOST_SIDES = 40


class Point(NamedTuple):
    weights: np.ndarray
    value: float
    """Infinite where the objective or its gradient has overflowed."""
    gradient: np.ndarray
    """The objective's gradient. Where L1 has a kink, it is the downhill slope, or 0 if both sides go up."""
    smooth_gradient: np.ndarray
    """The gradient without the L1 penalty on the parameters."""


class Surface:
    """Deals with L1 for every method: a step that would carry a weight across 0 leaves it at 0.

    It stays there until the loss pulls harder than the penalty. Otherwise each method would jam at the
    first kink, far from the minimum.
    """

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self._l1 = objective.strengths.l1[objective.graph.free]
        self._kinked = self._l1 > 0
        self._no_l1 = not self._kinked.any()
        network, layout = objective.graph.network, objective.layout
        self.creased = (
            not layout.loss.smooth
            or layout.output_function == "relu"
            or any(layer.activity_penalty.l1 for layer in network.layers)
            or bool(by_unit(objective.graph, Activation.has_kink).any())
        )
        """Whether there are kinks that depend on the rows, and so may lie anywhere."""

    def at(self, weights: np.ndarray) -> Point:
        value, gradient = self.objective.value_and_gradient(weights)
        if not math.isfinite(gradient @ gradient):
            value = math.inf
        if self._no_l1:
            return Point(weights, value, gradient, gradient)
        downhill = np.sign(gradient) * np.maximum(np.abs(gradient) - self._l1, 0)
        smooth = gradient - self._l1 * np.sign(weights)
        return Point(weights, value, np.where(weights == 0, downhill, gradient), smooth)

    def moved(self, here: Point, move: np.ndarray) -> Point:
        weights = here.weights + move
        if not self._no_l1:
            side = np.where(here.weights == 0, -np.sign(here.gradient), np.sign(here.weights))
            weights[self._kinked & (weights * side <= 0)] = 0
        return self.at(weights)

    def restrict(self, here: Point, matrix: np.ndarray) -> np.ndarray:
        """A curvature matrix with the weights that L1 holds at 0 cut off from the others."""
        if self._no_l1:
            return matrix
        loose = ~(self._at_kink(here) & (here.gradient == 0))
        return np.where(np.outer(loose, loose), matrix, np.diag(np.abs(matrix.diagonal())))

    def secant(self, here: Point, there: Point) -> tuple[np.ndarray, np.ndarray]:
        """The move s, and the change y of the gradient, which tells the curvature along it."""
        change = there.smooth_gradient - here.smooth_gradient
        if not self._no_l1:
            change[self._at_kink(here) & self._at_kink(there)] = 0
        return there.weights - here.weights, change

    def search(
        self, here: Point, direction: np.ndarray, length: float, flatness: float, strong: bool = True
    ) -> tuple[Point, float]:
        """A point along `direction` that meets Wolfe's conditions, and its multiple of `direction`.

        The objective must fall enough, and the slope must rise to `flatness` times its first value; if
        `strong`, its size must be that small. A kink may allow no such point, and then the lowest found
        is returned, which may be `here`. The first trial is at `length`.
        """
        if not self._no_l1:
            direction = np.where(self._at_kink(here) & (direction * here.gradient >= 0), 0, direction)
        first_slope = float(here.gradient @ direction)
        low, high = _Trial(0.0, here, first_slope), None
        for _ in range(_MOST_TRIALS):
            if not perceptible(-first_slope * abs(length - low.length), here):
                break
            there = self.moved(here, length * direction)
            moving = direction if self._no_l1 else np.where(self._at_kink(there), 0, direction)
            trial = _Trial(length, there, float(there.gradient @ moving))
            if not (there.value < low.point.value and falls_enough(here, there)):
                high = trial
            elif flatness * first_slope <= trial.slope <= (-flatness * first_slope if strong else math.inf):
                return there, length
            else:
                if trial.slope * (high.length - length if high else 1) >= 0:
                    high = low
                low = trial
            if high and abs(high.length - low.length) < 1e-3 * low.length:
                break
            length = _between(low, high) if high else 4 * length
        return low.point, low.length

    def descend(self, here: Point) -> Point:
        """Search straight downhill with nothing known of the scale: the first trial is at a distance of 1."""
        return self.search(here, -here.gradient, 1 / norm(here.gradient), flatness=0.1)[0]

    def descend_along_kinks(self, here: Point, fall: float) -> Point:
        """Seek at least `fall`, in a direction that goes down on every side of the kinks nearby.

        Such a direction is minus the shortest weighted mean of the gradients on all those sides. They
        are gathered one by one, each from where the direction so far promised twice the fall and failed.
        """
        direction, sides = -here.gradient, [here.gradient]
        while self.creased and len(sides) < _MOST_SIDES and norm(direction) > 1e-9 * norm(here.gradient):
            length = float(2 * max(fall, 1e-13 * abs(here.value)) / (direction @ direction))
            ahead = self.moved(here, length * direction)
            if not math.isfinite(ahead.value):
                break
            if ahead.value < here.value - fall:
                return self.search(ahead, direction, 100 * length, flatness=0.1)[0]
            sides.append(ahead.gradient)
            direction = -_shortest_mean(np.array(sides))
        return self.descend(here)

    def _at_kink(self, point: Point) -> np.ndarray:
        return self._kinked & (point.weights == 0)


def _shortest_mean(vectors: np.ndarray) -> np.ndarray:
    """The point nearest 0 in the convex hull of the rows."""
    from scipy.optimize import nnls  # Slow to import, and seldom needed.

    # The triangle of a QR factorisation has the same lengths and angles in far fewer dimensions.
    small = np.linalg.qr(vectors.T / np.abs(vectors).max(), mode="r")
    ones = np.ones(len(vectors))
    shares = nnls(np.vstack([small, ones]), np.append(np.zeros(len(small)), 1), maxiter=10_000)[0]
    return shares @ vectors / shares.sum()


def norm(vector: np.ndarray) -> float:
    return math.sqrt(vector @ vector)


def perceptible(fall: float, here: Point) -> bool:
    """Whether such a fall of the objective would show above its rounding error."""
    return fall > _ROUNDING * abs(here.value)


def falls_enough(here: Point, there: Point) -> bool:
    """Whether the objective falls enough from `here` to `there`, by Armijo's condition."""
    promised = -float(here.gradient @ (there.weights - here.weights))
    return here.value - there.value > max(0.0, SUFFICIENT * promised)


def gain_ratio(here: Point, there: Point, curvature: np.ndarray) -> float:
    """The fall of the objective over the fall of its quadratic model, or 0 unless both fell."""
    move = there.weights - here.weights
    promised = -float(move @ (here.gradient + curvature @ move / 2))
    return (here.value - there.value) / promised if promised > 0 and there.value < here.value else 0.0


class _Trial(NamedTuple):
    length: float
    point: Point
    slope: float


def _between(low: _Trial, high: _Trial) -> float:
    """The minimum of the cubic through two trials' values and slopes, kept away from both ends."""
    width, rise = high.length - low.length, high.point.value - low.point.value
    # The cubic is a·u + b·u² + c·u³, for u from 0 at `low` to 1 at `high`.
    a = low.slope * width
    c = a + high.slope * width - 2 * rise
    b = rise - a - c
    divisor = b + math.sqrt(max(0.0, b * b - 3 * a * c))
    share = -a / divisor if divisor > 0 else 0.5
    return low.length + width * (min(share, 0.9) if share > 0.1 else 0.1)
