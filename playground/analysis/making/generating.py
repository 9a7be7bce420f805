"""New points from a flow, and how well they match its data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from playground.data.dataset import Dataset
from playground.data.learning import as_cloud
from playground.data.pairs import TIME
from playground.network.halting import Halt
from playground.training.scoring import judged_rows

if TYPE_CHECKING:
    from scipy.spatial import KDTree

    from playground.training.fit import NetworkFit

USUAL_STEPS = 50
MOST_SHOWN_STEPS = 200
FIGURES = ("on_data", "covered", "copies")
SHOWN_POINTS = 600
NEAR = 0.1
"""The distance within which a point is near a row, in standard deviations of the training rows."""
COPY_RATIO = 5
"""A copy is so many times nearer to one training row than to any other. About 4% of new points are, too."""
_MOVING_WORK, _RESTING_WORK = 8e7, 4e9
"""Links times points times steps, in a frame of a run that plays and in a picture at rest."""
_MOVING_STEPS = 16
_FEWEST_POINTS = 30
_MOST_ROWS = 5000


@dataclass(frozen=True, eq=False)
class Generated:
    fit: NetworkFit
    paths: np.ndarray
    """(steps + 1, points, 2), from the noise to the new points."""
    figures: dict[str, float]
    """The value of each of `FIGURES`, as `judged` gives them."""
    is_whole: bool
    """False if points or steps were left out, to keep up with a run that plays."""

    @property
    def steps(self) -> int:
        return len(self.paths) - 1

    def at(self, time: float) -> np.ndarray:
        """The points' positions at a time from 0 to 1. Within a step they move in a straight line."""
        step = min(int(time * self.steps), self.steps - 1)
        share = time * self.steps - step
        with np.errstate(all="ignore"):
            return (1 - share) * self.paths[step] + share * self.paths[step + 1]


def velocities(fit: NetworkFit, places: np.ndarray, time: float, halt: Halt | None = None) -> np.ndarray:
    points = np.full((len(places), TIME + 1), time)
    points[:, :TIME] = places
    with np.errstate(all="ignore"):
        return fit.predict(points, halt)


def flowing(fit: NetworkFit, noise: np.ndarray, steps: int, halt: Halt | None = None) -> Iterator[np.ndarray]:
    """The noise, and then the points after each of Euler's steps x ← x + v(x, t) / steps."""
    yield (places := noise)
    for step in range(steps):
        with np.errstate(all="ignore"):
            places = places + velocities(fit, places, step / steps, halt) / steps
        yield places


def generated(
    fit: NetworkFit, steps: int = USUAL_STEPS, moving: bool = False, halt: Halt | None = None
) -> Generated:
    """The points that the window shows. A very large network has fewer, and a `moving` run fewer steps."""
    dataset, taken = fit.problem.dataset, min(steps, _MOVING_STEPS) if moving else steps
    assert dataset.pairs
    cost = max(1, len(fit.members) * len(fit.problem.graph.links.source) * taken)
    count = np.clip((_MOVING_WORK if moving else _RESTING_WORK) / cost, _FEWEST_POINTS, SHOWN_POINTS)
    paths = np.array(list(flowing(fit, dataset.pairs.noise(int(count), 0), taken, halt)))
    is_whole = not moving or (taken, count) == (steps, SHOWN_POINTS)
    return Generated(fit, paths, judged(paths[-1], dataset.given), is_whole)


def judged(points: np.ndarray, given: Dataset) -> dict[str, float]:
    """Three shares that tell whether new points are like the data, and are new.

    `on_data` of the points are near a row, and `covered` of the judged rows are near a point.
    `copies` of the points repeat a training row.
    """
    from scipy.spatial import KDTree

    spread, rows, training, tested = _landmarks(given)
    count, points = len(points), points[(np.abs(points) < 1e100).all(axis=1)] / spread
    if not len(points):
        return dict.fromkeys(FIGURES, math.nan)
    nearest, second = training.query(points, 2)[0].T
    limit = np.where(np.isfinite(second), second / COPY_RATIO, NEAR)
    return {
        "on_data": float(np.count_nonzero(rows.query(points, distance_upper_bound=NEAR)[0] < NEAR) / count),
        "covered": float(np.mean(KDTree(points, balanced_tree=False).query(tested)[0] < NEAR)),
        "copies": float(np.count_nonzero(nearest < limit) / count),
    }


@lru_cache(maxsize=2)
def _landmarks(given: Dataset) -> tuple[np.ndarray, KDTree, KDTree, np.ndarray]:
    """The training rows' deviations. Then in those units, all rows, the training rows and the judged rows."""
    from scipy.spatial import KDTree

    rows = as_cloud(given).points
    spread = rows[given.train].std(axis=0)
    spread = np.where(spread > 0, spread, 1)
    rows = rows / spread
    # Rows that are equal count once, or their copies would be as near to two of them.
    training = np.unique(_thinned(rows[given.train]), axis=0)
    return spread, KDTree(_thinned(rows)), KDTree(training), _thinned(rows[judged_rows(given)[1]])


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows[:: -(-len(rows) // _MOST_ROWS)]
