"""The objective over the part of a slice that is in view: its heights, its contours and its minimum."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from playground.analysis.inspection.landscape.minima import lowest_minima
from playground.analysis.inspection.landscape.slices import Slice
from playground.analysis.plane import Plane, join_lines
from playground.analysis.snapshot import Snapshot
from playground.network.halting import Halt
from playground.training.problem import Problem

SIDE = 129
"""The number of points along a side of the grid of heights.

A landscape that is too costly for that many values is interpolated.
"""
_WORK = 1.5e9
"""Links times rows times grid points: a few tenths of a second."""
_LEAST_SIDE, _MOVING_SIDE, _CURVE_POINTS = 21, 61, 513
_CONTOURS = 16


class HeightScale(NamedTuple):
    """Heights from 0 to 1, as ln(1 + (value − lowest) / knee). That spreads out the low ground."""

    lowest: float
    knee: float
    highest: float

    @classmethod
    def of(cls, values: np.ndarray, lowest: float) -> "HeightScale":
        above = values[np.isfinite(values)].clip(max=1e300) - lowest
        if not len(above) or above.max() <= 1e-12 * abs(lowest):
            return cls(lowest, max(1, abs(lowest)), lowest + max(1, abs(lowest)))
        return cls(
            lowest,
            float(max(np.quantile(above, 0.1), 1e-9 * above.max(), np.median(above) / 50)),
            lowest + float(above.max()),
        )

    @property
    def _top(self) -> float:
        return float(np.log1p((self.highest - self.lowest) / self.knee))

    def heights(self, values: np.ndarray) -> np.ndarray:
        return np.log1p((values.clip(self.lowest, self.highest) - self.lowest) / self.knee) / self._top

    def value(self, height: float) -> float:
        return self.lowest + self.knee * float(np.expm1(height * self._top))


@dataclass(frozen=True, eq=False)
class Terrain:
    slice: Slice
    plane: Plane
    values: np.ndarray
    """(rows, columns) of the objective, with row 0 at the bottom. Along one parameter, a single row."""
    scale: HeightScale
    heights: np.ndarray
    """(SIDE, SIDE) on that scale. Along one parameter there are none."""
    contours: np.ndarray
    """(n, 2), with NaN between lines."""
    minima: np.ndarray
    """(n, 2): where the lowest ground in view is a minimum of the slice."""
    rows: int
    """How many training rows were used."""
    is_moving: bool
    basis: tuple[object, ...]
    """All that the terrain depends on, as `basis_of` gives it."""

    def contains(self, places: np.ndarray) -> np.ndarray:
        inside = (places >= self.plane.low) & (places <= self.plane.high)
        return np.asarray(inside[..., : self.slice.dimensions].all(axis=-1))

    def value_near(self, x: float, y: float) -> float:
        across, up = self.plane.ticks(self.values.shape[1])
        return float(self.values[np.abs(up - y).argmin() % len(self.values), np.abs(across - x).argmin()])


def objective_settings(problem: Problem) -> tuple[object, ...]:
    """All the settings that the objective depends on. That leaves out the method and the starting weights."""
    experiment = problem.experiment.unlabelled()
    return (
        problem.dataset,
        experiment.data,
        experiment.seed,
        experiment.ensemble,
        experiment.method.own_loss,
        [value for key, value in experiment.training if key != "steps"],
        [value for key, value in experiment.network if key != "init"],
    )


def basis_of(snapshot: Snapshot) -> tuple[object, ...]:
    """All that a landscape depends on: the objective's settings, the number of rows and the scaling.

    A run can change the last two as its rows arrive.
    """
    scaling = snapshot.setup.scaling
    numbers = (scaling.centre, scaling.spread, scaling.target_centre, scaling.target_spread)
    return (
        objective_settings(snapshot.problem),
        len(snapshot.setup.rows),
        [np.ravel(n).tolist() for n in numbers],
    )


def objective_over(
    snapshot: Snapshot, over: Slice, rows: int, halt: Halt
) -> Callable[[np.ndarray], np.ndarray]:
    """The objective as a function of places on the slice, given as rows of x, or of x and y.

    It uses evenly spaced training rows, at most `rows` of them.
    """
    objective = snapshot.setup.objective(snapshot.parameters, halt)
    stride = -(-len(objective.inputs) // rows)
    inputs, targets = objective.inputs[::stride].copy(), objective.targets[::stride].copy()
    sampled = replace(objective, inputs=inputs, targets=targets)
    share = objective.share * len(objective.inputs) / len(inputs)  # The sample stands for all the rows.
    count = max(1, 200_000 // len(over.origin))

    def values(places: np.ndarray) -> np.ndarray:
        directions = over.directions[: places.shape[1]]
        parts = (places[at : at + count] @ directions for at in range(0, len(places), count))
        return np.concatenate(
            [np.empty(0), *(sampled.values_of_all(over.origin + each, share) for each in parts)]
        )

    return values


def survey(snapshot: Snapshot, over: Slice, plane: Plane, halt: Halt, is_moving: bool = False) -> Terrain:
    """A slice that `is_moving` with the run is surveyed often, and so on a coarser grid."""
    graph, count = snapshot.graph, len(snapshot.setup.rows)
    work = len(graph.links.source) + 20 * int(graph.first[-1])
    side = int(np.clip(np.sqrt(_WORK / work / count), _LEAST_SIDE, _MOVING_SIDE if is_moving else SIDE))
    stride = int(np.ceil(count / max(100, _WORK / work / side**2)))
    rows = -(-count // stride)
    function = objective_over(snapshot, over, rows, halt)
    if over.dimensions == 1:
        ticks = plane.ticks(min(side**2, _CURVE_POINTS))[:1]
        values = function(ticks[0][:, None])
    else:
        ticks = plane.ticks(side)
        values = plane.fold(function(plane.points(side)), side)
    minima, lowest = lowest_minima(function, ticks, values)
    scale = HeightScale.of(values, lowest)
    heights = contours = np.empty((0, 2))
    if over.dimensions == 2:
        heights = scale.heights(_refined(values))
        levels = (np.arange(_CONTOURS) + (0.5 if is_moving else _phase(heights))) / _CONTOURS
        contours = join_lines(plane.contours(heights, levels.tolist()))
    minima = np.pad(minima, ((0, 0), (0, 2 - over.dimensions)))
    return Terrain(
        over,
        plane,
        np.atleast_2d(values),
        scale,
        heights,
        contours,
        minima,
        rows,
        is_moving,
        basis_of(snapshot),
    )


def _refined(values: np.ndarray) -> np.ndarray:
    """Interpolate values to a grid of `SIDE` by cubic splines, which are exact for a quadratic bowl."""
    from scipy.interpolate import RectBivariateSpline

    if len(values) == SIDE:
        return values
    finite = values[np.abs(values) < 1e100]
    values = values.clip(-1e100, finite.max() if len(finite) else 0)
    coarse, fine = np.linspace(0, 1, len(values)), np.linspace(0, 1, SIDE)
    # Beside a cliff, a cubic would swing into pits that are not there.
    degree = 3 if np.ptp(values) <= 1e3 * (np.median(values) - values.min()) else 1
    return RectBivariateSpline(coarse, coarse, values, kx=degree, ky=degree)(fine, fine)


def _phase(heights: np.ndarray) -> float:
    """The contours' offset, as a share of their step, that makes one cross itself at the highest saddle."""
    ring = [(0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0)]
    inner = heights[1:-1, 1:-1]
    is_higher = np.array([heights[a : a + SIDE - 2, b : b + SIDE - 2] > inner for a, b in ring])
    saddles = inner[(is_higher != np.roll(is_higher, 1, axis=0)).sum(axis=0) >= 4]
    return float(saddles.max() * _CONTOURS % 1) if len(saddles) and saddles.max() > 0.1 else 0.5
